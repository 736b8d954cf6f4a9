import { describe, expect, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { useMailServer } from "../support/mail.ts";
import { newEmail } from "../support/people.ts";
import { useService } from "../support/service.ts";
import { withoutTokens } from "../support/tokens.ts";
import { eventually } from "../support/webhooks.ts";

const smtp = useMailServer();
const service = useService(smtp.options);

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample((await edibles(lab)).sample);
  const pending = async () => (await lab.ok.get("/v0/labs/emails", { state: "pending" })).emails;
  return {
    ...{ lab, id, pending },
    publish: (categories = gummy(), fields = {}) =>
      lab.submit(id, categories, { publish_data: true, ...fields }),
    count: (servings_per_container: number) =>
      lab.ok.patch(`/v0/labs/sample/${id}`, { servings_per_container }),
    async contact(events = "sample.published") {
      const email = newEmail();
      await lab.ok.post(`/v0/labs/client/${lab.client.id}/contacts`, { name: "Pat", email, events });
      return email;
    },
    /** Lets the waiting time pass. */
    async deliver() {
      const ids = (await pending()).map((email) => email.id);
      await service.services.database.transaction((db) =>
        ofLab(db, lab.id)
          .updateTable("deliveries")
          .set({ due_at: new Date().toISOString() })
          .where("id", "in", [0, ...ids])
          .where("attempt_count", "=", 0)
          .execute(),
      );
      await eventually(async () => expect(await pending()).toEqual([]));
    },
  };
}

const heard = (email: string) => smtp.to(email).map(({ subject }) => subject.split(":")[0]);
const [SUSPENDED, STANDS] = ["Certificates suspended", "Certificates that stand again"];

describe.concurrent("a suspension", () => {
  test("is told after some minutes to those who hear of publications or withdrawals, and so is its end", async () => {
    const { publish, count, contact, deliver, pending } = await scene({ email_certificates: true });
    await publish();
    const emails = [await contact(), await contact("sample.withdrawn"), await contact("sample.received")];
    await count(20);
    for (const { next_attempt, date_created } of await pending())
      expect(Date.parse(next_attempt) - Date.parse(date_created)).toBeGreaterThanOrEqual(300_000);
    await deliver();
    const late = await contact();
    await count(10);
    await deliver();
    expect([...emails, late].map(heard)).toEqual([[SUSPENDED, STANDS], [SUSPENDED, STANDS], [], []]);
    const [mail] = smtp.to(emails[0]);
    expect(mail.text).toContain("do not rely on version 1");
    expect(withoutTokens(mail.text)).not.toMatch(/\b(pass|fail)/i);
    expect(mail.attachments).toEqual([]);
  });

  test("that is put back in time mails nobody", async () => {
    const { publish, count, contact, deliver } = await scene();
    await publish();
    const email = await contact();
    for (const servings of [20, 10]) await count(servings);
    await deliver();
    expect(heard(email)).toEqual([]);
  });

  test("that comes and goes ends with one message that it stands", async () => {
    const { publish, count, contact, deliver } = await scene();
    await publish();
    const email = await contact();
    await count(20);
    await deliver();
    for (const servings of [10, 20, 10]) await count(servings);
    await deliver();
    for (const servings of [20, 10]) await count(servings);
    await deliver();
    expect(heard(email)).toEqual([SUSPENDED, STANDS]);
  });

  test.each([
    [[20], [SUSPENDED], 0],
    [[20, 10], ["Results ready"], 1],
  ])("keeps back a publication that was not yet told: %j", async (edits, subjects, attached) => {
    const { publish, count, contact, deliver } = await scene({ email_certificates: true });
    const email = await contact();
    smtp.refusals.set(email, () => [451, "Later"]);
    await publish();
    for (const servings of edits) await count(servings);
    smtp.refusals.delete(email);
    await deliver();
    expect(heard(email)).toEqual(subjects);
    expect(smtp.to(email)[0].attachments).toHaveLength(attached);
  });

  test.each([
    ["publish", {}, "sample.withdrawn", "Results amended"],
    ["withdraw", { reason: "Recounted" }, "sample.published", "Results withdrawn"],
  ])("that ends by %s is followed up, whatever the contact chose", async (action, form, events, subject) => {
    const { lab, id, publish, count, contact, deliver } = await scene();
    await publish();
    const email = await contact(events);
    await count(20);
    await deliver();
    await lab.ok.post(`/v0/labs/sample/${id}/${action}`, form);
    await deliver();
    expect(heard(email)).toEqual([SUSPENDED, subject]);
  });
});

describe.concurrent("a rejection", () => {
  const [REJECTED, RESTORED] = ["Samples rejected", "Samples no longer rejected"];

  test("names the new record of a sample that is logged again", async () => {
    const { lab, id, contact, deliver } = await scene();
    const email = await contact("sample.rejected");
    const form = { reason: "Wrong tag", regulator_sample_id: "1A4-RIGHT" };
    const { sample } = await lab.ok.post(`/v0/labs/sample/${id}/log_again`, form);
    await deliver();
    expect(smtp.to(email)[0].text).toContain(
      `(${id}), which the lab has logged again as ${sample.id}: Wrong tag`,
    );
  });

  test.each([
    ["reject, wait, restore", [REJECTED, RESTORED]],
    ["reject, restore", []],
    ["reject, wait, restore, reject, restore", [REJECTED, RESTORED]],
    ["reject, wait, restore, wait, reject, restore", [REJECTED, RESTORED]],
  ])("is followed up for whoever was told: %s", async (steps, subjects) => {
    const { lab, id, contact, deliver } = await scene();
    const emails = [await contact("sample.rejected"), await contact("sample.received")];
    for (const step of steps.split(", "))
      await (step === "wait"
        ? deliver()
        : lab.ok.post(`/v0/labs/sample/${id}/${step}`, { reason: "Leaked" }));
    await deliver();
    expect(emails.map(heard)).toEqual([subjects, []]);
  });

  test("is remembered after other emails are forgotten, also where it joined another notice", async () => {
    const { lab, contact, deliver } = await scene();
    const email = await contact("sample.received,sample.rejected");
    const id = await lab.newSample();
    await lab.ok.post(`/v0/labs/sample/${id}/reject`, { reason: "Leaked" });
    await deliver();
    await service.services.database.transaction((db) =>
      ofLab(db, lab.id).deleteFrom("deliveries").where("kept", "=", 0).execute(),
    );
    await lab.ok.post(`/v0/labs/sample/${id}/restore`, { reason: "Wrong jar" });
    await deliver();
    expect(heard(email)).toEqual([REJECTED, RESTORED]);
  });
});

describe.concurrent("a withdrawal", () => {
  test("within seconds of the first version is told only to those who hear of no publications", async () => {
    const { lab, id, publish, contact, deliver } = await scene();
    const emails = [await contact("sample.published,sample.withdrawn"), await contact("sample.withdrawn")];
    await publish();
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
    await deliver();
    expect(emails.map(heard)).toEqual([[], ["Results withdrawn"]]);
    expect(smtp.to(emails[1])[0].text).toContain("version 1 was in the portal");
  });

  test("of an amendment that was never told covers the version that was", async () => {
    const { lab, id, publish, contact, deliver } = await scene();
    const email = await contact("sample.published,sample.withdrawn");
    await publish();
    await deliver();
    await publish(gummy({ value: "1" }), { reason: "Recounted" });
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
    await deliver();
    expect(heard(email)).toEqual(["Results ready", "Results withdrawn"]);
    expect(smtp.to(email)[1].text).toContain("a copy of it or an earlier version");
  });
});

test("the log names the address and the subject that went out", async () => {
  const { lab, contact, deliver } = await scene();
  const [old, email] = [await contact("sample.received,sample.published"), newEmail()];
  smtp.refusals.set(old, () => [550, "No such mailbox"]);
  const id = await lab.newSample();
  await lab.submit(id, lead(1), { publish_data: true });
  await deliver();
  const log = async () => (await lab.ok.get("/v0/labs/emails")).emails;
  const [failed] = await log();
  expect(failed).toMatchObject({
    to: old,
    state: "failed",
    subject: expect.stringContaining("Results ready"),
  });

  const [pat] = (await lab.ok.get(`/v0/labs/client/${lab.client.id}/contacts`)).contacts;
  await lab.ok.patch(`/v0/labs/contact/${pat.id}`, { email });
  await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
  await lab.ok.post(`/v0/labs/email/${failed.id}/resend`);
  await deliver();
  expect(heard(email)).toEqual(["Samples received"]);
  expect(await log()).toMatchObject([{ to: email, subject: expect.stringContaining("Samples received") }]);
});

test("a notice of a Pass with departures says so, and not why", async () => {
  const { publish, contact, deliver } = await scene();
  const email = await contact();
  await publish(gummy({ value: "3", limit_per_container: "150" }), { override_reason: "A private reason" });
  await deliver();
  expect(smtp.to(email)[0].text).toContain("Issued with departures");
  expect(smtp.to(email)[0].text).not.toContain("private");
});
