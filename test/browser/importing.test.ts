import { describe, expect, test } from "vitest";
import { expectAccessible, useConsole } from "../support/browser.ts";
import { CHROMIUM } from "../support/machine.ts";
import { newPerson } from "../support/people.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";

const RUN =
  "Bericht vom Montag\nProbe;Linie;Gehalt;Einheit\nA-1;75 As [He];0,4;ppb\nA-1;75 As [No Gas];73;ppb\nA-1;Blei;12;ppb";
const csv = (text: string) => ({ name: "run.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

describe.skipIf(!CHROMIUM)("importing", () => {
  const { service, open } = useConsole();

  test("an analyst teaches the lab a layout that nobody foresaw, and its next file needs no word", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ lims_id: "A-1" });
    const page = await open(await newPerson(service, lab, "analyst"), "/import");
    const field = (label: string) => page.getByLabel(label, { exact: true });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const aliases = async () => (await lab.ok.get("/v0/labs/aliases")).aliases;

    await field("File of results").setInputFiles(csv(RUN));
    await press("Point at the columns");
    await field("Row 2").check();
    for (const [at, label] of ["Sample", "Compound", "Result", "Unit"].entries()) {
      await field(`Column ${at + 1} holds`).selectOption({ label });
    }
    await expectAccessible(page);
    await press("Read it this way");
    await page.getByRole("alert").getByText('the "final concentrations" option').waitFor();
    await field("Final concentrations").selectOption("yes");
    await press("Read again");

    await field("“Blei” means").selectOption("nickel");
    await field("Save as aliases").check();
    await press("Use these names");
    await page.getByText("“Blei” is read as Nickel.").waitFor();
    expect(await aliases()).toHaveLength(1);
    await press("Undo");
    await field("“Blei” means").selectOption("lead");
    expect(await aliases()).toEqual([]);
    await field("Save as aliases").check();
    await press("Use these names");
    await page.getByText("“Blei” is read as Lead.").waitFor();
    await field("Arsenic").selectOption("75 As [He]");
    await press("Use these");
    await page.getByRole("button", { name: "Import 1 sample" }).waitFor();
    await press("Save as a profile");
    await field("Name").fill("ICP");
    await press("Save profile");
    await page.getByText("Saved the profile").waitFor();

    await page.reload();
    await page.getByText("1 saved profile").waitFor();
    await field("File of results").setInputFiles(csv(RUN.replace("0,4", "0,6")));
    await page.getByText("by the profile “ICP”").waitFor();
    await press("Import 1 sample");
    await page.getByText("1 draft ready for review").waitFor();
    expect((await lab.read(id)).lab_data_draft.categories.metals.compounds).toMatchObject([
      { name: "arsenic", value: "0.6" },
      { name: "lead", value: "12" },
    ]);
  });

  test("a compound above its table is pointed at, and what was said of one file is not said of the next", async () => {
    const lab = await service.newLab();
    await lab.newSample({ lims_id: "A-1" });
    const page = await open(await newPerson(service, lab, "analyst"), "/import");
    const field = (label: string) => page.getByLabel(label, { exact: true });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

    await field("File of results").setInputFiles(csv("Peak,Lead\nVial,Menge,%Diff\nA-1,NQ,0.2"));
    await page.getByRole("alert").getByText("layout is unknown").waitFor();
    await press("Point at the columns");
    await field("Row 2").check();
    await field("Column 1 holds").selectOption({ label: "Sample" });
    await field("Column 2 holds").selectOption({ label: "Result" });
    await field("The compound is named by").selectOption({ label: "Row 1: Lead" });
    await expectAccessible(page);
    await press("Read it this way");
    await page.getByRole("alert").getByText('the "final concentrations" option').waitFor();
    await field("Final concentrations").selectOption("yes");
    await field("Units").fill("ppb");
    await field("Words").fill("NQ = <LOQ");
    await press("Read again");
    await page.getByRole("button", { name: "Import 1 sample" }).waitFor();

    await field("File of results").setInputFiles(csv("Sample,Lead\nA-1,0.9"));
    await page.getByRole("alert").getByText("0.9 has no unit").waitFor();
    expect(await field("Units").inputValue()).toBe("");
  });

  test("a rerun on the Import page brings its controls to its batch, or says that it has none", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ lims_id: "A-1" });
    const rules = [{ kind: "lcs", low: "70", high: "130", expected: "0.5" }];
    const batch = await newBatch(lab, await newMethod(lab, { rules, units: "ppm" }), [id], { name: "M-7" });
    await batch.control("lcs", { lead: "0.48" });
    await lab.submit(id, metals({ lead: "0.9" }));
    const page = await open(await newPerson(service, lab, "analyst"), "/import");
    const drop = (lcs: string) =>
      page.getByLabel("File of results").setInputFiles(csv(`Sample,Lead (ppm)\nLCS,${lcs}\nA-1,0.09`));

    await drop("NT");
    await page.getByRole("alert").getByText('the "keep controls" option').waitFor();
    await page.getByLabel("Keep earlier controls").check();
    await page.getByRole("button", { name: "Read again" }).click();
    await page.getByText("They rest on the earlier run's").waitFor();

    await drop("0.05");
    await page.getByText("QC of batch M-7 after this import").waitFor();
    expect(await page.getByLabel("Keep earlier controls").isChecked()).toBe(false);
    await page.getByLabel("Why were these controls run again?").fill("Carryover");
    await page.getByRole("button", { name: "Read as reruns" }).click();
    await page.getByRole("button", { name: "Import 1 sample and 1 control" }).click();
    await page.getByText("1 draft ready for review").waitFor();
    expect((await batch.read()).status).toBe("failed");
  });
});
