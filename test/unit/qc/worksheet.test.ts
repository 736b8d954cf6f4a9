import { describe, expect, test } from "vitest";
import { entryOf, toSend, withTyping } from "../../../console/src/quality/worksheet/entries.ts";
import { pastedCells } from "../../../console/src/quality/worksheet/paste.ts";
import { readWeight } from "../../../src/rules/worksheet/balance.ts";
import type { Sheet } from "../../../src/rules/worksheet/kinds.ts";
import { countPlates } from "../../../src/rules/worksheet/plate-count.ts";
import { assess, columnsOf, figureText } from "../../../src/rules/worksheet/sheet.ts";

const RANGE = { low: 25, high: 250 };
const MOISTURE: Sheet = { kind: "moisture", units: "%", nominal: null, countable_range: RANGE };

describe("a balance's line", () => {
  test.each([
    ["0.502", "0.502"],
    ["0,502", "0.502"],
    [".5", "0.5"],
    ["0", "0"],
    ["502.1 mg", "0.5021"],
    ["S S     100.00 g\r\n", "100.00"],
    ["12.8934 g", "12.8934"],
    ["N     +   0.1234 g  ", "0.1234"],
    ["+   0.1234 g  ", "0.1234"],
    ["ST,+00123.40  g", "123.40"],
    ["ST,+0001.234  g", "1.234"],
    ["+00123.45", "123.45"],
    ["      11.11 kg NET", "11110"],
  ])("%j weighs %s g", (line, grams) => expect(readWeight(line)).toBe(grams));

  test.each([
    ["S D     100.00 g", "not settled"],
    ["S I", "not settled"],
    ["N     +   0.1234    ", "not settled"],
    ["+   0.1234    ", "not settled"],
    ["US,+00123.45  g", "not settled"],
    ["   11.11 kg ? NET", "not settled"],
    ["S +", "range"],
    ["S -", "range"],
    ["OVERLOAD", "range"],
    ["UNDERLOAD", "range"],
    ["OL,+9999999E+19", "range"],
    ["+99999999", "range"],
    ["Stat     High", "status"],
    ["    1.51 g T", "tare"],
    ["ST,-00000.02  g", "negative"],
    ["ST,+00123.45 oz", "in oz"],
    ["1,512", "ambiguous"],
    ["0.5020.502", "not a weight"],
    ["heavy", "not a weight"],
  ])("%j is refused: %s", (line, cause) => expect(() => readWeight(line)).toThrow(cause));
});

test("moisture is exact, and its weights must fit together", () => {
  const row = (pan_g: string, wet_g: string, dry_g: string) => assess(MOISTURE, { pan_g, wet_g, dry_g });
  expect(row("1.512", "3.512", "3.277").keys).toEqual({ value: "11.75" });
  expect(row("0", "3", "3").keys).toEqual({ value: "0" });
  expect(row("1.512", "3.277", "3.512").fault).toContain("above the wet one");
  expect(row("1.512", "2", "1.5").fault).toContain("include the pan");
  expect(row("2", "2", "2").fault).toContain("include the pan");
});

describe("a plate count", () => {
  /** Each plate as colonies and dilution, with 1 mL plated. */
  const count = (...plates: [number | string, number][]) =>
    countPlates(
      plates.map(([colonies, fold]) => ({ colonies: `${colonies}`, volume_ml: "1", dilution: `${fold}` })),
      RANGE,
    );

  test("weighs every countable plate by the sample on it", () => {
    const keys = count([212, 100], [198, 100], [27, 1000], [31, 1000], [3, 10_000]);
    expect(keys).toEqual({ value: "21272.7272727273", loq: "2500" });
    expect(figureText({ ...MOISTURE, kind: "plate_count", units: "cfu/g" }, keys)).toBe("21000 cfu/g");
    expect(countPlates([{ colonies: "25", volume_ml: "0.1", dilution: "10" }], RANGE).value).toBe("2500");
    expect(count(["TNTC", 10], [250, 100]).value).toBe("25000");
  });

  test("gives a bound where no plate is countable", () => {
    expect(count([24, 100], [2, 1000])).toEqual({ finding: "below_loq", loq: "2500" });
    expect(count([0, 10], [0, 100])).toEqual({ finding: "not_detected", lod: "10", loq: "250" });
    expect(count(["TNTC", 100], [251, 1000])).toEqual({ finding: "too_numerous", max: "250000" });
    expect(count(["TNTC", 100], [24, 1000])).toEqual({ finding: "too_numerous", max: "25000" });
  });

  test("is estimated between a crowded dilution and a sparse one", () => {
    expect(count([260, 100], [24, 1000])).toMatchObject({ value: "26000", qualifiers: "Estimated" });
  });

  test("never leaves out a crowded plate that is more dilute than a counted one", () => {
    expect(() => count([200, 100], ["TNTC", 1000])).toThrow("Check their dilutions");
  });
});

describe("the grid", () => {
  const rows = ["A-1", "A-2", "A-3"].map((sample_id) => ({
    sample_id,
    control: null,
    compound: "percent_moisture",
    name: null,
    pan_g: "1.5",
    entered: { pan_g: { by: "Ana", at: "2026-03-18T10:00:00Z" } },
    figure: null,
    warning: null,
  }));
  const columns = columnsOf(MOISTURE);
  const paste = (text: string, row = 0, column = 0) =>
    pastedCells(
      text.split("\n").map((line) => line.split("|")),
      { rows, columns, row, column },
    ).map(([{ sample_id }, { name }, typed]) => `${sample_id} ${name} ${typed}`);

  test("a paste goes by position, by sample ids or by headings", () => {
    expect(paste("3.5\n3.6", 1, 1)).toEqual(["A-2 wet_g 3.5", "A-3 wet_g 3.6"]);
    expect(paste("a-3|3.5\nA-1|3.6", 0, 2)).toEqual(["A-3 dry_g 3.5", "A-1 dry_g 3.6"]);
    expect(paste("Sample|Dry with pan (mg)|wet_g\nA-2|3277|3.5")).toEqual([
      "A-2 dry_g 3277 mg",
      "A-2 wet_g 3.5",
    ]);
  });

  test.each([
    ["A-1|3\nA-9|3", "no sample or control"],
    ["A-1|3\nA-1|4", "twice"],
    ["1\n2\n3\n4", "4 rows"],
    ["1|2|3|4", "wider"],
    ["Sample|Pan|Tare\nA-1|1|2", 'no column "Tare"'],
  ])("a paste of %j is refused: %s", (text, cause) => expect(() => paste(text)).toThrow(cause));

  test("only what changed is sent, and a colleague's entry in the same cell is pointed out", () => {
    const edits = withTyping(MOISTURE, {}, [
      [rows[0], columns[0], "1.500"],
      [rows[0], columns[1], "ST,+0003.512  g"],
    ]);
    const { sample_id, control, compound } = rows[0];
    expect(toSend(MOISTURE, entryOf(MOISTURE, rows[0], edits))).toEqual({
      sample_id,
      control,
      compound,
      wet_g: "3.512",
    });
    const theirs = { ...rows[0], wet_g: "3.6", entered: { wet_g: { by: "Bo", at: "" } } };
    expect(entryOf(MOISTURE, theirs, edits).doubts).toEqual([
      "Wet with pan (g) was saved as 3.6 meanwhile, by Bo.",
    ]);
  });
});
