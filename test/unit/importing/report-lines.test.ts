import { describe, expect, test } from "vitest";
import { workbook } from "../../support/workbook.ts";
import { ppm, read } from "./files.ts";

describe("lines above tables that have no column of samples", () => {
  const table = (name, value) => `Analyte,Result (ppm)\n${name},${value}`;
  const sheet = (first, second) =>
    [first, table("Lead", "0.12"), "", second, table("Boscalid", "0.9")].join("\n");

  test.each([
    "Matrix: Flower,,Sample ID: @",
    "Client:,Example Farms,Sample ID:,@",
    "Received:,46023,Sample ID:,@,Analyst:,",
    "Client,Example Farms,Sample ID,@",
    "Contaminants,,Sample ID: @",
  ])("a sample is named anywhere in a report's header: %s", (line) => {
    const content = sheet(line.replace("@", "A-1"), line.replace("@", "A-2"));
    expect(read(content, { sample: "A-1" }).results).toEqual({ lead: ppm("0.12") });
    expect(read(content, { sample: "A-2" }).results).toEqual({ boscalid: ppm("0.9") });
  });

  test.each(["Sample 7", "Client Sample ID: X9", "A-2 Blue Dream", "Results for A-12", "CCV 1"])(
    "a table under %j is not taken for the last sample's",
    (line) => {
      const content = sheet("Sample ID: A-1", line);
      expect(read(content).problems).toContain("Row 5 may start another sample");
      expect(read(content, { skip: [line] }).results).toEqual({ lead: ppm("0.12"), boscalid: ppm("0.9") });
    },
  );

  test.each([
    "Matrix Spike",
    "Method Blank",
    "Laboratory Control Sample",
    "Quality Control",
    "Spike Recovery (%)",
    "Duplicate",
  ])("nor is one under %j, wherever it stands", (line) => {
    for (const content of [sheet("Sample ID: A-1", line), sheet(`Sample ID: A-1\n${line}`, "")])
      expect(read(content).problems).toContain("says that this is QC");
  });

  test("a sample that was asked for does not get those of a title or a sheet that names another", () => {
    const titled = sheet("Results for sample A-1", "Results for sample A-2");
    const named = (name, analyte) => ({
      name,
      rows: [
        ["Analyte", "Result (ppm)"],
        [analyte, 0.9],
      ],
    });
    for (const content of [titled, workbook(named("A-1", "Lead"), named("A-2", "Boscalid"))])
      expect(read(content, { sample: "A-2" }).results).toEqual({ boscalid: ppm("0.9") });
  });

  test.each([
    "Pesticides",
    "Page 2 of 2",
    "Sample A-1 was extracted twice.",
    "Method SOP-12",
    "Sample weight 0.5 g",
  ])("one under %j is", (line) => {
    expect(read(sheet("Sample ID: A-1", line)).results).toEqual({ lead: ppm("0.12"), boscalid: ppm("0.9") });
  });
});

test("a note beside a result names no sample", () => {
  const { results } = read("Sample ID: A-1\nAnalyte,Result (ppm),Notes\nLead,0.9,Sample: turbid");
  expect(results).toEqual({ lead: ppm("0.9") });
});

test("a row of limits with a label of its own is not passed over as another sample", () => {
  const content = "Sample,Lead (ppm)\nA-1,0.62\nCA Inhalable Limit,0.5";
  expect(read(content, { sample: "A-1" }).problems).toContain("unclear which limit");
  expect(read(content, { skip: ["CA Inhalable Limit"] }).results).toEqual({ lead: ppm("0.62") });
  expect(read("Name,Sample ID,Lead (ppm)\nSpeed Limit,A-1,0.62").results).toEqual({ lead: ppm("0.62") });
});

test.each(["Hg*", "Hg†", "Total Hg"])("the column %j is mercury, even with no unit", (heading) => {
  const content = `Sample,Pb (ppm),${heading}\nA-1,0.12,400`;
  expect(read(content).problems).toContain("400 has no unit");
  expect(read(content, { units: "ppb" }).results.mercury).toEqual(ppm("0.4"));
});

test("a limit may be not more than a number", () => {
  expect(read("Analyte,Result (ppm),Spec\nLead,0.62,NMT 0.5").results.lead).toEqual({
    ...ppm("0.62"),
    limit: "0.5",
  });
});

describe.each([
  ["one row a result", (id, name) => `Sample,Analyte,Result (ppm)\n${id},${name},0.6`],
  ["one row a sample", (id, name) => `Sample,${name} (ppm)\n${id},0.6`],
])("a table of QC with a column of samples, %s", (_, table) => {
  const [lead, arsenic] = [table("A-1", "Lead"), table("A-1", "Arsenic")];

  test.each(["Matrix Spike", "QC Duplicates"])(
    "under %j gives no result to the sample that it names",
    (line) => {
      for (const content of [`${line}\n${arsenic}`, `${lead}\n\n${line}\n${arsenic}`]) {
        expect(read(content).problems).toContain("says that this is QC");
        expect(read(content, { skip: [line] }).results.arsenic).toEqual(ppm("0.6"));
      }
    },
  );

  test("is set aside if its rows are labeled as controls, and the next table is read", () => {
    const { problems, results } = read(`QC Results\n${table("LCS-1", "Arsenic")}\n\n${lead}`);
    expect([problems, results]).toEqual(["", { lead: ppm("0.6") }]);
  });
});

test.each(["Blank", "Method Blank", "LCS"])(
  "the empty row of a %s is no title of those below it",
  (label) => {
    expect(read(`Sample,Lead (ppm)\n${label},\nA-1,0.6`).results).toEqual({ lead: ppm("0.6") });
  },
);

test.each([
  "Sample,Pan (g),Wet weight (g),Dry weight (g),Moisture %\nA-1,1,2,1.8,10",
  "Sample,Analyte,Result (%),Dry Wt,Remarks\nA-1,Moisture,10,1.8,dry weight checked",
  "Moisture / Dry Weight Determination\nSample,Moisture %\nA-1,10",
  "Sample,Moisture %\nA-1,10\n\nSamples were dried to a constant dry weight",
])("a sheet of moisture may speak of dry weights: %j", (content) => {
  const { problems, results } = read(content);
  expect([problems, Object.keys(results)]).toEqual(["", ["percent_moisture"]]);
});

describe("a line about dry weight", () => {
  const POTENCY = "Analyte,Result (%)\nTHCA,0.21";
  const basisOf = (content) => read(content).payload.categories.cannabinoids.info_fields.reported_as_wet;

  test.each([
    "Results are reported on a dry weight basis.",
    "* All values expressed as dry weight",
    "Results are corrected for % moisture",
    "Basis: Dry weight",
    "Results are dry weight",
    "Dry weight basis",
  ])("sets the basis of the one table: %s", (line) => {
    expect([`${line}\n${POTENCY}`, `${POTENCY}\n${line}`].map(basisOf)).toEqual(["false", "false"]);
    const two = `${POTENCY}\n${line}\n\nAnalyte,Result (ppm)\nLead,0.1`;
    expect(read(two).problems).toContain("says that results are dry, and not which");
    expect(read(two, { skip: [line] }).problems).toBe("");
  });

  test.each([
    "Total THC is reported on a dry weight basis.",
    "Results are not corrected for moisture",
    "Results are not reported on a dry weight basis",
    "Results on a dry weight basis are available on request",
    "Dry weight: 1.25 g",
    "Dry weight corrected: No",
    "Results uncorrected for moisture",
    "Reviewed by: DW",
  ])("leaves the figures wet: %s", (line) => {
    expect(basisOf(`${POTENCY}\n${line}`)).toBeUndefined();
  });

  test.each([
    "Potency - dry weight",
    "*dry weight basis",
    "Results in % d.w.",
    "Basis: dry weight for hemp only",
    "Cannabinoid results are reported on a dry weight basis",
    "Note: potency values have been corrected for moisture content",
  ])("is refused where it may be about some of them, until a column says which: %s", (line) => {
    for (const content of [`${line}\n${POTENCY}`, `${POTENCY}\n${line}`])
      expect(read(content).problems).toContain("says that results are dry, and not which");
    expect(basisOf(`${line}\nAnalyte,Result (%),Basis\nTHCA,0.21,dry`)).toBe("false");
  });

  test("is heeded on a sheet of notes", () => {
    const notes = { name: "Notes", rows: [["All results are reported on a dry weight basis"]] };
    const book = workbook(
      {
        name: "Potency",
        rows: [
          ["Analyte", "Result (%)"],
          ["THCA", 0.21],
        ],
      },
      notes,
    );
    expect(read(book).problems).toContain("says that results are dry");
  });

  test.each([
    ["Result (dry wt %)", "0.32"],
    ["% Dry Weight", "0.32"],
    ["Moisture Corrected (%)", "0.32"],
    ["Dry weight corrected", "Yes"],
    ["Comments", "dry weight"],
  ])("in a column %s is not passed over", (heading, cell) => {
    const content = `Analyte,Result (%),${heading}\nTHCA,0.28,${cell}`;
    expect(read(content).problems).toContain('which only a column "Basis" can state');
    expect(read(content, { skip: [heading] }).problems).toBe("");
  });
});

test("a marked footnote gives all results their unit", () => {
  expect(read("Sample,Lead\nA-1,0.7\n\n* All results in ppm").results).toEqual({ lead: ppm("0.7") });
});

test.each([
  ["x10 dilution not applied", true],
  ["diluted 10x - multiply", true],
  ["diluted 10x", false],
  ["not diluted", false],
])("a remark %j holds its figure back: %s", (remark, isHeld) => {
  const { problems } = read(`Analyte,Result (ppm),Comments\nLead,0.1,${remark}`);
  expect(problems.includes("a dilution has yet to be applied")).toBe(isHeld);
});
