import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { expectAccessible, PHONE, useConsole } from "../support/browser.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";
import { assay } from "../support/results.ts";

const PUBLISH = { publish_data: true };
const LENIENT = gummy({ value: "3", limit_per_container: "150" });

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const notice = (page: Page, hasText: string) => page.locator(".notice", { hasText }).last();

/** At both widths. */
async function expectSound(page: Page) {
  const before = page.viewportSize();
  await expectAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await expectAccessible(page);
  await page.setViewportSize(before);
}

describe.skipIf(!CHROMIUM)("a Pass that is proved", () => {
  const { service, open } = useConsole();

  async function scene() {
    const lab = await service.newLab();
    const { sample, setLimit } = await edibles(lab);
    const id = await lab.newSample({ ...sample, name: "Lime gummies" });
    const asClient = async (path: string) =>
      open(await newPerson(service, lab, "viewer", { clientId: lab.client.id }), path);
    return { lab, id, sample, setLimit, asClient, admin: await newPerson(service, lab, "admin") };
  }

  test("a client sees no declared Pass over a failure, and a total THC without a part as the least", async () => {
    const { lab, id, asClient } = await scene();
    const metals = assay("ppm", { lead: { value: "5", limit: "0.5" } }, { status: 1 });
    await lab.submit(id, { ...gummy(), metals }, PUBLISH);
    const page = await asClient("/samples");
    await page.getByRole("cell", { name: "at least 2.60 mg/g" }).waitFor();
    await page.getByRole("link", { name: "Lime gummies" }).click();
    await page.getByRole("row", { name: /Total THC.*at least 2.60/ }).waitFor();
    expect(await page.locator(".assay-verdicts li").last().innerText()).toMatch(/^Heavy Metals\s+Fail$/);
    await page.getByText("THCA was not tested").first().waitFor();
    await expectSound(page);
    await page.goto("/trends?measure=Total THC (mg/g)");
    await page.getByRole("cell", { name: "at least 2.60 mg/g" }).waitFor();
  });

  test("what was found with no limit is exempted in the grid, and needs no override meanwhile", async () => {
    const { lab, id, admin } = await scene();
    await lab.submit(id, { ...gummy(), solvents: assay("ppm", { ethanol: "900", acetone: "20" }) });
    const page = await open(admin, `/samples/${id}/review`);
    await press(page, "Publish");
    await page.getByRole("dialog").getByText("Open checks that do not hold it").waitFor();
    expect(await page.getByLabel("Why publish in spite").count()).toBe(0);
    await expectSound(page);
    await page.getByRole("dialog").getByRole("link", { name: "in the results" }).click();
    await page.getByRole("button", { name: "Exempt Acetone" }).waitFor();
    await press(page, "Exempt Ethanol");
    await expectSound(page);
    await page.getByLabel("Acetone limit").fill("No limit");
    await notice(page, "Found, with no limit").waitFor({ state: "detached" });
    await press(page, "Save draft");
    await page.getByText("Saved as revision 2").waitFor();
    expect((await lab.read(id)).draft_status).toBe(1);
    await expect.poll(() => page.getByLabel("Acetone exempt").inputValue(), { timeout: 30_000 }).toBe("yes");

    await page.getByLabel("Acetone exempt").fill("no");
    await page.getByRole("button", { name: "Exempt Acetone" }).waitFor();
  });

  test("an override takes a real reason, covers only the checks that were seen, and shows as a departure", async () => {
    const { lab, id, admin, asClient } = await scene();
    await lab.submit(id, LENIENT);
    const page = await open(admin, `/samples/${id}/review`);
    await press(page, "Publish");
    await notice(page, "would state these departures").getByText("more lenient").waitFor();
    const reason = page.getByLabel("Why publish in spite");
    await reason.fill("   ");
    expect(await reason.evaluate((area: any) => area.validity.valid)).toBe(false);
    await reason.fill("The buyer's own limit");
    await page.getByLabel("Date on the certificate").fill("2020-01-01");
    await notice(page, "do not hold it").getByText("2020-01-01").first().waitFor();
    await expectSound(page);

    await lab.ok.patch("/v0/labs/lab", { hold_on_checks: true });
    await press(page, "Publish now");
    await page.getByText("a check has opened meanwhile").waitFor();
    await notice(page, "need a reason to publish").getByText("2020-01-01").first().waitFor();
    await press(page, "Publish now");
    await page.getByText("Published version 1").waitFor();
    expect((await lab.read(id)).date_published).toMatch(/^2020-01-01/);

    const portal = await asClient(`/samples/${id}`);
    await notice(portal, "Issued with departures").getByText("more lenient").waitFor();
    await expectSound(portal);
  });

  test("of several drafts, only the held one is overridden", async () => {
    const { lab, id, sample, admin } = await scene();
    const other = await lab.newSample(sample);
    await lab.submit(id, LENIENT);
    await lab.submit(other, { ...gummy(), solvents: assay("ppm", { ethanol: "900" }) });
    const page = await open(admin, "/samples");
    await page.getByLabel("Select all").check();
    await press(page, "Publish");
    await page
      .getByRole("dialog")
      .getByRole("row", { name: /Lime gummies.*Pass With departures/ })
      .waitFor();
    await page.getByLabel("Why publish in spite").fill("The buyer's own limit");
    await expectSound(page);
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    const { entries } = await lab.ok.get("/v0/labs/audit", { action: "sample.checks_overridden" });
    expect(entries.map(({ subject }) => subject.id)).toEqual([id]);
    expect((await lab.read(other)).status).toBe(3);
  });

  test("a save asks before it suspends, both sides then see it, and a reissue shows what it will issue", async () => {
    const { lab, id, admin, asClient } = await scene();
    await lab.submit(id, gummy(), PUBLISH);
    const page = await open(admin, `/samples/${id}`);
    await press(page, "Edit");
    const servings = page.getByLabel("Servings per container");
    await servings.evaluate((input) => input.closest("details")?.setAttribute("open", ""));
    await servings.fill("20");
    await press(page, "Save");
    await page
      .getByRole("dialog", { name: "This suspends 1 certificate" })
      .getByText("Lime gummies")
      .waitFor();
    await press(page, "Go back");
    await page.getByText("Nothing was changed").waitFor();
    expect(await lab.read(id)).toMatchObject({ suspended: false, servings_per_container: "10" });
    await press(page, "Save");
    await press(page, "Save and suspend");
    await notice(page, "certificate is suspended").getByText("would no longer pass").waitFor();
    await expectSound(page);

    const portal = await asClient("/samples");
    await portal
      .getByRole("row", { name: /Suspended$/ })
      .getByRole("link")
      .click();
    await portal.getByText("Do not rely on it").waitFor();
    expect(await portal.getByRole("main").innerText()).not.toMatch(/Pass|In progress|yet|no longer pass/);
    await expectSound(portal);

    await page.goto(`/orders/${id.split(".")[0]}`);
    await press(page, "Change the order's status");
    await page.getByRole("menuitem", { name: "Cancel order" }).click();
    expect(await page.getByRole("button", { name: "Cancel order" }).isDisabled()).toBe(true);
    await expectSound(page);
    await notice(page, "Withdraw its certificates first").getByRole("link").click();

    await page.getByText(/A reissue will be\s+Fail/).waitFor();
    await page.getByText("Certificate suspended", { exact: true }).waitFor();
    await expectSound(page);
    await press(page, "Reissue");
    await page.getByRole("dialog").getByText("It will be issued as Fail").waitFor();
    await page.getByRole("dialog").getByText("mg per container: 104.00 → 208.00").first().waitFor();
    await page.getByLabel("Why is a new version issued").fill("The tin holds 20");
    await expectSound(page);
    await press(page, "Publish now");
    await page.getByText("Published version 2").waitFor();
    expect(await lab.read(id)).toMatchObject({ status: 2, suspended: false });
  });

  test("publishing several asks about the one that would suspend a certificate", async () => {
    const lab = await service.newLab();
    const potency = (thca: string) => ({
      cannabinoids: assay("%", { thca, d9_thc: { value: "1", limit: "5" } }),
    });
    const primary = await lab.newSample();
    await lab.submit(primary, potency("20"), PUBLISH);
    const [replicate, other] = [await lab.newSample({ replicate_of: primary }), await lab.newSample()];
    await lab.submit(replicate, potency("30"));
    await lab.submit(other, potency("20"));
    const page = await open(await newPerson(service, lab, "admin"), "/samples?queue=awaiting_review");
    await page.getByLabel("Select all").check();
    await press(page, "Publish");
    const publish = page.getByRole("dialog").getByRole("button", { name: "Publish" });
    await publish.click();
    await press(page, "Go back");
    expect(await page.getByRole("alert").textContent()).toBe(
      `Done for 1 of 2. ${replicate}: Nothing was changed, since it would suspend a certificate.`,
    );
    expect((await lab.read(primary)).suspended).toBe(false);
    expect((await lab.read(replicate)).lab_data).toBeNull();

    await publish.click();
    await press(page, "Save and suspend");
    await page.locator(".toast", { hasText: "Published" }).waitFor();
    expect((await lab.read(primary)).suspended).toBe(true);
    expect((await lab.read(other)).lab_data.version).toBe(1);
  });

  test.each([
    ["Approve", "Sign and approve", "Approved"],
    ["Publish", "Publish", "Published"],
  ])(
    "%s of several shows a draft that changed meanwhile, and only then acts on it",
    async (name, submit, done) => {
      const lab = await service.newLab();
      const [id, other] = [await lab.newSample(), await lab.newSample()];
      for (const each of [id, other]) await lab.submit(each, lead(0.1));
      const page = await open(await newSigner(service, lab), "/samples?queue=awaiting_review");
      await page.getByLabel("Select all").check();
      await press(page, name);
      const dialog = page.getByRole("dialog");
      await dialog.locator(".badge", { hasText: "Pass" }).first().waitFor();
      await lab.submit(id, lead(9000));
      if (name === "Approve") await dialog.getByLabel("password").fill(PASSWORD);
      await dialog.getByRole("button", { name: submit }).click();
      await dialog.getByText(`Done for 1 of 2. ${id}: Someone changed this sample`).waitFor();
      expect(await dialog.locator(".badge").allTextContents()).toEqual([expect.stringContaining("Fail")]);
      expect(await dialog.innerText()).not.toContain(other);
      await dialog.getByRole("button", { name: submit }).click();
      await page.locator(".toast", { hasText: done }).waitFor();
    },
  );

  test("a limit's refusal names its compound and its field as the screen does", async () => {
    const lab = await service.newLab();
    const limits = [{ category: "metals", name: "lead", units: "ppm", limit: "0.5" }];
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "State", limits });
    const page = await open(await newPerson(service, lab, "admin"), `/settings/limits/${limit_set.id}`);
    await press(page, "Add limit");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("lead");
    await page.getByLabel("Units").selectOption("ppm");
    await page.getByLabel("Upper limit of quantitation").fill("high");
    await press(page, "Save limit");
    await page
      .getByRole("alert")
      .getByText(/^Lead: “ULOQ” /)
      .waitFor();
  });

  test("a reviewer lets stand together what an upgrade has marked", async () => {
    const lab = await service.newLab();
    const ids = [await lab.newSample(), await lab.newSample(), await lab.newSample()];
    for (const id of ids) await lab.submit(id, lead(1), PUBLISH);
    await lab.ok.patch(`/v0/labs/sample/${ids[2]}`, { name: "Renamed" });
    const reissue_causes: any = JSON.stringify([{ code: "new_rules", message: "It would no longer pass." }]);
    await service.services.database.transaction((db) =>
      acrossLabs(db)
        .updateTable("samples")
        .set({ needs_reissue: 1, reissue_causes })
        .where("id", "in", ids.slice(0, 2))
        .execute(),
    );
    const page = await open(await newPerson(service, lab, "reviewer"));
    await notice(page, "Since an upgrade").getByRole("link").click();
    await page.getByLabel("Select all").check();
    await expectSound(page);
    await press(page, "Let stand");
    await page.getByText("Let 2 certificates stand?").waitFor();
    await page.getByLabel("Why may they stand").fill("Sold out last year");
    await expectSound(page);
    await press(page, "Let them stand");
    await page.getByText("No certificate needs a reissue for this cause").waitFor();
    const { entries } = await lab.ok.get("/v0/labs/audit", { action: "sample.let_stand" });
    expect(entries.map(({ reason }) => reason)).toEqual(["Sold out last year", "Sold out last year"]);
  });

  test("an admin is asked about ended limits until they are confirmed or followed by new ones", async () => {
    const lab = await service.newLab();
    const old = { category: "metals", name: "lead", units: "ppm", limit: "1", valid_until: "2020-12-31" };
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
      name: "Old",
      limits: JSON.stringify([old]),
    });
    await lab.ok.post("/v0/labs/testpackages", { name: "M", test_type_ids: 7, limit_set_ids: limit_set.id });
    const page = await open(await newPerson(service, lab, "admin"), "/orders");
    await notice(page, "Limits have ended").waitFor();
    await expectSound(page);
    await page.getByRole("link", { name: "Enter the new limits" }).click();
    await press(page, "Load the new limits");
    const buffer = Buffer.from("Analyte,Limit (ppm)\nLead,0.5\nEthanol,Exempt");
    await page
      .getByLabel("Spreadsheet", { exact: true })
      .setInputFiles({ name: "new.csv", mimeType: "text/csv", buffer });
    await press(page, "Read file");
    expect(await page.getByLabel("In force from").inputValue()).toBe("2021-01-01");
    await press(page, "Save 2 limits");
    await notice(page, "Limits have ended").waitFor({ state: "detached" });
    await page.getByRole("row", { name: /Ethanol.*Exempt Actions/ }).waitFor();

    const { limit_set: pack } = await lab.ok.post("/v0/labs/limitpack/ca-flower/load");
    await page.goto(`/settings/limits/${pack.id}`);
    await notice(page, "Limits have ended").waitFor();
    await expectSound(page);
    await press(page, "Confirm that these still apply");
    await press(page, "They still apply");
    await page.getByText("Limits confirmed").waitFor();
    await notice(page, "Limits have ended").waitFor({ state: "detached" });

    for (const [name, edit] of [
      ["Chlordane", () => page.getByLabel("Highest LOQ allowed").fill("0.05")],
      ["Aldicarb", () => page.getByLabel("Citation").fill("Ours")],
      [
        "Abamectin",
        async () => {
          await page.getByLabel("Limit", { exact: true }).fill("");
          await page.getByLabel("Exempt").check();
          await expectSound(page);
        },
      ],
    ] as const) {
      await press(page, `Actions for ${name}`);
      await page.getByRole("menuitem", { name: "Edit" }).click();
      await edit();
      await press(page, "Save limit");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    const { limits } = (await lab.ok.get(`/v0/labs/limitset/${pack.id}`)).limit_set;
    expect(Object.fromEntries(limits.map((entry) => [entry.name, entry]))).toMatchObject({
      chlordane: { max_loq: "0.05" },
      aldicarb: { max_loq: "0.1" },
      abamectin: { no_limit: true },
    });
  });
});
