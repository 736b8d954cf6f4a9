import { describe, expect, test } from "vitest";
import type { ReadOptions } from "../../../src/rules/spreadsheets/options.ts";
import { profileSettingsSchema } from "../../../src/rules/spreadsheets/profile.ts";
import { workbook } from "../../support/workbook.ts";
import { byProfile, FINAL, ppm, read } from "./files.ts";

describe("a file's own words beat a profile's", () => {
  const ofAnother = new Map([["a-2", { mass_g: "0.5", volume_ml: "50", dilution: "1" }]]);

  test.each<[string, ReadOptions?]>([
    ["Sample,,Lead Results\nName,Type,Calc. Conc.\nA-1,Sample,2"],
    ["Sample,,Lead Results\nName,Type,Calc. Conc.\nA-1,Sample,2", { worksheet: ofAnother }],
    ["Sample,Analyte,Calc. Conc.\nA-1,Lead,2"],
    ["Sample,Analyte,Calc. Conc.\nA-1,Lead,ND"],
  ])("its mark of the vial's figures, where no worksheet has the sample (%#)", (content, more) => {
    const profiled = byProfile({ headings: [], units: "ppb" }, more);
    expect(read(content, profiled).problems).toContain("marks its figures as the vial's");
    expect(read(content, { ...profiled, finalConcentrations: true }).results.lead.units).toBe("ppb");
  });

  const LONG = { headings: ["Probe", "Stoff", "Wert"], columns: { sample: 1, compound: 2, results: [3] } };
  const WIDE = { headings: ["Probe", "Lead"], columns: { sample: 1, results: [2] } };

  test.each<[object, string]>([
    [LONG, "Units: ppm\nProbe,Stoff,Wert\nA-1,Lead,0.9"],
    [LONG, "Run: 7,Conc. units:,ppm\nProbe,Stoff,Wert\nA-1,Lead,0.9"],
    [LONG, "Metals (ppm)\nProbe,Stoff,Wert\nA-1,Lead,0.9"],
    [WIDE, "Probe,Lead\nA-1,0.9\nAll results in ppm"],
    [WIDE, "Probe,Lead\n,ppm\nA-1,0.9"],
    [{ headings: [] }, "Units: ppm\nSample,Lead Results\nName,Final Conc.\nA-1,0.9"],
  ])("its unit (%#)", (settings, content) => {
    expect(read(content, byProfile({ ...settings, units: "ppb" })).results).toEqual({ lead: ppm("0.9") });
  });

  test("its decimal mark, its samples and its compounds' categories", () => {
    const settings = {
      headings: ["Stoff", "Wert"],
      columns: { compound: 1, results: [2] },
      ...{ units: "ppm", decimal_mark: "comma", category: "pesticides" },
    };
    const content = "Sample,Stoff,Wert\nA-2,Boscalid,0.5\nA-1,Boscalid,1.234\nA-1,Aflatoxin B1,0.02";
    expect(read(content, byProfile(settings, { sample: "A-1" })).payload?.categories).toMatchObject({
      pesticides: { compounds: [{ name: "boscalid", value: "1.234" }] },
      mycotoxins: { compounds: [{ value: "0.02" }] },
    });
  });

  test("an added compound is read, and any other column is listed", () => {
    const { results, leftOut } = read(
      "Probe,Lead,Cadmium,Rack\nA-1,0.1,7,4",
      byProfile({ ...WIDE, units: "ppm" }),
    );
    expect(results).toEqual({ lead: ppm("0.1"), cadmium: ppm("7") });
    expect(leftOut).toMatch(/^[^\n]*"Rack": The column was not read\.$/);
  });
});

describe("a layout that is not known", () => {
  test.each([
    "Sample Name,Menge,%Diff,Del RT\nA-1,8.1,0.2,-0.04",
    "Name,Conc.\nS-101,8.1\nS-102,0.4",
    "Analyte,Area,Gehalt\nLead,716,1.84",
    "Probe,Stoff,Wert\nA-1,Lead,1",
  ])("is said to be unknown: %j", (content) => {
    const { problems, report } = read(content, FINAL);
    expect(problems).toMatch(/layout is unknown.*Point at its columns/);
    expect(report.unknown_names).toEqual([]);
  });

  const table = (result: string) => [
    ["Vial", "Menge"],
    ["A-1", result],
  ];
  const columns = { sample: 1, results: [2] };
  const settings = { headings: ["Vial", "Menge"], units: "ppm", words: { nq: "<LOQ" } };
  const results = { boscalid: ppm("8.1"), malathion: { units: "ppm", finding: "below_loq" } };

  test("may have a sheet for each compound, and words of its own", () => {
    const book = workbook({ name: "Boscalid", rows: table("8.1") }, { name: "Malathion", rows: table("NQ") });
    const pointed = { ...settings, columns: { ...columns, compound_from: "sheet" } };
    expect(read(book, byProfile(pointed)).results).toEqual(results);
    expect(read(book, byProfile({ ...pointed, words: {} })).problems).toMatch(
      /"NQ" is not a result.*"words" option/,
    );
  });

  test("may name each compound above its table", () => {
    const block = (name: string, result: string) =>
      ["Peak,Curve", `${name},Linear`, ...table(result)].join("\n");
    const pointed = { ...settings, columns: { ...columns, compound_from: { rows_above: 1, column: 1 } } };
    const content = `${block("Boscalid", "8.1")}\n\n${block("Compound 2: Malathion", "NQ")}`;
    expect(read(content, byProfile(pointed)).results).toEqual(results);
  });

  test.each([{ "0.5": "ND" }, { Fail: "Pass" }, { NQ: "0" }])("cannot be given the words %j", (words) => {
    expect(profileSettingsSchema.safeParse({ headings: [], words }).success).toBe(false);
  });
});
