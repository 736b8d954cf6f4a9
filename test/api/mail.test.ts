import { describe, expect, test } from "vitest";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { openMailer } from "../../src/platform/outbound/mailer.ts";
import { createApi } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { tokenIn, useMailServer } from "../support/mail.ts";
import { taggedPng } from "../support/metadata.ts";
import { FROM_CONSOLE, newEmail, newPerson, PASSWORD } from "../support/people.ts";
import { useService } from "../support/service.ts";
import { pdfSaying, png, sending } from "../support/uploads.ts";
import { eventually } from "../support/webhooks.ts";

const emailsOf = async (lab: TestLab) => (await lab.ok.get("/v0/labs/emails")).emails.toReversed();
const statesOf = async (lab: TestLab) => (await emailsOf(lab)).map(({ state }) => state);
const settled = (lab: TestLab) =>
  eventually(async () => expect(await statesOf(lab)).not.toContain("pending"));

async function newContact(lab: TestLab, fields: object = {}) {
  const form = { name: "Pat", email: newEmail(), ...fields };
  return (await lab.ok.post(`/v0/labs/client/${lab.client.id}/contacts`, form)).contact;
}

describe("with mail on", () => {
  const smtp = useMailServer();
  const service = useService(smtp.options);
  const visitor = createApi(() => service.url, null, FROM_CONSOLE);

  describe.concurrent("a client's contact", () => {
    test("gets one message for an order of 30, and nothing of a draft", async () => {
      const lab = await service.newLab();
      const order = await lab.newOrder(Array(30).fill({}), { status_id: 3 });
      const contact = await newContact(lab);
      const others = [await newContact(lab, { events: "sample.rejected" })];
      const form = { name: "Rival", email: newEmail() };
      others.push(
        (await lab.ok.post(`/v0/labs/client/${(await lab.newClient()).id}/contacts`, form)).contact,
      );
      for (const { id } of order.samples) {
        await lab.ok.post(`/v0/labs/sample/${id}/test_results`, {
          test_results: { categories: lead(777), skip_coa: true },
        });
      }
      expect(await emailsOf(lab)).toEqual([]);

      await lab.ok.post(`/v0/labs/order/${order.id}/status/complete`);
      await settled(lab);
      const [mail, ...more] = smtp.to(contact.email);
      expect([more, ...others.map(({ email }) => smtp.to(email))]).toEqual([[], [], []]);
      expect(mail.subject).toBe(`Results ready: order ${order.id} · Test Lab ${lab.code}`);
      for (const part of [mail.text, mail.html]) {
        for (const { id } of order.samples) expect(part).toContain(id);
        expect(part).toContain(`${service.url}/orders/${order.id}`);
        expect(part).not.toMatch(/\bfail/i);
      }
      expect(mail.attachments).toEqual([]);
    });

    test("hears of receipt, rejection, amendment and withdrawal, with users' text as text", async () => {
      const lab = await service.newLab({
        name: 'Lab "<i>"\r\nBcc: spy@example.com',
        email: "desk@lab.example",
      });
      const logo = { filename: "logo.png", bytes: taggedPng(Buffer.from(png())) };
      await lab.ok.post("/v0/labs/lab/logo", {}, { files: { file: logo } });
      const { email } = await newContact(lab, { name: "Zoë, spy@example.com\nX-Forged: 1" });
      const order = await lab.newOrder([{ name: "<script>one</script>" }, {}]);
      const [first, second] = order.samples.map(({ id }) => id);
      await lab.ok.post(`/v0/labs/order/${order.id}/status/verify`);
      await lab.ok.post(`/v0/labs/sample/${second}/reject`, { reason: "Jar <b>broken</b>" });
      await settled(lab);
      const test_results = (ppb: number) => ({ categories: lead(ppb), skip_coa: true });
      for (const ppb of [1, 2]) {
        await lab.ok.post(`/v0/labs/sample/${first}/test_results`, {
          test_results: test_results(ppb),
          publish_data: true,
        });
      }
      await settled(lab);
      await lab.ok.post(`/v0/labs/sample/${first}/withdraw`, { reason: "For the lab alone" });
      await settled(lab);

      const mails = smtp.to(email);
      const text = mails.map((mail) => mail.text).join("");
      for (const heading of [
        "Samples received",
        "Samples rejected",
        "Results amended",
        "Results withdrawn",
      ]) {
        expect(text).toContain(heading);
      }
      expect(text).toContain("Jar <b>broken</b>");
      expect(text).not.toContain("For the lab alone");
      for (const mail of mails) {
        expect(mail.recipients).toEqual([email]);
        expect(mail.to.value).toEqual([{ name: "Zoë, spy@example.com X-Forged: 1", address: email }]);
        expect(mail.from.value).toEqual([
          { name: 'Lab "<i>" Bcc: spy@example.com', address: "lims@lab.example" },
        ]);
        expect(mail.replyTo.text).toBe("desk@lab.example");
        expect(["bcc", "x-forged"].filter((name) => mail.headers.has(name))).toEqual([]);
        expect(mail.html).not.toMatch(/<(script|i|b)>/);
        expect(mail.html).toContain(`cid:${mail.attachments[0].cid}`);
        expect(mail.attachments[0].content).toEqual(Buffer.from(png()));
      }
    });

    test("gets the published certificate if the lab chooses, and never a draft's", async () => {
      const lab = await service.newLab({ email_certificates: true });
      const id = await lab.newSample();
      const { email } = await newContact(lab);
      const upload = (bytes: Uint8Array) =>
        lab.ok.post(`/v0/labs/sample/${id}/coa`, {}, { files: { file: { filename: "coa.pdf", bytes } } });
      const [published, draft] = [await pdfSaying("Published"), await pdfSaying("Draft")];
      await upload(published);
      await lab.ok.post(`/v0/labs/sample/${id}/publish`);
      await upload(draft);
      await settled(lab);
      expect(smtp.to(email)[0].attachments).toMatchObject([
        { filename: `${id}-v1.pdf`, contentType: "application/pdf", content: Buffer.from(published) },
      ]);
    });

    test("is told nothing that stopped being true while the message waited", async () => {
      const lab = await service.newLab();
      const id = await lab.newSample();
      const [stays, leaves] = [await newContact(lab, { events: "sample.published" }), await newContact(lab)];
      for (const { email } of [stays, leaves]) smtp.refusals.set(email, () => [451, "Later"]);
      await lab.ok.post(`/v0/labs/sample/${id}/test_results`, {
        test_results: { categories: lead(1), skip_coa: true },
        publish_data: true,
      });
      await lab.ok.delete(`/v0/labs/contact/${leaves.id}`);
      await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
      await settled(lab);
      expect(await statesOf(lab)).toEqual(["canceled", "canceled"]);
    });
  });

  test("an invitation arrives and works, and its link is readable nowhere in the store", async () => {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    const email = newEmail();
    let tries = 0;
    smtp.refusals.set(email, (text) =>
      tries++ === 0 ? [451, `Suspect link /set-password#${tokenIn(text)}`] : null,
    );
    const { link, emailed } = await admin.ok.post("/v0/labs/people", { name: "Ann", email, role: "analyst" });
    await settled(lab);
    const token = tokenIn(smtp.to(email)[0].text);
    expect([emailed, link.url]).toEqual([true, `${service.url}/set-password#${token}`]);
    const { attempts } = await lab.ok.get(`/v0/labs/email/${(await emailsOf(lab))[0].id}`);
    expect(attempts).toMatchObject([
      { outcome: "failed", error: expect.stringContaining("451") },
      { outcome: "delivered" },
    ]);
    for (const table of ["deliveries", "delivery_attempts", "audit_entries", "people"] as const) {
      const rows = await acrossLabs(service.services.database.read).selectFrom(table).selectAll().execute();
      expect(JSON.stringify(rows)).not.toContain(token);
    }
    await visitor.ok.post("/v0/session/link/password", { token, password: PASSWORD });
  });

  test("a forgotten password answers alike for everyone, mails only those who have one, and is limited", async () => {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    const [known, unknown] = [newEmail(), newEmail()];
    const { link } = await admin.ok.post("/v0/labs/people", { name: "Ann", email: known, role: "viewer" });
    await settled(lab);
    await visitor.ok.post("/v0/session/link/password", { token: tokenIn(link.url), password: PASSWORD });

    const ask = async (email: string) => {
      const { status, text } = await visitor.post("/v0/session/forgot_password", { email });
      return { status, text };
    };
    const answers = [await ask(unknown), await ask(admin.email), await ask(known)];
    expect(answers).toEqual(Array(3).fill({ status: 200, text: answers[0]?.text }));
    await eventually(() => expect(smtp.to(known)).toHaveLength(2));
    expect(await emailsOf(lab)).toMatchObject([
      { type: "invitation" },
      { type: "password_reset", to: known },
    ]);
    await visitor.ok.post("/v0/session/link/password", {
      token: tokenIn(smtp.to(known)[1].text),
      password: `${PASSWORD}!`,
    });

    for (const email of [known, unknown]) {
      for (let count = 1; count < 5; count++) expect((await ask(email)).status).toBe(200);
      expect((await ask(email)).status).toBe(429);
    }
    await settled(lab);
  });

  test("a permanent refusal fails at once and shows, and the email can be sent again", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    const to = newEmail();
    smtp.refusals.set(to, () => [550, "No such mailbox"]);
    const { id } = (await lab.ok.post("/v0/labs/emails/test", { to })).email;
    await settled(lab);
    expect((await lab.ok.get("/v0/labs/emails", { state: "failed" })).emails).toMatchObject([
      { id, to, attempt_count: 1, last_error: "The mail server answered: 550 No such mailbox" },
    ]);
    expect((await other.post(`/v0/labs/email/${id}/resend`)).status).toBe(404);
    smtp.refusals.delete(to);
    await lab.ok.post(`/v0/labs/email/${id}/resend`);
    await eventually(() => expect(smtp.to(to)).toHaveLength(1));
  });

  test.each([
    [530, "5.7.0 Must issue a STARTTLS command first"],
    [550, "5.4.5 Daily user sending limit exceeded"],
  ])("a message waits after %i %s", async (code, text) => {
    const [lab, to] = [await service.newLab(), newEmail()];
    smtp.refusals.set(to, () => (smtp.refusals.delete(to) ? [code, text] : null));
    await lab.ok.post("/v0/labs/emails/test", { to });
    await settled(lab);
    expect(await emailsOf(lab)).toMatchObject([{ state: "delivered", attempt_count: 2 }]);
  });

  test("a notice that is too large goes again without its certificates, and says so", async () => {
    const lab = await service.newLab({ email_certificates: true });
    const { email } = await newContact(lab, { events: "sample.published" });
    smtp.refusals.set(email, (_text, mail) => (mail.attachments.length ? [552, "5.3.4 Too big"] : null));
    await lab.submit(await lab.newSample(), lead(12), { publish_data: true });
    await settled(lab);
    expect(smtp.to(email).map(({ text }) => text)).toEqual([
      expect.stringContaining("Not every certificate"),
    ]);
  });

  test("a message that its logo makes too large goes again without it", async () => {
    const lab = await service.newLab();
    await lab.ok.post("/v0/labs/lab/logo", {}, sending(png(), "logo.png"));
    const to = newEmail();
    smtp.refusals.set(to, (_text, mail) => (mail.attachments.length ? [552, "5.3.4 Too big"] : null));
    await lab.ok.post("/v0/labs/emails/test", { to });
    await settled(lab);
    expect(smtp.to(to)).toMatchObject([{ html: expect.not.stringContaining("<img") }]);
  });

  test("the greeting names the public host, and a password is never sent in clear", async () => {
    const message = { from: smtp.options.mailFrom, to: newEmail(), text: "A test" };
    await (await openMailer({ ...smtp.options, publicUrl: "https://lims.example" }))?.send(message);
    const smtpUrl = smtp.options.smtpUrl.replace("//", "//user:secret@");
    await expect((await openMailer({ ...smtp.options, smtpUrl }))?.send(message)).rejects.toThrow("STARTTLS");
    expect(smtp.to(message.to).map(({ greeting }) => greeting)).toEqual(["lims.example"]);
  });

  test("a mail server that is down gets the message when it is back", async () => {
    const lab = await service.newLab();
    const to = newEmail();
    await smtp.stop();
    await lab.ok.post("/v0/labs/emails/test", { to });
    await eventually(async () =>
      expect((await emailsOf(lab))[0].last_error).toContain("could not be reached"),
    );
    await smtp.start();
    await settled(lab);
    expect(smtp.to(to)).toHaveLength(1);
  });
});

describe("with mail off", () => {
  const service = useService();

  test("nothing is queued, and an admin gets the link to pass on", async () => {
    const lab = await service.newLab();
    const admin = await newPerson(service, lab, "admin");
    await newContact(lab);
    await lab.newSample();
    const invited = await admin.ok.post("/v0/labs/people", {
      name: "Ann",
      email: newEmail(),
      role: "viewer",
    });
    expect(invited).toMatchObject({ emailed: false, link: { url: expect.stringContaining("#") } });
    expect((await lab.post("/v0/labs/emails/test", { to: newEmail() })).body.error_message).toContain(
      "Mail is off",
    );
    expect(await emailsOf(lab)).toEqual([]);
    expect(await service.anonymous.ok.get("/v0/mail")).toMatchObject({ enabled: false });
  });

  test("contacts are listed, edited, limited and removed", async () => {
    const lab = await service.newLab();
    const path = `/v0/labs/client/${lab.client.id}/contacts`;
    const { id, events } = await newContact(lab, { email: " Pat@Example.com " });
    expect(events).toEqual(["sample.received", "sample.rejected", "sample.published", "sample.withdrawn"]);
    for (const bad of [
      { email: "nope" },
      { email: "a@example.com, b@example.com" },
      { email: "pat@example.com" },
      { events: "" },
      { events: "sample.drafted" },
      { name: " " },
    ]) {
      const { body } = await lab.post(path, { name: "Sam", email: newEmail(), ...bad });
      expect(Object.keys(body.error_details)).toEqual(Object.keys(bad));
    }
    await lab.ok.patch(`/v0/labs/contact/${id}`, { events: "sample.published" });
    expect((await lab.ok.get(path)).contacts).toMatchObject([
      { email: "pat@example.com", events: ["sample.published"] },
    ]);
    for (let count = 1; count < 20; count++) await newContact(lab);
    await expect(newContact(lab)).rejects.toThrow("at most 20");
    await lab.ok.delete(`/v0/labs/contact/${id}`);
    expect((await lab.ok.get(path)).contacts).toHaveLength(19);
  });
});

test.each([
  [{ smtpUrl: "smtp://me:hush@127.0.0.1" }, "Give both"],
  [{ smtpUrl: "me:hush@127.0.0.1", mailFrom: "a@example.com" }, "--smtp-url"],
  [{ smtpUrl: "smtp://me:hush@127.0.0.1", mailFrom: "nope" }, "--mail-from"],
])("the options %j are refused without their password", async (options, words) => {
  const { message } = await openMailer(options).catch((error) => error);
  expect(message).toContain(words);
  expect(message).not.toContain("hush");
});
