import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read } from "./files.ts";

const ROWS = [
  ["Sample", "Analyte", "Result", "Units", "LOQ"],
  ["S-1", "Lead", "1250.5", "µg/kg", "2.5"],
  ["S-1", "THCA", "21.345", "%", "0.05"],
  ["S-1", "Acetone", "<0.5", "µg/g", ""],
];
const EXPECTED = {
  lead: { units: "ppb", value: "1250.5", loq: "2.5" },
  thca: { units: "%", value: "21.345", loq: "0.05" },
  acetone: { units: "ppm", finding: "below_loq", loq: "0.5" },
};
const joined = (separator: string, cell = (text: string) => text) =>
  ROWS.map((row) => row.map(cell).join(separator)).join("\n");
const CLEAN = joined(",");
const withCommas = (text: string) => text.replace(".", ",");

describe("a file as people save it gives the same results as a clean one", () => {
  test.each<[string, string | Uint8Array]>([
    ["clean", CLEAN],
    ["tabs", joined("\t")],
    ["bars", joined("|")],
    ["semicolons", joined(";")],
    ["semicolons and decimal commas", joined(";", withCommas)],
    ["quoted decimal commas", joined(",", (text) => `"${withCommas(text)}"`)],
    ["a space after each separator", joined(", ", (text) => `"${text}"`)],
    ["a line that names the separator", `sep=;\n${joined(";")}`],
    ["cells kept as text by a formula", joined(",", (text) => `="${text}"`)],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["a byte order mark", `\ufeff${CLEAN}`],
    ["UTF-16 LE", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
    ["UTF-16 without a mark", Buffer.from(CLEAN, "utf16le")],
    ["Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["a title with commas above semicolons", `Metals, potency, and solvents\n\n${joined(";")}`],
    ["empty rows", CLEAN.replaceAll("\n", "\n,,,,\n \n")],
    ["capitals", CLEAN.toUpperCase()],
    ["no-break and zero-width spaces", joined(",", (text) => `\u00a0${text}\u200b`)],
    ["columns in another order", ROWS.map((row) => row.toReversed().join()).join("\n")],
  ])("%s", (_, content) => {
    expect(read(content)).toMatchObject({ problems: "", results: EXPECTED });
  });

  test("any decimal survives any separator and decimal mark, digit for digit", () => {
    const figure = fc.tuple(fc.nat(999_999), fc.stringMatching(/^\d{1,8}$/)).map((parts) => parts.join("."));
    const property = fc.property(
      figure,
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom(".", ","),
      (value, separator, mark) => {
        const row = ["Lead", value, "0.5"].map((cell) => `"${cell.replace(".", mark)}"`);
        const content = `${["Analyte", "Result (ppb)", "LOQ"].join(separator)}\n${row.join(separator)}`;
        expect(read(content).results.lead.value).toBe(value);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

test.each(["", ",,,,", '"","","","",""'])(
  "a million rows of %j are no rows, and keep the others' numbers",
  (empty) => {
    const content = `${CLEAN.replace("S-1", '"S-1"')}\n${`${empty}\n`.repeat(1_000_000)}S-1,Arsenic,NT,ppb,`;
    expect(read(content)).toMatchObject({
      problems: "",
      results: EXPECTED,
      leftOut: expect.stringContaining("row 1000005"),
    });
  },
);

describe("thousands", () => {
  const count = (cell: string, other: string) =>
    `Analyte;Result;Units\nYeast and mold;${cell};cfu/g\nColiforms;${other};cfu/g`;

  test.each([
    ["1,234", "5"],
    ["1,234", "0.5"],
    ["1.234", "0,5"],
    ["1.234", "5"],
  ])("%s beside %s is refused, with its file, row and cause", (cell, other) => {
    expect(read(count(cell, other)).problems).toContain(
      `run.csv, row 2, column "Result": "${cell}" is ambiguous`,
    );
  });

  test.each([
    ["1,234", "point", "1234"],
    ["1,234", "comma", "1.234"],
    ["1.234", "comma", "1234"],
    ["1,234,567", undefined, "1234567"],
    ["1,234.5", undefined, "1234.5"],
    ["1.234,5", undefined, "1234.5"],
    ["1 234,5", undefined, "1234.5"],
    ["0,234", undefined, "0.234"],
    ["1.2E+04", undefined, "12000"],
  ] as const)("%s with the mark %s is %s", (cell, decimalMark, value) => {
    expect(read(count(cell, "5"), { decimalMark }).results.yeast_and_mold.value).toBe(value);
  });
});

describe("what cannot be read is refused with its cause", () => {
  test.each<[string, string | Uint8Array, string]>([
    ["an empty file", "", "is empty"],
    ["an old workbook", Buffer.from("d0cf11e0a1b11ae1000000", "hex"), "save as .xlsx"],
    ["a PDF", "%PDF-1.7", "This is a PDF"],
    ["a web page named .xls", "<html><table>", "save as .xlsx"],
    [
      "a picture",
      Buffer.from("89504e470d0a1a0a0000000d4948445200000001000000010806", "hex"),
      "neither text nor",
    ],
    ["no header", "a,b\n1,2", "No header was found"],
    ["no rows", "Analyte,Result", "no results"],
    ["an open quote", 'Analyte,Result\nLead,"1\nArsenic,2', "row 2 is not closed"],
    ["ditto marks", 'Analyte,Result,Units\nLead,1,ppb\nArsenic,2,"\nMercury,3,"', "row 3 is not closed"],
    [
      "ditto marks among spaces",
      'Analyte, Result, Units\nLead, 1, ppb\nArsenic, 2, "\nMercury, 3, "',
      "row 3 is not closed",
    ],
    [
      "a bare decimal comma",
      "Analyte,Units,Result,LOQ\nLead,ppb,0,45,",
      "row 2: The row has 5 cells and the header 4",
    ],
    ["too many bytes", new Uint8Array(20 * 1024 * 1024 + 1), "larger than 20 MiB"],
    ["too many rows", `Analyte,Result\n${"Lead,1\n".repeat(200_001)}`, "more than 200,000 rows"],
  ])("%s", (_, content, cause) => {
    const { payload, problems } = read(content);
    expect(problems).toContain(cause);
    expect(problems).toMatch(/^run\.csv/);
    expect(payload).toBeNull();
  });

  test("damaged text gives results or a problem, and never throws", () => {
    const edit = fc.tuple(
      fc.nat(CLEAN.length),
      fc.string({ unit: fc.constantFrom(...'",;\n<.-%0e(\0µ'), maxLength: 4 }),
    );
    const property = fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const { payload, problems } = read(
        edits.reduce((text, [at, put]) => text.slice(0, at) + put + text.slice(at + 1), CLEAN),
      );
      expect(payload === null).toBe(problems !== "");
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
