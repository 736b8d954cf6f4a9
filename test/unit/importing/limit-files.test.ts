import { expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { overlayLimit } from "../../../src/rules/spreadsheets/limits/overlay-limit.ts";
import { readLimits } from "../../../src/rules/spreadsheets/limits/read-limits.ts";
import { file } from "./files.ts";

test("a limit set is read as results are: any separator, names as printed, units converted", () => {
  const content = [
    "Our limits",
    "Analyte;Units;LOD (ppb);Action level;Limit per serving (mg);Required",
    "Pb;µg/g;2,5;0,5;;yes",
    "Chlordane;ppm;10;≥ LOD;;",
    "Total THC;%;;0,3;10;no",
    "Water activity;;;0,55 - 0,65;;",
  ].join("\r\n");
  const { limits, report } = readLimits(file(content), BUILT_IN_CATALOG);
  expect(report.problems).toEqual([]);
  expect(limits).toEqual([
    { category: "metals", name: "lead", units: "ppm", lod: "0.0025", limit: "0.5", required: true },
    { category: "pesticides", name: "chlordane", units: "ppm", lod: "0.01", limit: "0", limit_text: "≥ LOD" },
    {
      category: "cannabinoids",
      name: "total_thc",
      units: "%",
      limit: "0.3",
      limit_per_serving: "10",
      required: false,
    },
    {
      category: "water_activity",
      name: "water_activity",
      units: "aw",
      limitrangelow: "0.55",
      limitrangehigh: "0.65",
    },
  ]);
});

test.each([
  ["Analyte,Limit\nLead,0.5", "row 2: 0.5 has no unit"],
  ['Analyte,Limit (ppm)\nEthanol,"5,000"', '"5,000" is ambiguous'],
  ["Analyte,Limit (ppm)\nLeed,0.5", 'row 2: "Leed" is not a known compound'],
  ["Analyte,Limit (ppm)\nLead,0.5\nPb,1", "row 3: Lead is here and in row 2"],
  ["Analyte,LOD (ppm),LOQ (ppm)\nLead,2,1", "lod is above loq"],
  [
    "Analyte,LOQ (ppm),Inhalable limit (ppm)\nLead,1,2",
    'column "Inhalable limit (ppm)": It is unclear which limit',
  ],
  ["Analyte,Limit (pmm)\nLead,0.5", '"pmm" is not a known unit'],
  ["Analyte,Limit,Units\nLead,0.5,pmm", '"pmm" is not a known unit'],
  ["Analyte,Limit,Specification,Units\nCadmium,0.5,0.2,ppm", "unclear which limit"],
  ["Analyte,Result\nLead,1", "No header was found"],
])("%j is refused", (content, cause) => {
  expect(readLimits(file(content), BUILT_IN_CATALOG).report.problems[0]?.message).toContain(cause);
});

test.each([
  ["Moisture,5%-13%", { limitrangelow: "5", limitrangehigh: "13" }],
  ["Salmonella,Not detected in 1 g", { limit: "0", limit_text: "Not detected in 1 g" }],
  ["Salmonella,<1 CFU in 1 g", { limit: "0", limit_text: "<1 CFU in 1 g" }],
])("the limit %s", (row, entry) => {
  expect(readLimits(file(`Analyte,Limit\n${row}`), BUILT_IN_CATALOG).limits).toMatchObject([entry]);
});

test("an empty limit is pointed out", () => {
  const { report } = readLimits(file("Analyte,Limit,Units\nLead,,ppm\nCadmium,0.2,ppm"), BUILT_IN_CATALOG);
  expect(report.left_out).toMatchObject([{ row: 2, message: expect.stringContaining("Lead has no limit") }]);
});

test("a loaded entry keeps what its file does not speak of, in the file's unit", () => {
  const lead = { category: "metals", name: "lead" } as const;
  const before = {
    ...lead,
    units: "ppb",
    lod: "5",
    limit: "900",
    option_limit_greater_than_or_equal: true,
  } as const;
  expect(overlayLimit(before, { ...lead, units: "ppm", limit: "0.5" })).toEqual({
    ...lead,
    units: "ppm",
    lod: "0.005",
    limit: "0.5",
  });
  expect(overlayLimit(before, { ...lead, units: "ppb", lod: "2" })).toEqual({ ...before, lod: "2" });
});

test.each([
  "Exempt",
  "EXEMPTED",
  "no limit",
  "No Limit.",
  "NL",
  "N/L",
  "No action level",
  "Report only",
  "Unlimited",
])("%j exempts a compound", (words) => {
  const { limits, report } = readLimits(file(`Analyte,Limit (ppm)\nEthanol,${words}`), BUILT_IN_CATALOG);
  expect(limits).toEqual([{ category: "solvents", name: "ethanol", units: "ppm", no_limit: true }]);
  expect(report.left_out).toEqual([]);
});

test.each(["", "-", "N/A", "None", "NT"])("%j exempts nothing, and is pointed out", (words) => {
  const { limits, report } = readLimits(file(`Analyte,Limit,Units\nBenzene,${words},ppm`), BUILT_IN_CATALOG);
  expect(limits).toEqual([{ category: "solvents", name: "benzene", units: "ppm" }]);
  expect(report.left_out[0].message).toContain('write "Exempt"');
});

test("exemptions and the highest LOQ have columns of their own", () => {
  const read = (...rows: string[]) =>
    readLimits(file(["Analyte;Limit (ppm);Max. LOQ (ppb);Exempt?", ...rows].join("\n")), BUILT_IN_CATALOG);
  expect(read("Chlordane;0;≤ 100,5;", "Ethanol;;;x", "Abamectin;0,1;;no").limits).toEqual([
    { category: "pesticides", name: "chlordane", units: "ppm", limit: "0", max_loq: "0.1005" },
    { category: "solvents", name: "ethanol", units: "ppm", no_limit: true },
    { category: "pesticides", name: "abamectin", units: "ppm", limit: "0.1" },
  ]);
  expect(read("Ethanol;5000;;yes").report.problems[0].message).toContain("says that it has none");
  expect(read("Chlordane;0;low;").report.problems[0].message).toContain("not a number");
});

test("a loaded limit ends an exemption, an exemption ends a limit, and the highest LOQ is converted", () => {
  const entry = { category: "pesticides", name: "chlordane", units: "ppm" } as const;
  const [limited, exempt] = [
    { ...entry, limit: "1" },
    { ...entry, no_limit: true },
  ];
  expect([overlayLimit(exempt, limited), overlayLimit(limited, exempt)]).toEqual([limited, exempt]);
  expect(overlayLimit({ ...entry, max_loq: "0.1" }, { ...entry, units: "ppb" }).max_loq).toBe("100");
});
