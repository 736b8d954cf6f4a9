import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { file, read } from "./files.ts";

const block = (id: number, name: string, rows: string[]) =>
  [
    `ID#\t${id}`,
    `Name\t${name}`,
    "\tData Filename\tSample Name\tSample ID\tSample Type\tArea\tConc.",
    ...rows,
    "\tAverage\t\t\t\t10\t1.5",
    "",
  ].join("\r\n");
const injection = (n: number, sample: string, area: string, concentration: string, type = "Unknown") =>
  [n, `run_${n}.lcd`, sample, "POTENCY", type, area, concentration].join("\t");

const LABSOLUTIONS = [
  block(1, "THCA - tetrahydrocannabinolic acid", [
    injection(1, "Mix 3", "900", "50", "Standard(Calc.Point)"),
    injection(2, "A-1", "4100", "250.125"),
  ]),
  block(2, "CBDV - cannabidivarin", [
    injection(1, "Mix 3", "900", "50", "Standard(Calc.Point)"),
    injection(2, "A-1", "-----", "-----"),
  ]),
].join("\r\n");

const MASSHUNTER = [
  "Sample,,,,Abamectin Results,,,Qualifier (890.5 -> 305.1) Results,Bifenazate Results,,,Atrazine-d5 (ISTD) Results",
  "Name,Data File,Type,Dil.,Resp.,Calc. Conc.,Final Conc.,Ratio,Resp.,Calc. Conc.,Final Conc.,Resp.",
  "Level 1,1.d,Cal,1,800,1,1,40,700,1,1,5000",
  "Rinse,2.d,Blank,1,,,,,,,,5000",
  "A-1,3.d,Sample,2,9000,12.5,25,41,,,,5000",
].join("\n");

const preparation = (row: string, header = "Sample,Mass (g),Extract volume (mL),Dilution") =>
  file(`${header}\n${row}`, "prep.csv");
const FINAL = { finalConcentrations: true, units: "mg/g" };

test.each([
  ["LabSolutions", LABSOLUTIONS],
  ["MassHunter", MASSHUNTER],
  ["a peak table", "ID#,Name,R.Time,Area,Conc.\n1,THCA,4.1,4100,250"],
])("%s is not read without a preparation or the analyst's word", (_, content) => {
  expect(read(content, { units: "ppm" }).problems).toMatch(
    /"preparation" option.*"final concentrations" option/,
  );
});

describe("LabSolutions", () => {
  test("standards and statistics are set aside, and no peak is not detected", () => {
    const { results, setAside } = read(LABSOLUTIONS, FINAL);
    expect(results).toEqual({
      thca: { units: "mg/g", value: "250.125" },
      cbdv: { units: "mg/g", finding: "not_detected" },
    });
    expect(setAside).toContain('row 4: "Mix 3" has the sample type "Standard(Calc.Point)"');
    expect(setAside).toContain('row 6: "Average" is a row of statistics');
  });

  test.each([
    ["A-1,0.25,20,10", undefined, "20.01"],
    ["a-1,250,20000,1:10", "Sample ID,Weight (mg),Volume (µL),Dilution factor", "20.01"],
    ["A-1;0,25;20;10", "sample;mass_g;volume_ml;dilution", "20.01"],
    ["A-1,0.7,20,10", undefined, "7.14642857142857"],
  ])("250.125 µg/mL prepared as %s", (row, header, value) => {
    const { results } = read(LABSOLUTIONS, { units: "µg/mL", preparation: preparation(row, header) });
    expect(results.thca).toEqual({ units: "%", value });
  });

  test.each([
    [{ units: "ug/ml", preparation: preparation("A-2,1,1,1") }, 'has no row for "A-1"'],
    [
      { units: "ug/ml", preparation: preparation("A-1,0,1,1") },
      'prep.csv, row 2: "Mass (g)" needs a number above zero',
    ],
    [{ units: "ug/ml", preparation: preparation("A-1,1,1,0.1") }, "is below 1"],
    [{ units: "ug/ml", preparation: preparation("A-1,1,1,1\nA-1,2,1,1") }, "has a preparation already"],
    [
      { units: "ug/ml", preparation: preparation("A-1,1,1,1", "Sample,Mass,Volume,Dilution") },
      "needs one unit",
    ],
    [{ units: "%", preparation: preparation("A-1,1,1,1") }, "the unit is that of the vial"],
    [{ preparation: preparation("A-1,1,1,1") }, "has no unit"],
    [{ ...FINAL, preparation: preparation("A-1,1,1,1") }, "not both"],
  ])("a preparation that is in doubt is refused (%#)", (options, cause) => {
    expect(read(LABSOLUTIONS, options)).toMatchObject({
      payload: null,
      problems: expect.stringContaining(cause),
    });
  });

  test("two injections are never averaged; the analyst chooses by data file", () => {
    const twice = block(1, "CBD", [injection(1, "A-1", "10", "1.5"), injection(2, "A-1", "20", "3")]);
    expect(read(twice, FINAL).problems).toMatch(/row 5.*"A-1" has two injections for CBD, here and in row 4/);
    expect(read(twice, { ...FINAL, skip: ["run_1.lcd"] }).results.cbd.value).toBe("3");
    expect(read(twice, { ...FINAL, sample: "run_1.lcd" }).results.cbd.value).toBe("1.5");
  });

  test("a peak that was not quantified is not a non-detect", () => {
    expect(read(block(1, "CBD", [injection(1, "A-1", "4100", "-----")]), FINAL).problems).toContain(
      "has a peak and no concentration",
    );
  });
});

describe("MassHunter", () => {
  test("final concentrations are the Final Conc. column", () => {
    const { results, setAside, leftOut } = read(MASSHUNTER, { ...FINAL, units: "ppb", nominalDilution: "2" });
    expect(results).toEqual({
      abamectin: { units: "ppb", value: "25" },
      bifenazate: { units: "ppb", finding: "not_detected" },
    });
    expect(setAside).toMatch(/"Level 1".*"Cal".*\n.*"Rinse".*"Blank"/);
    expect(leftOut).toMatch(/Qualifier.*\n.*ISTD/);
  });

  test("a preparation starts from the vial, so that the dilution counts once", () => {
    const prepared = (row: string) =>
      read(MASSHUNTER, { units: "ng/mL", nominalDilution: "2", preparation: preparation(row) });
    expect(prepared("A-1,0.5,10,2").results.abamectin).toEqual({ units: "ppm", value: "0.5" });
    expect(prepared("A-1,0.5,10,1").problems).toContain("the preparation's dilution is another");
  });

  test("a row that was cut short is not a row of non-detects", () => {
    expect(read(MASSHUNTER.slice(0, -14), FINAL).problems).toContain("row 5: The row stops before");
  });
});

test("a preparation is never silently ignored", () => {
  expect(read("Analyte,Result (ppm)\nLead,1", { preparation: preparation("A,1,1,1") }).problems).toContain(
    'Leave out the "preparation" option',
  );
});

const REAL = new URL("../../../../shared/data/instruments/", import.meta.url);

describe.skipIf(!existsSync(REAL))("real exports (reference data)", () => {
  test("LabSolutions", () => {
    const content = readFileSync(new URL("shimadzu-labsolutions.txt", REAL));
    const { results } = read(content, { ...FINAL, sample: "QC PREP A" });
    expect(Object.keys(results)).toHaveLength(11);
    expect(results).toMatchObject({
      thca: { value: "8.517" },
      d9_thc: { value: "1.024" },
      cbdv: { finding: "not_detected" },
    });
    expect(read(content, FINAL).problems).toContain("two injections");
  });

  test("MassHunter", () => {
    const content = readFileSync(new URL("agilent-masshunter.csv", REAL));
    expect(read(content, FINAL).report.unknown_names).toMatchObject([{ printed: "TestInterims" }]);
    const aliases = new Map([["TestInterims", "abamectin"]]);
    expect(read(content, { ...FINAL, aliases }).results).toEqual({
      abamectin: { units: "mg/g", value: "0.1034" },
    });
  });
});
