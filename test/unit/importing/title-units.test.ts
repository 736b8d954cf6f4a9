import { describe, expect, test } from "vitest";
import { workbook } from "../../support/workbook.ts";
import { byProfile, ppm, read } from "./files.ts";

const POINTED = { headings: ["Vial", "Target", "Found"], columns: { sample: 1, compound: 2, results: [3] } };
const long = (header: string) => (name: string, value: string) => `${header}\nA-1,${name},${value}`;

const LAYOUTS = [
  ["a profile's columns", long("Vial,Target,Found"), (units: string) => byProfile({ ...POINTED, units })],
  ["one row a result", long("Sample,Analyte,Result"), (units: string) => ({ units })],
  ["one row a sample", (name, value) => `Sample,${name}\nA-1,${value}`, (units: string) => ({ units })],
  ["one column a sample", (name, value) => `Analyte,A-1\n${name},${value}`, (units: string) => ({ units })],
] as const;

describe.each(LAYOUTS)("under %s, where the usual unit is ppb", (_layout, table, usually) => {
  const sheet = (first: string, second: string) =>
    [first, table("Lead", "12"), "", second, table("Boscalid", "0.9")].join("\n");
  const RIGHT = { lead: { units: "ppb", value: "12" }, boscalid: ppm("0.9") };

  test.each([
    ["Metals (ppb)", "Pesticides (ppm)"],
    ["Units: ppb", "Pesticides (ppm)"],
    ["Metals", "Pesticides (ppm)"],
    ["Metals (ppb)\nppm = parts per million", "Pesticides (ppm)"],
    ["Metals in µg/kg", "Units: ppm"],
    ["Metals\nSpiked at 5 ppm", "Pesticides (ppm)"],
  ])("each table has its own unit: %j and %j", (first, second) => {
    expect(read(sheet(first, second), usually("ppb")).results).toEqual(RIGHT);
  });

  test.each([
    "Pesticides in ppm",
    "Pesticides - mg / kg",
    "Pesticides (ppm) by LC-MS",
    "Pesticides [PPM]",
    "Pesticides ppm 2027",
    "Pesticides by AOAC 2007.01 (ppm),Analyst: JS",
    "Pesticides (parts per million)",
    "Pesticides (ppm),,2027-01-02",
  ])("a title that names another unit is a problem: %s", (title) => {
    for (const content of [sheet("Metals", title), `${title}\n${table("Boscalid", "0.9")}`]) {
      const { results, problems } = read(content, usually("ppb"));
      expect(problems).toMatch(/would be read in ppb, but row \d names (ppm|mg\/kg)/i);
      expect(results.boscalid).toBeUndefined();
    }
  });

  test.each([
    ["Metals (ppb)", "Pesticides (ppm)"],
    ["Metals", "Pesticides"],
  ])("each table has its own footnote, under %j and %j", (first, second) => {
    const content = `${sheet(first, second).replace("\n\n", "\nAll results in ppb\n\n")}\nAll results in ppm`;
    expect(read(content, usually("ppb")).results).toEqual(RIGHT);
  });

  test.each([
    "Pesticides (ppm) and metals (ppb)\n@",
    "Units: ppb\nPesticides (ppm)\n@",
    "Results in ppm, limits in ppb\n@",
    "@\n\nNote: all results in ppm unless noted",
    "Metals (ppb)\n@\n* Pesticide results are in ppm",
    "Pesticides (ppm)\n@\n\nPesticides\n@",
    "@\n\nAll results in ppb\n\n@\n\nAll results in ppm",
  ])("a unit that another line disputes is a problem: %j", (lines) => {
    const content = lines.replace(/@(?=.*@)/s, table("Captan", "0.1")).replace("@", table("Boscalid", "0.9"));
    const { results, problems } = read(content, usually("ppb"));
    expect(problems).toContain("would be read in ppb, but");
    expect(results.boscalid).toBeUndefined();
  });

  test("so is one that may be the footnote of the table above", () => {
    const content = `${table("Lead", "12")}\n\nResults in ppb\n\nPesticides\n${table("Boscalid", "0.9")}`;
    expect(read(content, usually("ppm")).results).toEqual({});
    const third = `${content}\n\nResults in ppm\n\nSolvents\n${table("Butane", "9")}`;
    expect(read(third, usually("ppb")).results.boscalid).toBeUndefined();
  });

  test("a sheet that states its first unit ahead states each so", () => {
    expect(read(sheet("Units: ppb\n", "Units: ppm\n"), usually("ppb")).results).toEqual(RIGHT);
  });

  test.each([
    "LOQ: limit of quantitation; ppm: parts per million; ppb: parts per billion",
    "LOQ = Limit of Quantitation; ppm = mg/kg; ppb = µg/kg",
    "QC acceptance limits: recovery 70-130 %",
    "Total THC is corrected for % moisture",
  ])("a note disputes nothing: %s", (note) => {
    expect(read(`${sheet("Metals (ppb)", "Pesticides (ppm)")}\n\n"${note}"`, usually("ppb")).results).toEqual(
      RIGHT,
    );
  });

  test("a unit that the sheet's name disputes is a problem", () => {
    const rows = table("Boscalid", "0.9")
      .split("\n")
      .map((line) => line.split(","));
    const { problems } = read(workbook({ name: "Pesticides_ppm", rows }), usually("ppb"));
    expect(problems).toContain("the sheet is named for ppm");
  });

  test("a line that is not about the results can be skipped", () => {
    const content = `Limits in ppm\n${table("Lead", "12")}`;
    expect(read(content, usually("ppb")).problems).toContain('skip "Limits in ppm"');
    const skipping = { ...usually("ppb"), skip: ["Limits in ppm"] };
    expect(read(content, skipping).results).toEqual({ lead: RIGHT.lead });
  });

  test("a unit that was stated for an earlier table does not overrule it", () => {
    const content = sheet("Metals\nUnits: ppm", "Pesticides");
    expect(read(content, usually("ppb")).problems).toContain("an earlier table is in ppm");
    expect(read(content, usually("ppm")).results).toEqual({ lead: ppm("12"), boscalid: ppm("0.9") });
    const ofSheet = sheet("Units: ppm\nMetals", "Pesticides");
    expect(read(ofSheet, usually("ppb")).problems).toContain("that is an earlier table's");
  });

  test("a footnote's unit, or one under an assay's title, reaches no other assay's table", () => {
    const footnoted = sheet("Metals", "Pesticides").replace("\n\n", "\nAll results in ppb\n\n");
    for (const content of [footnoted, sheet("Metals\nUnits: ppb", "Pesticides")]) {
      expect(read(content, usually(undefined)).problems).toContain("0.9 has no unit");
      expect(read(content, usually("ppm")).problems).toContain("an earlier table is in ppb");
    }
    const nextPage = read(sheet("Contaminants\nUnits: ppm", "Page 2"), usually(undefined));
    expect(nextPage.results).toEqual({ lead: ppm("12"), boscalid: ppm("0.9") });
  });
});

test("a table that goes on under a repeated header does not fall back to the usual unit", () => {
  const table = long("Sample,Analyte,Result");
  const sheet = (between: string) =>
    `Pesticides (ppm)\n${table("Boscalid", "0.9")}\n${between}\n${table("Lead", "12")}`;
  for (const between of ["", "Page 2"])
    expect(read(sheet(between), { units: "ppb" }).problems).toContain("an earlier table is in ppm");
  const stated = `Units: ppb\n${table("Arsenic", "3")}\n\n${sheet("")}`;
  expect(read(stated).problems).toContain("an earlier table is in ppm");
  expect(read(sheet("Heavy metals"), { units: "ppb" }).results.lead).toEqual({ units: "ppb", value: "12" });
});

test("a title's unit is also that of the LOD and the limit, and of a table without headings", () => {
  const { results } = read("Metals (ppm)\nAnalyte,Result,LOD,Limit\nLead,0.9,0.01,0.5", { units: "ppb" });
  expect(results.lead).toEqual({ ...ppm("0.9"), lod: "0.01", limit: "0.5" });
  const headless = byProfile({ ...POINTED, headings: [], units: "ppb" });
  expect(read("Metals (ppm)\nA-1,Lead,0.9", headless).results.lead).toEqual(ppm("0.9"));
});

test("a title reaches its table across other lines", () => {
  const table = long("Analyst:,JS\nVial,Target,Found");
  const content = ["Metals (ppb)", table("Lead", "12"), "", "Pesticides (ppm)", table("Boscalid", "0.9")];
  const { results } = read(content.join("\n"), byProfile({ ...POINTED, units: "ppb" }));
  expect(results).toEqual({ lead: { units: "ppb", value: "12" }, boscalid: ppm("0.9") });
});

test.each([
  ["Metals (ppb)", "Pesticides (ppm)", {}, ppm("0.9")],
  ["Metals (ppb)", "Pesticides", { units: "ppm" }, ppm("0.9")],
  ["Contaminants (ppb)", "Pesticides", { units: "ppm" }, { units: "ppb", value: "0.9" }],
  ["Metals (ppb)", "Fungicides (ppm)", {}, undefined],
])("under %j, the subheading %j", (title, subheading, options, boscalid) => {
  const content = `${title}\nSample,Analyte,Result\nA-1,Lead,12\n${subheading}\nA-1,Boscalid,0.9`;
  expect(read(content, options).results.boscalid).toEqual(boscalid);
});

test.each(["Limits in ppb", "Action limits (ppb)"])(
  "%j never lets a limit take the result's unit",
  (line) => {
    const sheet = (heading: string) => `${line}\nAnalyte,Result (ppm),${heading}\nBoscalid,0.9,100`;
    expect(read(sheet("Limit")).problems).toContain("Give each limit its unit");
    expect(read(sheet("Limit (ppb)")).results.boscalid).toEqual({ ...ppm("0.9"), limit: "0.1" });
  },
);

test("so is a note on limits between two tables, which can be skipped by its start", () => {
  const note = `Action limits are in ppb${", as the state has them".repeat(20)}`;
  const table = (name: string) => `Analyte,Result (ppm),Limit\n${name},0.9,100`;
  const content = `${table("Boscalid")}\n\n"${note}"\n\nAnalyte,Result (%)\nTHCA,20`;
  const [, start] = /skip "(.*?)"/.exec(read(content).problems);
  expect(read(content, { skip: [start] }).problems).toBe("");
});

test.each([
  "Analyte (ppm),A-1\nBoscalid,0.9",
  "Sample (ppm),Boscalid\nA-1,0.9",
  "Sample,Analyte,Result,,Units:,ppm\nA-1,Boscalid,0.9",
])("a header can state its table's unit: %j", (content) => {
  expect(read(content, { units: "ppb" }).results.boscalid).toEqual(ppm("0.9"));
});

test("a row of LOQs or limits has its own unit", () => {
  const { results } = read("Sample,Units,Boscalid\nLOQ,ppb,10\nLimit,ppb,100\nA-1,ppm,0.9");
  expect(results.boscalid).toEqual({ ...ppm("0.9"), loq: "0.01", limit: "0.1" });
  expect(read("Sample,Units,Lead (ppb)\nLimit,ppm,500\nA-1,,900").problems).toContain(
    "two units, ppb and ppm",
  );
});

test("an empty row for moisture gives the rows below it no unit", () => {
  const content = "Units: mg/g\nAnalyte,Result\nTHCA,215\nMoisture (%),\nCBD,5";
  expect(read(content).problems).toContain('skip "Moisture (%)"');
  expect(read(content, { skip: ["Moisture (%)"] }).results.cbd).toEqual({ units: "mg/g", value: "5" });
});

test.each(["Action Limit (ppm)", "Limit [mg/kg]", "Limits in ppm"])(
  "a row labeled %j has that unit",
  (label) => {
    const { results } = read(`Sample,Lead (ppb),Arsenic (ppb)\n${label},0.5,0.2\nA-1,620,40`, {
      sample: "A-1",
    });
    expect(results.lead).toEqual({ units: "ppb", value: "620", limit: "500" });
    const mixed = read(`Sample,Lead (ppm),Ochratoxin A (ppb)\n${label},0.5,20\nA-1,0.1,40`);
    expect(mixed.problems).toContain("two units, ppb and");
  },
);

test.each([
  "Sample,Lead (ppm),Notes\nA-1,0.62,\nLimit,500,ppb",
  "Sample,Lead (ppm),\nA-1,0.62,\nLimit,500,limits in ppb",
  "Sample,Lead (ppm)\nA-1,0.62\nLimit,500\nAction limits are in ppb",
  "Analyte,Result (ppm),Limit*\nLead,0.62,500\n*ppb",
  "Analyte,Result (ppm),Limit†\nLead,0.62,500\n† ppb",
])("a limit never takes the result's unit where a note gives it another: %j", (content) => {
  const { results, problems } = read(content);
  expect(problems).toContain("ppb");
  expect(results).toEqual({});
});

test("a unit holds unless otherwise noted", () => {
  const { results } = read(
    "All results in ppb unless otherwise noted\nSample,Lead (ppm),Arsenic\nA-1,0.62,40",
  );
  expect(results).toEqual({ lead: ppm("0.62"), arsenic: ppm("0.04") });
});
