import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { filingLab, flowerResults, SALMONELLA } from "../support/filing.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { choose, press } from "../support/settings-pages.ts";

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
    await choose(page, "Actions for Metals", "Edit");
    await expectAccessible(page);
    await lab.ok.patch(path, { price: "85" });
    await page.getByLabel("Turnaround").fill("3");
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await choose(page, "Actions for Metals", "Edit");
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

  test("a colleague's entry that the form has come to show does not stop its save", async () => {
    const { lab, page } = await asAdmin();
    await lab.ok.patch("/v0/labs/lab", { url: "" });
    await page.goto("/settings/profile");
    await page.getByLabel("City").fill("Bend");
    await lab.ok.patch("/v0/labs/lab", { url: "lab.example" });
    // Saving the other card reads the lab again.
    await press(page, "Save");
    await expect.poll(() => page.getByLabel("Website").inputValue()).toBe("lab.example");
    await page.getByRole("button", { name: "Save" }).first().click();
    await page.locator("[data-unsaved]").waitFor({ state: "detached" });
    expect((await lab.ok.get("/v0/labs/lab")).lab).toMatchObject({ city: "Bend", url: "lab.example" });
  });

  test("a client whose stored email is no address can be edited", async () => {
    const { lab, page } = await asAdmin();
    const email = "a@farm.example; b@farm.example";
    const { client } = await lab.ok.post("/v0/labs/clients", { name: "Farm", email });
    await page.goto(`/clients/${client.id}`);
    await press(page, "Edit");
    await page.getByLabel("Hold results until").check();
    await press(page, "Save");
    await press(page, "Save anyway");
    await page.getByText("Held until the order is paid").waitFor();
    expect((await lab.ok.get(`/v0/labs/client/${client.id}`)).client.email).toBe(email);
  });

  test("a method's page drops no dilution, and a refusal names what is on the screen", async () => {
    const { lab, page } = await asAdmin();
    const rules = [{ kind: "duplicate", max_rpd: "30" }];
    const analytes = [{ name: "arsenic" }, { name: "lead" }];
    const method = await newMethod(lab, { units: "ppm", rules, analytes });
    await page.goto(`/settings/methods/${method}`);
    await page.getByLabel("Dilution (fold)").fill("10");
    await page.getByLabel("Highest RPD").fill("x");
    await page.getByLabel("Lead: ULOQ").fill("x");
    await press(page, "Save");
    await page.locator("[name=mass_g][aria-invalid=true]").waitFor();
    await page.getByText("Rule 1, “Highest RPD (%)”: Give").waitFor();
    await page.getByText("Lead, “ULOQ”: Give").waitFor();

    const samples = [await lab.newSample(), await lab.newSample()];
    await page.goto(`/batches/${(await newBatch(lab, method, samples)).id}`);
    await press(page, "Enter a control");
    // A duplicate that is held against the wrong sample can pass.
    expect(await page.getByLabel("Made from").inputValue()).toBe("");
    await page.getByLabel("Made from").selectOption(samples[1]);
    await page.getByLabel("Lead: Result").fill("x");
    await press(page, "Record control");
    await page.getByText("Lead, “Result”: ").waitFor();
  });

  test("Metrc's forms put back neither a license nor a number that a colleague has changed", async () => {
    const { lab, published } = await filingLab(service);
    const { id } = await published({ results: flowerResults("41", { finding: "detected" }) });
    const give = (quantity: string) =>
      lab.ok.patch(`/v0/labs/sample/${id}/filing`, { quantities: { [SALMONELLA]: quantity } });
    await give("1");
    await lab.ok.patch("/v0/labs/metrc", { license_number: "OLD-1" });
    const page = await open(await newPerson(service, lab, "admin"), "/settings/metrc");
    await page.getByLabel("Deadline, in hours").fill("30");
    await lab.ok.patch("/v0/labs/metrc", { license_number: "NEW-2" });
    for (const button of ["Save rules", "Save connection"]) {
      await press(page, button);
      await page.locator("button[aria-busy=true]").waitFor({ state: "detached" });
    }
    expect.soft((await lab.ok.get("/v0/labs/metrc")).metrc.license_number).toBe("NEW-2");

    await page.goto(`/samples/${id}/filing`);
    await page.getByLabel(SALMONELLA).waitFor();
    await give("2");
    await press(page, "Save numbers");
    await page.getByText("Saved", { exact: true }).waitFor();
    const { filing } = await lab.ok.get(`/v0/labs/sample/${id}/filing`);
    expect(filing.quantities).toMatchObject([{ quantity: "2" }]);
    expect(await page.getByLabel(SALMONELLA).inputValue()).toBe("2");
  });

  test("a stale dialog gives no key a signature back, and keeps a limit set's description", async () => {
    const { lab, page } = await asAdmin();
    const colleague = await newPerson(service, lab, "admin");
    const { key } = await colleague.ok.post("/v0/labs/keys", { name: "Bridge", signs_as: "Ann" });
    await page.goto("/settings/keys");
    await choose(page, "Actions for Bridge", "Edit");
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
