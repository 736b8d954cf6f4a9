import { describe, expect, test } from "vitest";
import { withEdits } from "../../console/src/results/sheet/cells.ts";
import { pasteBlock } from "../../console/src/results/sheet/paste-block.ts";
import { readBlock, splitClipboard } from "../../console/src/results/sheet/read-block.ts";
import { BUILT_IN_CATALOG as catalog } from "../../src/rules/catalog/catalog.ts";
import { matchName } from "../../src/rules/spreadsheets/compounds/match-name.ts";
import { metals, NONE, sheet, typed } from "../support/grid.ts";

describe("a paste", () => {
  function paste(text: string, at: { row?: number; column?: number } = { row: 0, column: 0 }, edits = NONE) {
    const sample = { ids: ["S1", "A-1"], name: "Mint" };
    const target = { category: "metals", columns: ["value", "lod", "loq", "limit"], sample, ...at } as const;
    const block = readBlock(splitClipboard(text), target);
    const names = block.rows.flatMap(({ printed }) => printed ?? []);
    const meanings = new Map(names.map((name) => [name, matchName(name, catalog).compound?.name ?? null]));
    return metals(sheet(withEdits(edits, pasteBlock(sheet(edits), block, target, meanings))));
  }

  test("is split as spreadsheets write it", () => {
    expect(splitClipboard('a\t"b\n""c"""\t\r\n\r\n5"\t1\r\n')).toEqual([
      ["a", 'b "c"', ""],
      [""],
      ['5"', "1"],
    ]);
  });

  test("of figures goes down from the cell, and a gap keeps its row", () => {
    expect(paste("ND\t1\n\t\n7\t2\n", { row: 1, column: 0 })?.compounds).toEqual([
      { name: "cadmium", finding: "not_detected", lod: "1" },
      { name: "mercury", value: "7", lod: "2" },
    ]);
  });

  test.each([
    ["<LOQ", "below_loq"],
    ["<LOD", "not_detected"],
    ["< MRL", "below_loq"],
    [">ULOQ", "above_uloq"],
  ])("that starts with %s has no heading", (word, finding) => {
    const rows = [
      ["Arsenic", word],
      ["Cadmium", "0.041"],
      ["Lead", "0.9"],
      ["Mercury", "0.03"],
    ];
    for (const lines of [
      rows.map((row) => row.join("\t")),
      rows.map((row) => row.join(" ")),
      rows.map((row) => row[1]),
    ]) {
      expect(paste(lines.join("\n"))?.compounds).toEqual([
        { name: "arsenic", finding },
        { name: "cadmium", value: "0.041" },
        { name: "lead", value: "0.9" },
        { name: "mercury", value: "0.03" },
      ]);
    }
  });

  test.each(["Heavy metals\tResult\nLead\t0.9", "No.\tSpecies\tResult\n1\tLead\t0.9", "Lead\t0.9\tppb"])(
    "never goes by position when it has names: %j",
    (text) => expect(paste(text)?.compounds).toEqual([{ name: "lead", value: "0.9" }]),
  );

  test("into a method or a control goes by its headings too", () => {
    const read = (text: string, ...columns: string[]) =>
      readBlock(splitClipboard(text), { category: "metals", columns });
    expect(read("Compound\tLOQ\tLOD\tCAS\nLead\t3\t1\t7439-92-1", "lod", "loq")).toMatchObject({
      rows: [
        {
          printed: "Lead",
          figures: [
            ["lod", "1"],
            ["loq", "3"],
          ],
        },
      ],
      ignored: ["CAS"],
    });
    const control = "Compound\tExpected\tResult\nLead\t10\t9";
    expect(read(control, "value", "expected").rows[0]?.figures).toEqual([
      ["value", "9"],
      ["expected", "10"],
    ]);
    expect(read(control, "value").ignored).toEqual(["Expected"]);
  });

  test("with a column of samples takes this sample's rows alone", () => {
    const text = "Sample\tAnalyte\tResult\nA-2\tArsenic\t7\na-1\tLead\t0.9\nA-2\tLead\t0.1";
    expect(paste(text)?.compounds).toEqual([{ name: "lead", value: "0.9" }]);
  });

  test("learns its decimal mark as a file does", () => {
    expect(paste("0,5\n1,234")?.compounds?.map(({ value }) => value)).toEqual(["0.5", "1.234"]);
    expect(() => paste("0,5\n1.234")).toThrow("could be 1234 or 1.234");
  });

  test("with names finds each row, and adds those that are missing", () => {
    expect(paste("Nickel\t3\nPb\t<LOQ")?.compounds).toEqual([
      { name: "lead", finding: "below_loq" },
      { name: "nickel", value: "3" },
    ]);
  });

  test.each([
    "Action Level\tAnalyte\tStatus\tResult (µg/g)\n0.5\tLead\tPass\t0.1",
    "Analyte\tppm\tLimit\nLead\t0.1\t0.5",
    "Analyte\tResult\tUnits\tLimit\nLead\t0.1\tmg/kg\t0.5",
    "Analyte\tResult\tLimit\nLead (ppm)\t0.1\t0.5",
  ])("brings its unit to a blank assay, and never relabels figures: %j", (text) => {
    expect(paste(text)).toEqual({
      info_fields: { input_units: "ppm", report_units: "ppb" },
      compounds: [{ name: "lead", value: "0.1", limit: "0.5" }],
    });
    expect(() => paste(text, undefined, typed({ "arsenic|value": "9" }))).toThrow(
      "your unsaved figures are in ppb",
    );
  });

  test.each([
    ["1\n2\n3\n4\n5", "5 rows, and 4 are left"],
    ["1\t2\t3\t4\t5", "wider than the grid"],
    ["Lead\t1\nPb\t2", "are one analyte"],
    ["Lead\t0.9\t1.5", "could be an LOD, an LOQ or a limit"],
    ["Sample\tAnalyte\tResult\nA-2\tLead\t1", 'is of "A-2", and this sample is S1'],
    ["Sample ID\tSample Name\tAnalyte\tResult\nA-2\tMint\tLead\t1", 'is of "A-2"'],
    ["Sample\tAnalyte\tResult\nA-1\tLead\t1\nA-2\tLead\t2\n\tArsenic\t3", "names no sample"],
    ["Analyte\tResult\tStatus\nLead\t1\tFail", '"Status" says "Fail"'],
    ["Analyte\tResult\tDilution\nLead\tND\t1000", '"Dilution" says "1000"'],
    ["Analyte\tResult (ppb)\tLOQ (ppm)\nLead\t1\t2", "mixes ppb and ppm"],
    ["Analyte\tReading\tLOQ\nLead\t1\t2", 'No column is headed "Result"'],
    ["Analyte\tResult\tFlag\nLead\t1\tU", "changes what its result means"],
  ])("is refused whole: %j", (text, why) => {
    expect(() => paste(text)).toThrow(why);
  });
});
