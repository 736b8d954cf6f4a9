import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvRow } from "../../src/platform/csv.ts";

test("a cell is quoted or marked as text only where it must be", () => {
  expect(csvRow(["<LOQ", 0, null, "Δ9 = x", "a,b", 'a"', "=1", " -1", "a;@b", "a\nb", "%", ".5"])).toBe(
    `<LOQ,0,,Δ9 = x,"a,b","a""",'=1,' -1,"a;'@b","a\nb",%,.5\r\n`,
  );
});

test("any text reads back as one cell, with no formula at the start of any part of it", () => {
  const text = fc.string({ unit: fc.constantFrom(...'aΔ1<%" ,;\t\r\n=+-@＝') });
  fc.assert(
    fc.property(text, (cell) => {
      const [[read, next]] = parse(csvRow([cell, "next"])) as [[string, string]];
      expect([read.replaceAll("'", ""), next]).toEqual([cell, "next"]);
      expect(read).not.toMatch(/(^|[;\t\r\n]) *"*[=+\-@＝]/);
    }),
    { seed: 7, numRuns: 2000 },
  );
});
