import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { newMethod } from "../support/quality.ts";

const press = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).last().click();

async function choose(page: Page, record: string, item: string) {
  await press(page, `Actions for ${record}`);
  await page.getByRole("menuitem", { name: item }).click();
}

describe.skipIf(!CHROMIUM)("plain records", () => {
  const { service, open } = useConsole({ outboundAllow: ["127.0.0.0/8"] });

  async function asAdmin() {
    const lab = await service.newLab();
    return { lab, page: await open(await newPerson(service, lab, "admin"), "/settings/packages") };
  }

  test("a dialog keeps a colleague's change to another field, and stops at one to the same", async () => {
    const { lab, page } = await asAdmin();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    const path = `/v0/labs/testpackage/${test_package.id}`;
    await page.reload();
    await choose(page, "Metals", "Edit");
    await expectAccessible(page);
    await lab.ok.patch(path, { price: "85" });
    await page.getByLabel("Turnaround").fill("3");
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await choose(page, "Metals", "Edit");
    await lab.ok.patch(path, { price: "90" });
    await page.getByLabel("Price").fill("70");
    await press(page, "Save");
    await page.getByText("a colleague has changed this test package").waitFor();
    expect((await lab.ok.get(path)).test_package).toMatchObject({
      price: "90",
      turnaround_days: 3,
      test_type_ids: [7],
    });
  });

  test("a stale method page and a stale mapping page undo nothing", async () => {
    const { lab, page } = await asAdmin();
    const path = `/v0/labs/method/${await newMethod(lab)}`;
    await page.goto(path.replace("/v0/labs/method", "/settings/methods"));
    await page.getByLabel("Add a rule").waitFor();
    // The page has no field for these, so they stop nothing.
    await lab.ok.patch(path, { chart_limits: [{ compound: "lead", kind: "lcs", mean: "100", sd: "5" }] });
    await page.getByLabel("Samples in a batch").fill("10");
    await press(page, "Save");
    await page.getByText("Version 2").waitFor();

    const rules = [{ kind: "lcs", low: "80", high: "120" }];
    await lab.ok.patch(path, { rules });
    await page.getByLabel("Samples in a batch").fill("12");
    await press(page, "Save");
    await page.getByText("a colleague has changed this method").waitFor();
    expect((await lab.ok.get(path)).method).toMatchObject({
      rules,
      max_samples: 10,
      chart_limits: [{ sd: "5" }],
    });

    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals" });
    const tests = ["lead", "arsenic"].map((compound) => ({ name: compound, compound, units: "ppm" }));
    const confirm = (sent: object[]) =>
      lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: test_package.id, tests: sent });
    await confirm(tests);
    const fresh = await open(await newPerson(service, lab, "admin"), "/settings/metrc");
    await fresh.getByRole("link", { name: "Metals" }).click();
    await fresh.getByLabel("Meaning of lead").waitFor();
    await confirm(tests.slice(1));
    for (const _ of ["a first press", "a second, after the page has read again"]) {
      const answer = fresh.waitForResponse((response) => response.request().method() === "POST");
      await press(fresh, "Confirm 2 names");
      expect((await answer).status()).toBe(412);
      await fresh.getByText("a colleague has changed this mapping").waitFor();
    }
  });

  test("a page that stays open undoes nothing, however often it is saved", async () => {
    const { lab, page } = await asAdmin();
    const save = async (button: string) => {
      await press(page, button);
      await page.locator("[data-unsaved]").waitFor({ state: "detached" });
    };
    const { report_format } = await lab.ok.post("/v0/labs/reportformats", { name: "Plain" });
    const path = `/v0/labs/reportformat/${report_format.id}`;
    await page.goto(`/settings/formats/${report_format.id}`);
    await page.getByLabel("Heading", { exact: true }).fill("First");
    await lab.ok.patch(path, { statement: "Theirs" });
    await save("Save");
    await page.getByLabel("Heading", { exact: true }).fill("Second");
    await save("Save");
    expect((await lab.ok.get(path)).report_format).toMatchObject({ heading: "Second", statement: "Theirs" });

    const custom_fields = { custom_text_1: { label: "Room", print: true } };
    await page.goto("/settings/certificates");
    await page.getByText("Names", { exact: true }).click();
    await page.getByLabel("Custom text 2").fill("Shelf");
    await lab.ok.patch("/v0/labs/lab", { custom_fields });
    await press(page, "Save names");
    await page.getByText("a colleague has changed this lab").waitFor();
    expect((await lab.ok.get("/v0/labs/lab")).lab.custom_fields).toEqual(custom_fields);
  });

  test("a stale dialog gives no key a signature back, and keeps a limit set's description", async () => {
    const { lab, page } = await asAdmin();
    const colleague = await newPerson(service, lab, "admin");
    const { key } = await colleague.ok.post("/v0/labs/keys", { name: "Bridge", signs_as: "Ann" });
    await page.goto("/settings/keys");
    await choose(page, "Bridge", "Edit");
    await colleague.ok.patch(`/v0/labs/key/${key.id}`, { signs_as: "" });
    await page.getByLabel("May sign certificates as").fill("Ann\nBo");
    await press(page, "Save");
    await page.getByText("Someone changed this key meanwhile").waitFor();

    const { id } = (await lab.ok.post("/v0/labs/limitsets", { name: "House", limits: [] })).limit_set;
    const other = await open(colleague, `/settings/limits/${id}`);
    await press(other, "More actions");
    await other.getByRole("menuitem", { name: "Rename" }).click();
    await lab.ok.patch(`/v0/labs/limitset/${id}`, { description: "Theirs" });
    await other.getByLabel("Name", { exact: true }).fill("Home");
    await press(other, "Save");
    await other.getByRole("heading", { name: "Home" }).waitFor();
    expect((await lab.ok.get(`/v0/labs/limitset/${id}`)).limit_set.description).toBe("Theirs");
  });

  test("the trail leads to an imported file, and to the client whose webhook it was", async () => {
    const { lab, page } = await asAdmin();
    await lab.ok.post(
      "/v0/labs/results/source",
      {},
      { files: { file: { filename: "run.txt", bytes: "raw" } } },
    );
    await lab.client.ok.post("/v0/clients/webhooks", { url: "http://127.0.0.1:9/hook" });
    await page.goto("/audit");
    const href = (name: string) => page.getByRole("link", { name }).getAttribute("href");
    expect(await (await fetch(service.url + (await href("run.txt")))).text()).toBe("raw");
    expect(await href("http://127.0.0.1:9")).toBe(`/clients/${lab.client.id}`);
  });

  test("replacing an alias asks first, and a picker tells namesakes apart", async () => {
    const { lab, page } = await asAdmin();
    await lab.ok.post("/v0/labs/aliases", { printed: "Peak 7", compound: "lead" });
    await page.goto("/settings/aliases");
    await press(page, "New alias");
    await page.getByLabel("Name in your files").fill("peak 7");
    await page.getByLabel("Means").selectOption("arsenic");
    await press(page, "Add alias");
    await page.getByText("This replaces the alias “Peak 7”.").waitFor();
    await press(page, "Add alias anyway");
    await page.getByRole("row", { name: "peak 7 Arsenic" }).waitFor();

    const add = async (more: object) =>
      (await lab.ok.post("/v0/labs/clients", { name: "Twin", ...more })).client.id;
    const [, second, third] = [
      await add({ license_number: "C-1", city: "Bend" }),
      await add({}),
      await add({}),
    ];
    await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    await page.goto("/orders/new");
    await page.getByLabel("Client", { exact: true }).selectOption("Twin (C-1, Bend)");
    await expect
      .poll(async () => (await page.getByRole("option", { name: "Twin" }).allTextContents()).sort())
      .toEqual(["Twin (C-1, Bend)", `Twin (client ${second})`, `Twin (client ${third})`].sort());
  });
});
