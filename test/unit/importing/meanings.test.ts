import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { matchName } from "../../../src/rules/spreadsheets/compounds/match-name.ts";
import type { ReadOptions } from "../../../src/rules/spreadsheets/options.ts";
import { readResults } from "../../../src/rules/spreadsheets/read-results.ts";
import { workbook } from "../../support/workbook.ts";
import { FINAL, file, ppm, read } from "./files.ts";

const readAll = (content, options: ReadOptions = FINAL) =>
  readResults(file(content), BUILT_IN_CATALOG, options);
const long = (headings: string, cells: string) =>
  `Sample,Analyte,Result,Units,${headings}\nA-1,Lead,0.42,ppm,${cells}`;

describe("what a figure means", () => {
  test.each([
    "Sample Name,Name,RT,Area,Amount,Units\nA-1,CBD,3.41,90412,250,ppm",
    "Sample,Analyte,Calc. Conc.,Units\nA-1,CBD,250,ppm",
    "Sample,Pb 208 (ppb)\nA-1,8.42",
    "Sample,Data File,Lead (ppb)\nA-1,4.d,8.42",
    long("Dilution", "100"),
  ])("%j shows an instrument, and may be the vial's", (content) => {
    expect(read(content).problems).toContain("those of the vial");
    expect(read(content, FINAL).problems).toBe("");
  });

  test.each<[string, string | Uint8Array, RegExp]>([
    [
      "areas",
      "No.,Injection Name,Area,Area\n,,mAU*min,mAU*min\n,,UV_1,UV_1\n,,CBD,THCA\n1,A-1,12.406,48.113",
      /only areas/,
    ],
    ["areas in a long table", "Sample,Analyte,Area\nA-1,CBD,90412", /only areas/],
    ["a share of the areas", "Sample,Name,Area,%\nA-1,CBD,90412,20.5", /share of the areas/],
    [
      "RSDs",
      workbook({
        name: "Conc RSDs",
        rows: [
          ["Sample", "Lead"],
          ["A-1", 0.008],
        ],
      }),
      /never results/,
    ],
    [
      "peaks without a calibration",
      "Compound 1: CBD\n,Name,Area,Conc.\n1,A-1,9.3,\n2,A-2,8.1,",
      /peaks and no concentration/,
    ],
    [
      "a vial's figure before its dilution",
      "Sample,Name,Dil.,Calc. Conc.\nA-1,CBD,10,2",
      /before the dilution/,
    ],
    [
      "one figure at two dilutions",
      "Sample,Name,Area,Conc. (ppm),Dil.\nA-1,CBD,5,2,1\nA-1,CBD,5,2,10",
      /two injections/,
    ],
    ["a solution's unit", "Sample,Pb 208 (mg/L)\nA-1,0.1", /unit is a solution's/],
    ["a lab's qualifier", long("Lab Qualifier", "U"), /may be a limit/],
    ["a figure flagged as above the range", long("Flag", ">ULOQ"), /may be too low\. Write >0\.42/],
    ["a count flagged as too numerous", long("Qualifier", "TNTC"), /may be too low/],
    [
      "a count noted as too numerous",
      long("Comment", "TNTC"),
      /"Comment" says that the figure is a limit or out/,
    ],
    ["a figure flagged as rejected", long("Flag", "Rejected"), /"Rejected", so it is not to be used/],
    [
      "a missing peak flagged as invalid",
      "Sample,Name,Area,Conc.,Flag\nA-1,Lead,,,Invalid",
      /not to be used/,
    ],
    [
      "a second qualifier",
      long("Flag,Validator Qualifier", "J,U"),
      /"Validator Qualifier" says that the figure is a limit/,
    ],
    ["a detection flag", long("Detected", "N"), /"Detected" says that nothing was detected/],
    ["a status", long("Status", "Rejected"), /not to be used/],
    ["a second unit", long("Reporting Units", "ppb"), /gives another unit/],
    ["a second limit", long("Limit,Specification", "0.5,0.2"), /unclear which limit/],
    [
      "a verdict beside a figure",
      "Sample,Analyte,Detected (ppm),Result\nA-1,Lead,0.9,Pass",
      /a verdict would hide/,
    ],
    [
      "wells without targets",
      "Well,Fluor,Target,Sample,Cq\nA01,FAM,,A-1,21.1\nA02,FAM,,A-2,21.2",
      /has no target/,
    ],
  ])("%s: refused, once", (_, content, cause) => {
    const { report, samples } = readAll(content, { finalConcentrations: true });
    expect(report.problems.map(({ message }) => message)).toEqual([expect.stringMatching(cause)]);
    expect(samples).toEqual([]);
  });

  test.each<[string, string, object, ReadOptions?]>([
    ["an MDL's own unit", long("MDL,MDL Units", "5,ppb"), { lead: { ...ppm("0.42"), lod: "0.005" } }],
    [
      "a unit for each bound",
      long("LOD,LOD Units,LOQ,LOQ Units", "5,ppb,0.02,ppm"),
      { lead: { ...ppm("0.42"), lod: "0.005", loq: "0.02" } },
    ],
    [
      "a limit beside an area",
      "Name,Area,Conc.,Limit\nLead,812,0.9,0.5",
      { lead: { ...ppm("0.9"), limit: "0.5" } },
    ],
    ["a heading that is a result's word", long("Pass,Detected", "Yes,Y"), { lead: ppm("0.42") }],
    [
      "a doubtful column that is skipped",
      long("Detected", "N"),
      { lead: ppm("0.42") },
      { skip: ["detected"] },
    ],
    ["mg/L that is said to be ppm", "Sample,Pb 208 (mg/L)\nA-1,0.1", { lead: ppm("0.1") }],
    [
      "an internal standard's type",
      "Name,Type,Area,Conc.\nToluene,ISTD,502,100\nAcetone,Target,812,35",
      { acetone: ppm("35") },
    ],
    [
      "an internal standard's flag",
      "Name,IS,Result\nCarbaryl,True,1\nBoscalid,False,0.35",
      { boscalid: ppm("0.35") },
    ],
    [
      "an empty column of ids",
      "Sample Name,Sample ID,Analyte,Result\nStd 3,,Lead,10\nA-1,,Lead,1",
      { lead: ppm("1") },
    ],
    [
      "an encoding that overrules",
      "Analyte,Result,Note\n\xce\x949-THC,0.3,4 \xb0C",
      { d9_thc: ppm("0.3") },
      { encoding: "utf-8" },
    ],
  ])("%s is read", (_, content, results, options) => {
    expect(read(Buffer.from(content, "latin1"), { ...FINAL, ...options })).toMatchObject({ problems: "" });
    expect(read(Buffer.from(content, "latin1"), { ...FINAL, ...options }).results).toEqual(results);
  });

  test("peak numbers name no sample, and numbers that are ids do", () => {
    const ids = (content: string) => readAll(content).samples.map((sample) => sample.ids.join());
    expect(ids("ID#,Name,Area,Conc.\n1,Linalool,4410,310\n2,Guaiol,980,72")).toEqual([""]);
    expect(ids("ID,Analyte,Result\n1,Lead,3\n2,Lead,7")).toEqual(["1", "2"]);
  });

  test("samples may be columns, but replicates are no samples", () => {
    const content = "Analyte,Units,LOQ,A-1,1316\nLead,ppm,0.01,0.12,0.31\nCadmium,ppm,0.01,ND,0.05";
    expect(read(content, { sample: "1316" }).results).toEqual({
      lead: { ...ppm("0.31"), loq: "0.01" },
      cadmium: { ...ppm("0.05"), loq: "0.01" },
    });
    expect(read("Sample ID,A-1,A-2\nLead (ppm),0.12,0.31", { sample: "A-1" }).results).toEqual({
      lead: ppm("0.12"),
    });
    expect(read("Analyte,Units,Rep 1,Rep 2\nLead,ppm,0.12,0.31").problems).toContain("No header was found");
  });

  test("a cause is listed once, with its other rows", () => {
    const { report } = readAll("Sample,Lead\nA,1\nB,2\nC,3", {});
    expect(report.counts.problems).toBe(1);
    expect(report.problems).toMatchObject([
      { row: 2, repeats: 2, message: expect.stringMatching(/no unit.* Also in row 3, 4\.$/) },
    ]);
  });
});

test.each([
  ["gamma (γ) - Terpinene", "gamma_terpinene"],
  ["α (alpha)-Pinene", "alpha_pinene"],
  ["Delta-9 (Δ9) THC", "d9_thc"],
  ["alpha (γ) - Terpinene", undefined],
  ["Delta-8 (Δ9) THC", undefined],
])("%s is %s", (printed, name) => {
  expect(matchName(printed, BUILT_IN_CATALOG).compound?.name).toBe(name);
});

describe("qPCR", () => {
  const plate = (control: string, target = "No Cq") =>
    `Well,Well Name,Dye,Target,Cq\nB1,A-1,FAM,Salmonella,${target}\nB1,A-1,HEX,IC,${control}`;

  test("a well whose internal control failed is no negative, and may be a positive", () => {
    expect(read(plate("22.5")).results.salmonella.finding).toBe("not_detected");
    expect(read(plate("No Cq")).problems).toContain('in the well "B1", so it is no negative');
    expect(read(plate("No Cq", "12.3")).results.salmonella).toEqual({ units: "cq", value: "12.3" });
  });

  test("two wells that disagree are the analyst's to settle", () => {
    const twice = `${plate("22.5")}\nB2,A-1,FAM,Salmonella,31.5`;
    expect(read(twice).problems).toContain("two wells");
    expect(read(twice, { skip: ["B1"] }).results.salmonella.value).toBe("31.5");
  });
});

describe("masses and modes", () => {
  const RUN =
    "Sample,75 As [ No Gas ],75 As [ He ],111 Cd [ He ],114 Cd [ He ]\nSample Name,Conc.,Conc.,Conc.,Conc.\nA-1,0.073,0.0004,1,2";

  test("none is taken by default", () => {
    const { choices, samples } = readAll(RUN);
    expect(samples).toEqual([]);
    expect(choices).toEqual([
      { compound: "arsenic", channels: ["75 As [ No Gas ]", "75 As [ He ]"] },
      { compound: "cadmium", channels: ["111 Cd [ He ]", "114 Cd [ He ]"] },
    ]);
  });

  test.each([
    [["He", "114"], "0.0004", "2"],
    [["he", "As No Gas", "111 Cd [ He ]"], "0.073", "1"],
  ])("%j chooses", (prefer, arsenic, cadmium) => {
    expect(read(RUN, { ...FINAL, prefer }).results).toEqual({ arsenic: ppm(arsenic), cadmium: ppm(cadmium) });
  });

  test("an empty cell of the chosen mode is not filled from another", () => {
    expect(read(RUN.replace("0.0004", ""), { ...FINAL, prefer: ["He", "111"] }).results).toEqual({
      cadmium: ppm("1"),
    });
  });
});

describe("a run of several files", () => {
  const injection = (sample: string, value: number) =>
    Buffer.from(`Sample Name,Name,Area,Conc.\n${sample},CBD,812,${value}`);
  const folder = {
    "1.D/Report.txt": injection("A-1", 1),
    "1.D/method.txt": Buffer.from("Oven 40 C"),
    "1.D/dad1A.ch": new Uint8Array(9),
    "2.D/Report.txt": injection("A-2", 2),
  };

  test("a zip is read whole, without its logs and raw data", () => {
    const { samples, report } = readAll(zipSync(folder));
    expect(samples.map(({ ids, place }) => [ids[0], place.file])).toEqual([
      ["A-1", "1.D/Report.txt"],
      ["A-2", "2.D/Report.txt"],
    ]);
    expect(report.counts).toMatchObject({ problems: 0, set_aside: 2 });
  });

  test("a second injection in another file is a problem until one is skipped", () => {
    const archive = zipSync({ ...folder, "3.D/Report.txt": injection("A-1", 3) });
    expect(readAll(archive).report.problems[0]?.message).toMatch(
      /^3\.D.*two injections.*"1\.D\/Report\.txt"/,
    );
    expect(read(archive, { ...FINAL, sample: "A-1", skip: ["1.D/Report.txt"] }).results.cbd.value).toBe("3");
  });

  test("a file that was sent by itself is never passed over", () => {
    const { report } = readResults(
      [file(injection("A-1", 1)), file("Oven 40 C", "b.txt")],
      BUILT_IN_CATALOG,
      FINAL,
    );
    expect(report.problems).toMatchObject([{ file: "b.txt" }]);
  });
});

describe("controls", () => {
  const RUN = [
    "Sample,,Boscalid Method,Boscalid Results",
    "Name,Type,Exp. Conc.,Calc. Conc.",
    ...["Level 1,Cal,1,1", "Solvent,Blank,,0.5", "Method blank,Blank,,0.01", "CCV,QC,5,4.5", "A-1,Sample,,2"],
    ...["A-1 dup,Sample,,2.2", "A-1 MS,MatrixSpike,3,4.9", "LCS,QC,3,2.9", "CCV,QC,5,5.5"],
  ].join("\n");

  test("in a table that a person laid out keep what was expected of them", () => {
    const table = "Sample,Analyte,Result,Units,Expected\nLCS,Lead,0.46,ppm,2\nA-1,Lead,0.1,ppm,";
    expect(readAll(table, { controls: true }).controls).toMatchObject([
      { kind: "lcs", results: [{ name: "lead", value: "0.46", expected: "2" }] },
    ]);
  });

  test("are set aside, unless they are asked for, and then each injection comes in its order", () => {
    expect(readAll(RUN)).toMatchObject({ controls: [], samples: [{ ids: ["A-1"] }] });
    const { controls } = readAll(RUN, { ...FINAL, controls: true });
    expect(
      controls.map(({ kind, parent, results: [first] }) => [kind, parent?.[0], first.value, first.expected]),
    ).toEqual([
      ["blank", undefined, "0.01", undefined],
      ["ccv", undefined, "4.5", "5"],
      ["duplicate", "A-1", "2.2", undefined],
      ["spike", "A-1", "4.9", "3"],
      ["lcs", undefined, "2.9", "3"],
      ["ccv", undefined, "5.5", "5"],
    ]);
  });

  test("one with a preparation is in the product's terms, and one without in the vial's", () => {
    const preparation = file(
      "Sample,Mass (g),Volume (mL),Dilution\nA-1,0.5,5,2\nA-1 dup,0.4,5,2\nA-1 MS,0.5,5,2",
    );
    const { controls, samples } = readAll(RUN, { units: "ug/mL", preparation, controls: true });
    expect(samples[0].preparation).toEqual({
      mass_g: "0.5",
      volume_ml: "5",
      dilution: "2",
    });
    expect(controls.slice(1, 4)).toMatchObject([
      { basis: "vial", units: "ppm", results: [{ value: "4.5", expected: "5" }] },
      { basis: "product", results: [{ value: "55" }] },
      { basis: "product", results: [{ value: "98", expected: "60" }] },
    ]);
  });
});

describe("a profile", () => {
  const headings = ["Probe", "Stoff", "Wert", "Gehalt", "Einheit"];
  const settings = {
    headings,
    columns: { sample: 1, compound: 2, results: [4], unit: 5 },
    final_concentrations: true,
  };
  const profiles = [{ name: "Lab 2", settings }];

  test("is found by its headings, in any order and case, and the other columns are still minded", () => {
    const content = "Bericht\nEINHEIT;GEHALT;Wert;Stoff;Probe;Qualifier\nppm;0,42;99;Lead;A-1;<";
    expect(read(content).problems).toContain("No header was found");
    expect(read(content, { profiles }).results).toEqual({
      lead: { units: "ppm", finding: "below_loq", loq: "0.42" },
    });
    expect(readAll(content, { profiles }).layouts).toMatchObject([{ profile: "Lab 2" }]);
  });

  test("reads a column for each compound, and a file without headings", () => {
    const wide = { headings: ["Probe", "Lead", "Arsenic"], columns: { sample: 1, results: [2] } };
    expect(read("Probe,Lead,Arsenic\nA-1,3,4", { ...FINAL, profile: { settings: wide } }).results).toEqual({
      lead: ppm("3"),
    });
    const bare = { headings: [], columns: { sample: 2, compound: 3, results: [5] } };
    expect(read("Mix,A-1,Pb,220.3,61.7", { ...FINAL, profile: { settings: bare } }).results).toEqual({
      lead: ppm("61.7"),
    });
  });

  test("says nothing of another file of the same import", () => {
    const files = [
      file(`${headings.join()}\nA-1,Lead,9,1,ppm`),
      file("Sample,Name,Area,Conc. (ppm)\nA-1,CBD,812,2", "b.csv"),
    ];
    expect(readResults(files, BUILT_IN_CATALOG, { profiles }).report.problems[0]?.message).toContain(
      "those of the vial",
    );
  });
});
