import { describe, expect, test } from "vitest";
import { expectAccessible } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { choose, LEAD, press, submit, useSettings } from "../support/settings-pages.ts";

describe.skipIf(!CHROMIUM)("limit sets, sums and report formats", () => {
  const { asAdmin } = useSettings();

  test("a report format starts from California's, is previewed as it changes, and goes on a package", async () => {
    const { lab, page } = await asAdmin("formats");
    await press(page, "New report format");
    await page.getByLabel("Name").fill("Flower");
    await page.getByLabel("Start from").selectOption("California: flower");
    await submit(page, "Create report format");

    const previewed = page.waitForResponse(/preview.*total_cbg/);
    await page.getByLabel("Digits").selectOption("3");
    await page.getByLabel("Key results").selectOption("total_cbg");
    expect((await previewed).headers()["content-type"]).toBe("application/pdf");
    await expectAccessible(page);
    await press(page, "Save");
    await page.getByText("Version 2.").waitFor();
    const [format] = (await lab.ok.get("/v0/labs/reportformats")).report_formats;
    expect(format).toMatchObject({
      heading: "Regulatory Compliance Testing",
      headline: ["total_cbg"],
      assays: { cannabinoids: { basis: "dry", digits: 3 } },
    });

    await page.goto("/settings/packages");
    await press(page, "New test package");
    await page.getByLabel("Name").fill("Potency");
    await page.getByLabel("Cannabinoids").check();
    await page.getByLabel("Report format").selectOption("Flower");
    await submit(page, "Add test package");
    expect((await lab.ok.get("/v0/labs/testpackages")).test_packages).toMatchObject([
      { report_format_id: format.id },
    ]);
  });

  test("limits come from a spreadsheet and by hand, and reach a test package", async () => {
    const { lab, page } = await asAdmin("limits");
    await press(page, "New limit set");
    await page.getByLabel("Name").fill("House limits");
    await submit(page, "Create limit set");

    await press(page, "Load spreadsheet");
    const buffer = Buffer.from(
      "Analyte,Units,LOQ,Limit\nLead,ppb,10,500\nChannel 7,ppb,10,200\nRinse,ppb,1,2\n",
    );
    await page
      .getByLabel("Spreadsheet", { exact: true })
      .setInputFiles({ name: "limits.csv", mimeType: "text/csv", buffer });
    await press(page, "Read file");
    await page.getByLabel("“Channel 7” means").selectOption("arsenic");
    await page.getByLabel("“Rinse” means").selectOption({ label: "Nothing: leave it out" });
    await press(page, "Read again");
    await page.getByRole("row", { name: /Arsenic.*≤ 200 ppb.*New/ }).waitFor();
    await expectAccessible(page);
    await submit(page, "Save 2 limits");

    await press(page, "Add limit");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("mercury");
    await page.getByLabel("Units").selectOption("ppm");
    await page.getByLabel("Limit", { exact: true }).fill("0,10");
    await press(page, "Save limit");
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await page.getByLabel("Limit", { exact: true }).fill("0.10");
    await submit(page, "Save limit");
    await choose(page, "Actions for Lead", "Edit");
    await page.getByLabel("A result exactly on the limit fails").check();
    await submit(page, "Save limit");

    const [set] = (await lab.ok.get("/v0/labs/limitsets")).limit_sets;
    expect(set.limits).toEqual([
      { ...LEAD, loq: "10", option_limit_greater_than_or_equal: true },
      { ...LEAD, name: "arsenic", loq: "10", limit: "200" },
      { ...LEAD, name: "mercury", units: "ppm", limit: "0.10" },
    ]);

    await page.getByRole("link", { name: "test package", exact: true }).click();
    await press(page, "New test package");
    await page.getByLabel("Name").fill("Metals");
    await page.getByLabel("Heavy Metals").check();
    await page.getByLabel("House limits").check();
    await submit(page, "Add test package");
    const { test_packages } = await lab.ok.get("/v0/labs/testpackages");
    expect(test_packages).toMatchObject([{ test_type_ids: [7], limit_set_ids: [set.id] }]);
  });

  test("a limit that is added to a pack applies, in its own unit and with its own citation", async () => {
    const { lab, page } = await asAdmin("limits");
    const { id } = (await lab.ok.post("/v0/labs/limitpack/ca-flower/load")).limit_set;
    await page.goto(`/settings/limits/${id}`);
    await press(page, "Load spreadsheet");
    const buffer = Buffer.from(
      "Analyte,Units,LOD,Limit\nLead,ppb,10,\nArsenic,ppb,10,150\nCadmium,ppb,10,\n",
    );
    await page
      .getByLabel("Spreadsheet", { exact: true })
      .setInputFiles({ name: "limits.csv", mimeType: "text/csv", buffer });
    await press(page, "Read file");
    await submit(page, "Save 3 limits");

    await press(page, "Add limit");
    await page.getByLabel("Category").selectOption("metals");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("lead");
    await page.getByLabel("Units").selectOption("ppm");
    await page.getByLabel("Limit", { exact: true }).fill("0.1");
    await submit(page, "Save limit");
    await choose(page, "Actions for Arsenic", "Edit");
    await page.getByLabel("Limit", { exact: true }).fill("0.12");
    await page.getByLabel("Units").selectOption("ppm");
    await submit(page, "Save limit");

    const { limits } = (await lab.ok.get(`/v0/labs/limitset/${id}`)).limit_set;
    const own = { category: "metals", units: "ppm", lod: "0.01" };
    const ofPack = { valid_from: "2022-11-07", citation: "4 CCR 15723(c)" };
    expect(limits.filter(({ category, name }) => category === "metals" && name !== "mercury")).toEqual([
      { ...own, ...ofPack, name: "cadmium", units: "ppb", lod: "10", limit: "200" },
      { ...own, name: "lead", limit: "0.1" },
      { ...own, name: "arsenic", limit: "0.12" },
    ]);
  });

  test("a sum is made and changed, and a limit set can name it at once", async () => {
    const { lab, page } = await asAdmin("sums");
    await press(page, "New sum");
    await page.getByLabel("Name").fill("Combined THC");
    await page.getByLabel("Key").fill("combined_thc");
    for (const part of ["total_thcs", "thcp", "hhc"])
      await page.getByLabel("Add a compound").selectOption(part);
    await press(page, "Add sum");
    await page.getByText("THCP overlaps Total THCs").waitFor();
    await expectAccessible(page);
    await press(page, "Remove THCP");
    await submit(page, "Add sum");
    await choose(page, "Actions for Combined THC", "Edit");
    await page.getByLabel("HHC: Factor").fill("0.5");
    await submit(page, "Save");
    await page.getByRole("cell", { name: "Total THCs + 0.5 × HHC" }).waitFor();

    await lab.ok.post("/v0/labs/limitsets", { name: "House", limits: [] });
    await page.getByRole("link", { name: "Limit sets" }).click();
    await page.getByRole("link", { name: "House" }).click();
    await press(page, "Add limit");
    await page.getByLabel("Category").selectOption("cannabinoids");
    await page.getByRole("combobox", { name: "Compound" }).selectOption("combined_thc");
    await page.getByLabel("Units").selectOption("%");
    await page.getByLabel("Limit", { exact: true }).fill("0.3");
    await page.getByLabel("Uncertainty (%").fill("10");
    await page.getByLabel("Decision rule").selectOption("subtract_uncertainty");
    await submit(page, "Save limit");
    await page.getByRole("row", { name: /Combined THC.*± 10 %.*≤ 0.3 %.*less its uncertainty/ }).waitFor();
  });

  test("a colleague's change to a limit set is not overwritten", async () => {
    const { lab, page } = await asAdmin("limits");
    const { id } = (await lab.ok.post("/v0/labs/limitsets", { name: "House", limits: [LEAD] })).limit_set;
    await page.goto(`/settings/limits/${id}`);
    await choose(page, "Actions for Lead", "Edit");
    const limits = [{ ...LEAD, limit: "100" }];
    await lab.ok.patch(`/v0/labs/limitset/${id}`, { limits });
    await page.getByLabel("Limit", { exact: true }).fill("7");
    await press(page, "Save limit");
    await page.getByText("a colleague has changed this limit set").waitFor();
    expect((await lab.ok.get(`/v0/labs/limitset/${id}`)).limit_set.limits).toEqual(limits);
  });
});
