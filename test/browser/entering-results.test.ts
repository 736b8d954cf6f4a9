import type { Locator, Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { expectAccessible, PHONE, settled, useConsole } from "../support/browser.ts";
import { lead } from "../support/lab.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { assay } from "../support/results.ts";

const MARKUP = '<img src=x onerror="alert(1)">';

const cell = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const row = (page: Page, name: string) => page.getByRole("row").filter({ hasText: name });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const csv = (text: string) => ({ name: "run.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

async function paste(into: Locator, text: string) {
  await into.page().context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await into.evaluate((_, copied) => (navigator as any).clipboard.writeText(copied), text);
  await into.press("ControlOrMeta+v");
}

async function save(page: Page, revision: number) {
  await press(page, "Save draft");
  await page.getByText(`Saved as revision ${revision}`).waitFor();
}

describe.skipIf(!CHROMIUM)("entering results", () => {
  const { service, open } = useConsole();

  /** With `units`, the four metals have limits of 0.5 in them. */
  async function scene(fields: object = {}, units?: string) {
    const lab = await service.newLab();
    const limits = ["arsenic", "cadmium", "lead", "mercury"].map((name) => ({
      category: "metals",
      name,
      units,
      limit: "0.5",
    }));
    const made =
      units && (await lab.ok.post("/v0/labs/limitsets", { name: "Metals", limits: JSON.stringify(limits) }));
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
      ...(made && { limit_set_ids: made.limit_set.id }),
    });
    const id = await lab.newSample({ test_package_ids: [test_package.id], ...fields });
    const submitted = async (n: number) =>
      JSON.parse((await lab.ok.get(`/v0/labs/sample/${id}/revision/${n}`)).test_results).categories;
    const analyst = await newPerson(service, lab, "analyst");
    const figures = async (n: number) => (await lab.ok.get(`/v0/labs/sample/${id}/revision/${n}`)).figures;
    return { lab, id, analyst, submitted, figures, path: `/samples/${id}/results` };
  }

  test("by keyboard, with errors at their cells and the server's totals", async () => {
    const { analyst, path, submitted } = await scene();
    const page = await open(analyst, path);
    await cell(page, "THCA result").focus();
    await page.keyboard.type("21.345\n101\n<LOQ\nnd");
    await page.getByText(/^Result is above/).waitFor();
    expect(await cell(page, "Δ9-THC result").getAttribute("aria-invalid")).toBe("true");
    expect(await page.locator("[aria-invalid=true]").count()).toBe(1);
    await expectAccessible(page);
    await press(page, "Save draft");
    await page.getByText("Not saved. Correct the marked cells first.").waitFor();

    await cell(page, "THCV result").focus();
    for (const key of [
      "ArrowUp",
      "ArrowUp",
      "1",
      "ArrowRight",
      "ArrowRight",
      ".",
      "5",
      "ArrowDown",
      "Control+d",
    ]) {
      await page.keyboard.press(key);
    }
    await cell(page, "Reported in").selectOption("mg/g");
    await row(page, "Total THC").getByText("197.20 mg/g").waitFor();
    await cell(page, "Add an analyte").fill("CBGVA");
    await page.keyboard.type("\n0.2");
    await page.keyboard.press("Control+s");
    await page.getByText("Saved as revision 1").waitFor();
    expect(await submitted(1)).toEqual({
      cannabinoids: {
        info_fields: { input_units: "%", report_units: "mg/g" },
        compounds: [
          { name: "thca", value: "21.345" },
          { name: "d9_thc", value: "1", loq: ".5" },
          { name: "d8_thc", finding: "below_loq", loq: ".5" },
          { name: "thcv", finding: "not_detected" },
          { name: "cbgva", value: "0.2" },
        ],
      },
    });
  });

  test("by pasting, with an unknown name settled once", async () => {
    const { lab, analyst, path, submitted } = await scene();
    const page = await open(analyst, `${path}?assay=metals`);
    await paste(
      cell(page, "Arsenic result"),
      `Analyte\tResult (ppm)\tLimit\nPb\t0.7\t0.5\nPeak 7\tND\t1\n${MARKUP}\t1\t\n`,
    );
    await cell(page, "“Peak 7” means").selectOption("nickel");
    await cell(page, `“${MARKUP}” means`).selectOption({ label: "Leave it out" });
    await cell(page, "Save as aliases").check();
    await expectAccessible(page);
    await press(page, "Use these names");
    await row(page, "Lead").filter({ hasText: "700 ppb" }).getByRole("cell", { name: "Fail" }).waitFor();
    expect((await lab.ok.get("/v0/labs/aliases")).aliases).toMatchObject([
      { printed: "Peak 7", compound: "nickel" },
    ]);

    await paste(cell(page, "Arsenic result"), "Peak 7\t0.3\n");
    await paste(cell(page, "Arsenic result"), "8\n9\n");
    await page.keyboard.press("Control+z");
    await paste(cell(page, "Arsenic result"), "Analyte\tppb\nCd\t4\n");
    await page.getByText("Nothing was pasted. The block is in ppb").waitFor();
    await save(page, 1);
    expect((await submitted(1)).metals.compounds).toEqual([
      { name: "lead", value: "0.7", limit: "0.5" },
      { name: "nickel", value: "0.3", limit: "1" },
    ]);
  });

  test("a paste that starts with <LOQ lands in its rows, says what it changed, and fails on lead", async () => {
    const { lab, id, analyst, path } = await scene({}, "ppm");
    const page = await open(analyst, `${path}?assay=metals`);
    await cell(page, "Mercury result").fill("0.0312345678901234");
    expect(
      await cell(page, "Mercury result").evaluate((input) => input.scrollWidth - input.clientWidth),
    ).toBe(0);
    await save(page, 1);
    await page.reload();
    await paste(cell(page, "Arsenic result"), "Arsenic\t<LOQ\nCadmium\t0.041\nLead\t0.9\nMercury\t0.03\n");
    await page.getByText("The paste changed 4 cells, of which 1 had a value").waitFor();
    await page.getByText("Mercury result: 0.0312345678901234 → 0.03").waitFor();
    await expectAccessible(page);
    await save(page, 2);
    const { status, categories } = (await lab.read(id)).lab_data_draft;
    expect(status).toBe(2);
    expect(
      Object.fromEntries(categories.metals.compounds.map(({ name, report }: any) => [name, report.text])),
    ).toEqual({ arsenic: "<LOQ", cadmium: "0.041", lead: "0.900", mercury: "0.030" });

    await page.goto(`${path}?assay=cannabinoids`);
    await press(page, "Add a column");
    await page.getByRole("menuitem", { name: "Label claim" }).click();
    await page.getByText("A label claim is read in %").waitFor();
    await cell(page, "Reported in").selectOption("mg/serving");
    await page.getByRole("columnheader", { name: "Label claim (mg/serving)" }).waitFor();
  });

  test("unsaved work survives a reload, for its author alone, and saving loses nothing else", async () => {
    const { lab, id, analyst, path, submitted } = await scene();
    const panel: any = fullPanel().categories;
    Object.assign(panel.metals.info_fields, { qc_blank_id: 7, notes_3: MARKUP, accredited: 1 });
    await lab.submit(id, panel);
    const page = await open(analyst, `${path}?assay=metals`, PHONE);
    await cell(page, "Lead result").fill("0.123");
    await page.getByText("1 unsaved change").waitFor();

    await (await newPerson(service, lab, "analyst")).signIn(page.context());
    await page.reload();
    await page.getByText("Saved as revision 1").waitFor();
    await analyst.signIn(page.context());
    await page.reload();
    expect(await cell(page, "Lead result").inputValue()).toBe("0.123");
    await expectAccessible(page);
    await save(page, 2);
    panel.metals.compounds.find(({ name }: any) => name === "lead").value = "0.123";
    expect(await submitted(2)).toEqual(panel);
    expect(await page.evaluate("Object.keys(localStorage).filter((key) => key.includes('unsaved'))")).toEqual(
      [],
    );
  });

  test("a colleague's change is shown, and the analyst decides", async () => {
    const { lab, id, analyst, path, submitted } = await scene();
    await lab.submit(id, lead(100));
    const page = await open(analyst, `${path}?assay=metals`);
    await cell(page, "Lead result").fill("110");
    await cell(page, "Lead LOQ").fill("5");
    await settled(page);
    const theirs = lead(120);
    theirs.metals.compounds.push({ name: "mercury", value: "3", limit: "100" });
    const colleague = await newPerson(service, lab, "analyst", { name: MARKUP });
    await colleague.ok.post(`/v0/labs/sample/${id}/test_results`, { test_results: { categories: theirs } });

    await press(page, "Save draft");
    await page.getByText(`${MARKUP} saved revision 2`).waitFor();
    expect((await lab.read(id)).lab_data_draft.revision).toBe(2);
    expect(await page.getByRole("button", { name: "Save draft" }).isDisabled()).toBe(true);
    await press(page, "See what changed");
    await page.getByRole("table", { name: "Their changes" }).getByText("Mercury result").waitFor();
    expect(await page.getByRole("button", { name: "Combine with mine" }).isDisabled()).toBe(true);
    await page.getByLabel("Theirs: 120").check();
    await expectAccessible(page);
    await press(page, "Combine with mine");
    await save(page, 3);
    expect((await submitted(3)).metals.compounds).toEqual([
      { name: "lead", value: "120", limit: "500", loq: "5" },
      { name: "mercury", value: "3", limit: "100" },
    ]);

    await cell(page, "Lead result").fill("130");
    await settled(page);
    await lab.submit(id, lead(140));
    await press(page, "Save draft");
    await press(page, "See what changed");
    await press(page, "Discard mine");
    await press(page, "Discard changes");
    await page.getByText("Saved as revision 4").waitFor();
    expect(await cell(page, "Lead result").inputValue()).toBe("140");
    await press(page, "Undo");
    expect(await cell(page, "Lead result").inputValue()).toBe("130");
  });

  test("after a rerun, what is not typed or confirmed stays held in its old batch", async () => {
    const { lab, id, analyst, path, figures } = await scene();
    const method = await newMethod(lab);
    const first = await newBatch(lab, method, [id], { name: "A" });
    const found = metals(
      { arsenic: "0.1", cadmium: "0.2", lead: "0.3", mercury: "0.04" },
      { extra_dilution: 2, status: 1 },
    );
    for (const compound of found.metals.compounds) compound.loq = "0.06";
    await lab.submit(id, found);
    await lab.ok.post(`${first.path}/invalidate`, { reason: "Wrong standard" });
    const second = await newBatch(lab, method, [id], { name: "B" });
    const all = (value: string) => ({ arsenic: value, cadmium: value, lead: value, mercury: value });
    await second.control("blank", all("0"));
    await second.control("lcs", all("0.5"));

    const page = await open(analyst, `${path}?assay=metals`);
    const values = (...labels: string[]) =>
      Promise.all(labels.map((label) => cell(page, label).inputValue()));
    await row(page, "Lead").getByText("From batch A").waitFor();
    expect(await values("Extra dilution", "Lead extra dilution", "Lab's own verdict")).toEqual([
      "",
      "2",
      "1",
    ]);
    await cell(page, "Lead result").fill("0.05");
    await cell(page, "Arsenic extra dilution").fill("4");
    await page.getByText("“Pass” was for the earlier results").waitFor();
    expect(await values("Lead extra dilution", "Lead LOQ", "Lead limit", "Lab's own verdict")).toEqual([
      "",
      "",
      "0.5",
      "",
    ]);
    await expectAccessible(page);
    const { revision } = (await lab.read(id)).lab_data_draft;
    await save(page, revision + 1);
    const history = async (n: number) =>
      (await figures(revision + n)).map(
        (each) => `${each.batch_id === second.id ? "B" : "A"}×${each.extra_dilution}`,
      );
    expect(await history(1)).toEqual(["A×4", "A×2", "B×1", "A×2"]);
    expect(await tryPublishing(lab, id)).toEqual(["qc_not_passed"]);

    await cell(page, "Cadmium result").focus();
    await paste(cell(page, "Cadmium result"), "0.2");
    await row(page, "Cadmium").getByText("Now batch B").waitFor();
    await press(page, "Confirm Arsenic for batch B");
    await save(page, revision + 2);
    expect(await history(2)).toEqual(["B×4", "B×1", "B×1", "A×2"]);
    await cell(page, "Extra dilution").fill("3");
    await press(page, "Confirm 1 result");
    await save(page, revision + 3);
    expect(await history(3)).toEqual(["B×4", "B×1", "B×1", "B×3"]);
    expect(await values("Extra dilution", "Mercury LOQ")).toEqual(["", "0.06"]);
    expect(await tryPublishing(lab, id)).toEqual([]);
  });

  test("lead imported in ppb and mercury typed in ppm are both kept, and no unit relabels them", async () => {
    const { lab, id, analyst, path, figures } = await scene({}, "ppm");
    const page = await open(analyst, `${path}?assay=metals`);
    await cell(page, "Mercury result").fill("0.02");
    await settled(page);
    await lab.ok.patch(`/v0/labs/sample/${id}/test_results`, { test_results: { categories: lead(640) } });
    await cell(page, "Mercury result").fill("0.03");
    await press(page, "See what changed");
    await page.getByRole("table", { name: "Their changes" }).getByText("0.64 ppm").waitFor();
    await press(page, "Combine with mine");
    await save(page, 2);
    await settled(page);
    expect(await cell(page, "Entered in").inputValue()).toBe("ppm");

    await cell(page, "Arsenic result").fill("7");
    await cell(page, "Entered in").selectOption("ppb");
    expect(await cell(page, "Mercury result").inputValue()).toBe("30");
    await save(page, 3);
    expect(await figures(3)).toMatchObject([
      { name: "lead", value: "640", units: "ppb", revision: 1 },
      { name: "mercury", value: "0.03", units: "ppm", revision: 2 },
      { name: "arsenic", value: "7", units: "ppb", revision: 3 },
    ]);
  });

  test("limits are changed and rows removed beside a figure that has no decimal form", async () => {
    const { lab, id, analyst, path, figures, submitted } = await scene();
    const weights = { unit_weight: 7, ml_weight: 0.93 };
    const cbd = { value: "1", label_claim: "1" };
    await lab.submit(id, { ...lead(100), cannabinoids: assay("mg/unit", { cbd, cbg: "2" }, weights) });
    await lab.ok.patch(`/v0/labs/sample/${id}/test_results`, {
      test_results: {
        categories: { cannabinoids: assay("mg/ml", { d9_thc: "10" }, { report_units: "mg/unit" }) },
      },
    });
    const page = await open(analyst, path);
    expect(await cell(page, "Δ9-THC result").inputValue()).toBe("75.26881720");
    await cell(page, "Δ9-THC limit").fill("100");
    await press(page, "Add a column");
    await page.getByRole("menuitem", { name: "Label tolerance" }).click();
    await cell(page, "CBD label tolerance").fill("10");
    await press(page, "Remove CBG");
    await page.getByRole("link", { name: /Metals/ }).click();
    await press(page, "More for Heavy Metals");
    await page.getByRole("menuitem", { name: "Remove this assay" }).click();
    await save(page, 3);
    expect(await figures(3)).toMatchObject([
      { name: "cbd", revision: 1 },
      { name: "d9_thc", value: "10", units: "mg/ml", revision: 2 },
    ]);
    expect((await submitted(3)).cannabinoids.compounds).toMatchObject([
      { label_tolerance: "10" },
      { limit: "100" },
    ]);
  });

  test("a file dropped on a sample is previewed with what it replaces", async () => {
    const { lab, id, analyst, path } = await scene({ lims_id: "L-1" });
    await lab.submit(id, lead(100));
    const page = await open(analyst, `${path}?assay=metals`);
    const text = "Sample,Analyte,Result,Units\nL-1,Peak 7,640,ppb\nL-2,Lead,1,ppb\n";
    const dataTransfer = await page.evaluateHandle(
      `{ const data = new DataTransfer(); data.items.add(new File([${JSON.stringify(text)}], "run.csv")); data }`,
    );
    await page.getByRole("table", { name: "Results" }).dispatchEvent("drop", { dataTransfer });
    await cell(page, "“Peak 7” means").selectOption("lead");
    await press(page, "Use these names");
    await row(page, "640 ppb").getByText("100 ppb").waitFor();
    await expectAccessible(page);
    expect((await lab.read(id)).lab_data_draft.revision).toBe(1);
    await press(page, "Import 1 sample");
    await page.getByText("Saved as revision 2").waitFor();
    expect(await cell(page, "Lead result").inputValue()).toBe("640");
    expect((await lab.ok.get("/v0/labs/aliases")).aliases).toEqual([]);
  });

  test("a file of many samples imports only what its preview showed", async () => {
    const { lab, id, analyst } = await scene({ name: MARKUP });
    const other = await lab.newSample();
    const page = await open(analyst, "/import");
    await expectAccessible(page);
    await cell(page, "File of results").setInputFiles(
      csv(`Sample,Lead,Cadmium\n${id},1,ND\n${other},2,3\nX-9,4,5\n`),
    );
    await page.getByText("has no unit").first().waitFor();
    await cell(page, "Units").fill("ppb");
    await press(page, "Read again");
    await page.getByText(MARKUP).waitFor();
    await page.getByRole("alert").getByText("X-9").waitFor();

    await lab.submit(other, lead(77));
    await press(page, "Import only 2 samples");
    await page.getByText("A sample changed after the preview").waitFor();
    await page.getByText("Replaces 1 value").waitFor();
    await expectAccessible(page);
    expect((await lab.read(id)).lab_data_draft).toBeNull();
    await press(page, "Import only 2 samples");
    await page.getByText("2 drafts ready for review").waitFor();
    expect((await lab.read(other)).lab_data_draft.categories.metals.compounds).toMatchObject([
      { name: "lead", value: "2", limit: "500" },
      { name: "cadmium", value: "3" },
    ]);
  });

  test("an assay that was not ordered is judged by the limit set, and asks for the weight that it needs", async () => {
    const { lab, id, analyst, path, submitted } = await scene();
    const limits = [{ category: "nutrients", name: "zinc", units: "mg/g", limit: "2", required: false }];
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
      name: "Zinc",
      limits: JSON.stringify(limits),
    });
    const [{ id: packageId }] = (await lab.read(id)).test_packages;
    await lab.ok.patch(`/v0/labs/testpackage/${packageId}`, { limit_set_ids: String(limit_set.id) });
    const page = await open(analyst, path);
    const choose = async (menu: string, name: string) => {
      await press(page, menu);
      await page.getByRole("menuitem", { name, exact: true }).click();
    };
    await choose("Add an assay", "Nutrients");
    await cell(page, "Zinc result").fill("1.5");
    await row(page, "Zinc").getByText("Pass").waitFor();
    expect(await cell(page, "Zinc limit").getAttribute("placeholder")).toBe("2");
    await cell(page, "Reported in").selectOption("mg/unit");
    await cell(page, "Unit weight (g)").and(page.locator("[aria-invalid=true]")).fill("4");
    await row(page, "Zinc").getByText("6.00 mg/unit").waitFor();
    await choose("Add a field", "Subcontractor");
    await cell(page, "Subcontractor").fill("Made-up Metals");
    await choose("Add a column", "Uncertainty");
    await cell(page, "Zinc uncertainty").fill("0.1");
    await save(page, 1);
    expect(await submitted(1)).toEqual({
      nutrients: {
        info_fields: {
          input_units: "mg/g",
          report_units: "mg/unit",
          unit_weight: "4",
          subcontractor: "Made-up Metals",
        },
        compounds: [{ name: "zinc", value: "1.5", uncertainty: "0.1" }],
      },
    });

    const stricter = JSON.stringify([{ ...limits[0], limit: "1" }]);
    await lab.ok.patch(`/v0/labs/limitset/${limit_set.id}`, { limits: stricter });
    await page.reload();
    await page.getByText("Limits or serving sizes have changed").waitFor();
    await save(page, 2);
    expect((await lab.read(id)).draft_status).toBe(2);
  });

  test("a viewer is told why there is nothing to type in", async () => {
    const { lab, id, path } = await scene();
    await lab.submit(id, lead(100));
    const page = await open(await newPerson(service, lab, "viewer"), path);
    await page.getByText("Your role is viewer").waitFor();
    expect(await row(page, "Lead").getByRole("textbox").count()).toBe(0);
  });
});
