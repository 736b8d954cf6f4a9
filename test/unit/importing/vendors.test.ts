import { readFileSync } from "node:fs";
import * as sheetjs from "@e965/xlsx";
import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { noUsage } from "../../../src/rules/spreadsheets/files/caps.ts";
import { readOldWorkbook } from "../../../src/rules/spreadsheets/files/old-workbook.ts";
import { VENDORS } from "../../../src/rules/spreadsheets/instruments/vendors.ts";
import type { ReadOptions } from "../../../src/rules/spreadsheets/options.ts";
import { readResults } from "../../../src/rules/spreadsheets/read-results.ts";
import { workbook } from "../../support/workbook.ts";
import { cellsOf, EXPORTS, type Export } from "./exports.ts";
import { file, read } from "./files.ts";

const FINAL = { finalConcentrations: true, units: "ppm", nominalDilution: "2" };
const readAll = (content, options: ReadOptions = FINAL) =>
  readResults(file(content), BUILT_IN_CATALOG, options);
const joined = (rows: string[], separator = ",") => rows.join("\n").replaceAll("~", separator);

const sheetsOf = ({ rows = [], sheets = { Sheet1: rows } }: Export, change = (text: string) => text) =>
  Object.entries(sheets).map(([name, each]) => ({ name: change(name), rows: cellsOf(each.map(change)) }));

function oldWorkbook(sheets: ReturnType<typeof sheetsOf>): Uint8Array {
  const book = sheetjs.utils.book_new();
  for (const { name, rows } of sheets) {
    const typed = rows.map((cells) => cells.map((cell) => (/^-?[\d.]+$/.test(cell) ? Number(cell) : cell)));
    sheetjs.utils.book_append_sheet(book, sheetjs.utils.aoa_to_sheet(typed), name);
  }
  return sheetjs.write(book, { type: "buffer", bookType: "biff8" });
}

const plain = (each: Export) => each.text ?? (each.rows ? joined(each.rows) : workbook(...sheetsOf(each)));

/** The same export as other programs and settings save it. */
function variantsOf(each: Export): Record<string, string | Uint8Array> {
  const { rows, text = rows && joined(rows) } = each;
  const decimalCommas = (lines: string) => lines.replace(/(?<=[~-]\d+)\.(?=\d)/g, ",");
  return {
    ...(text && {
      capitals: text.toUpperCase(),
      "small letters": text.toLowerCase(),
      "UTF-16 and CRLF": Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    }),
    ...(rows && {
      tabs: joined(rows, "\t"),
      "semicolons and decimal commas": joined(rows.map(decimalCommas), ";"),
      quotes: joined(
        rows.map((row) => `"${row}"`),
        '","',
      ),
      "empty rows": joined(rows.flatMap((row) => [row, "~~~"])),
    }),
    ...(!each.text && {
      xlsx: workbook(...sheetsOf(each)),
      "xlsx in capitals": workbook(...sheetsOf(each, (cell) => cell.toUpperCase())),
      xls: oldWorkbook(sheetsOf(each)),
    }),
  };
}

describe.each(VENDORS.map(({ name }) => name))("%s", (name) => {
  const each = EXPORTS[name];

  test("is recognised, and gives the sample's results and nothing else", () => {
    const { layouts, samples } = readAll(plain(each));
    expect(layouts.map((layout) => layout.name)).toEqual([name]);
    expect(samples.map(({ ids }) => ids)).toEqual([expect.arrayContaining(["A-1"])]);
    expect(read(plain(each), FINAL).results).toEqual(each.results);
    expect(readFileSync("docs/instruments.md", "utf8")).toContain(`| ${name} |`);
  });

  test("is read alike however it was saved", () => {
    for (const [variant, content] of Object.entries(variantsOf(each))) {
      const { results, problems } = read(content, FINAL);
      expect({ variant, problems, results }).toEqual({ variant, problems: "", results: each.results });
    }
  });

  test("asks whether a concentration is the vial's", () => {
    const isCq = "salmonella" in each.results;
    expect(read(plain(each), { units: "ppm" }).problems).toMatch(
      isCq ? /^$/ : /^[^\n]*those of the vial[^\n]*$/,
    );
  });

  test("gives results or a problem when damaged, and never throws", () => {
    const edit = fc.tuple(
      fc.nat(),
      fc.nat(30),
      fc.string({ unit: fc.constantFrom(...'~~\n\n",:[(|-.0e%µ'), maxLength: 3 }),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const damage = (whole: string) =>
        edits.reduce((text, [at, cut, put]) => {
          const start = at % (text.length + 1);
          return text.slice(0, start) + put + text.slice(start + (cut > 20 ? cut : cut % 2));
        }, whole);
      const sheets = Object.entries(each.sheets ?? {}).map(([name, rows]) => ({
        name,
        rows: cellsOf(damage(rows.join("\n")).split("\n")),
      }));
      const text = each.text ?? each.rows?.join("\n");
      const { samples, controls, report } = readAll(
        text ? damage(text).replaceAll("~", "\t") : workbook(...sheets),
        { ...FINAL, controls: true },
      );
      expect(samples.length + controls.length + report.counts.problems).toBeGreaterThan(0);
    });
    fc.assert(property, { seed: 16, numRuns: Number(process.env.FUZZ_RUNS ?? 25) });
  });
});

test.each([
  ["an .xls", () => oldWorkbook(sheetsOf(EXPORTS["Agilent ChemStation workbook"]))],
  ["an .xlsx", () => plain(EXPORTS["PerkinElmer Syngistix"]) as Uint8Array],
  ["a zip", () => zipSync({ "a/Report.txt": Buffer.from(plain(EXPORTS["Waters Empower"])) })],
])("%s with damaged bytes gives results or a problem, and never throws", (_, make) => {
  const whole = make();
  const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.constantFrom(0, 1, 127, 255)), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(edits, (changes) => {
    const bytes = Uint8Array.from(whole);
    for (const [at, byte] of changes) bytes[at] = byte;
    const { samples, report } = readAll(bytes);
    expect(samples.length + report.counts.problems).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 16, numRuns: Number(process.env.FUZZ_RUNS ?? 40) });
});

test.each([
  ["Agilent OpenLab CDS", "ppm", "boscalid"],
  ["Agilent MassHunter compound table", "ppm", "boscalid"],
  ["PerkinElmer WinLab", undefined, "lead"],
  ["PerkinElmer Syngistix", undefined, "lead"],
])("with a preparation, %s gives the vial's figure", (name, units, compound) => {
  const preparation = file(`Sample,Mass (g),Volume (mL),Dilution\nA-1,1,10,${compound === "lead" ? 10 : 1}`);
  expect(read(plain(EXPORTS[name]), { units, preparation, nominalDilution: "10" }).results[compound]).toEqual(
    compound === "lead" ? { units: "ppb", value: "1250" } : { units: "ppm", value: "1.25" },
  );
});

test("an Excel 95 workbook's text is read in its code page", () => {
  const book = sheetjs.utils.book_new(sheetjs.utils.aoa_to_sheet([["S?1"]]));
  const bytes: Buffer = sheetjs.write(book, { type: "buffer", bookType: "biff5" });
  bytes[bytes.indexOf("S?1") + 1] = 0x80;
  expect(readOldWorkbook({ name: "run.xls", bytes }, noUsage())[0].rows[0].cells).toEqual(["S€1"]);
});
