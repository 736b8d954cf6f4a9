import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { type WorkbookCell, workbook } from "../../support/workbook.ts";
import { read } from "./files.ts";

const HEADER = ["Analyte", "Result", "Units"];
const thca = (result: WorkbookCell, units = "%") =>
  read(workbook({ name: "Potency", rows: [HEADER, ["THCA", result, units]] }));

test.each<[string, WorkbookCell, object]>([
  ["a number", 21.345, { value: "21.345" }],
  ["a number as text", "21.345", { value: "21.345" }],
  ["a percentage", { number: 0.21345, format: "0.00%" }, { value: "21.345" }],
  ["a percent sign that is only printed", { number: 21.345, format: '0.00"%"' }, { value: "21.345" }],
  ["a percentage with a colour", { number: 0.07, format: "[Red]0%;-0%" }, { value: "7" }],
  ["binary noise", { number: "0.28999999999999998", format: "0.0" }, { value: "0.29" }],
  ["an exponent", { number: "3.0000000000000001E-7", format: "0.00E+00" }, { value: "0.0000003" }],
  ["a sign that the format adds", { number: 0.05, format: '"<"0.00' }, { finding: "below_loq", loq: "0.05" }],
  ["a formula's result", { xml: "><f>1+1</f><v>2</v>" }, { value: "2" }],
  [
    "text in runs",
    { xml: 't="inlineStr"><is><r><t>N</t></r><r><t>D</t></r></is>' },
    { finding: "not_detected" },
  ],
])("%s is read as it is meant", (_, cell, result) => {
  expect(thca(cell).results).toEqual({ thca: { units: "%", ...result } });
});

test("a percentage needs no other unit, and may not contradict one", () => {
  const cell = { number: 0.2, format: "0%" };
  expect(thca(cell, "").results.thca).toEqual({ units: "%", value: "20" });
  expect(thca(cell, "mg/g").problems).toContain('"20%" has one unit and its row or heading another, mg/g');
});

test.each<[string, WorkbookCell, string]>([
  ["a number that became a date", { number: 46143, format: "d-mmm" }, '"2026-05-01" is a date'],
  ["an error", { xml: 't="e"><v>#DIV/0!</v>' }, "spreadsheet error"],
  ["a formula never calculated", { xml: "><f>1+1</f>" }, "recalculate"],
  [
    "a raised digit",
    { xml: 't="inlineStr"><is><r><t>1</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></is>' },
    '"1³" is not a result',
  ],
])("%s is refused", (_, cell, cause) => {
  expect(thca(cell).problems).toContain('run.csv, sheet "Potency", row 2, column "Result"');
  expect(thca(cell).problems).toContain(cause);
});

test("every sheet is read or listed", () => {
  const { results, setAside } = read(
    workbook(
      { name: "Cover", rows: [["Weekly results"]] },
      { name: "Metals", rows: [HEADER, ["Lead", 12, "ppb"]] },
      { name: "Old", hidden: true, rows: [HEADER, ["Lead", 99, "ppb"]] },
      { name: "Potency", rows: [[], ["", "CBD (%)", "CBN (%)"], ["", 1.5, "ND"]] },
    ),
  );
  expect(results).toEqual({
    lead: { units: "ppb", value: "12" },
    cbd: { units: "%", value: "1.5" },
    cbn: { units: "%", finding: "not_detected" },
  });
  expect(setAside).toContain('sheet "Cover": No header');
  expect(setAside).toContain('sheet "Old": The sheet is hidden');
});

test("a sample merged down over its rows, with its leading zeros, is each row's", () => {
  const rows = [
    ["Sample", ...HEADER],
    [{ number: 12, format: "0000" }, "Lead", 1, "ppb"],
    ["", "Arsenic", 2, "ppb"],
  ];
  const { results } = read(workbook({ name: "A", rows, merged: ["A2:A3"] }), { sample: "0012" });
  expect(Object.keys(results)).toEqual(["lead", "arsenic"]);
});

test("a workbook that is cut short, or an archive that is none, is refused", () => {
  const whole = workbook({ name: "A", rows: [HEADER, ["Lead", 1, "ppb"]] });
  expect(read(whole.subarray(0, 400)).problems).toMatch(/damaged|not an Excel workbook/);
  expect(read(zipSync({ "content.xml": new Uint8Array(1) })).problems).toContain("save as .xlsx");
});

test("what a workbook unpacks to is capped, whatever size it declares", () => {
  const archive = Buffer.from(
    zipSync({ "xl/workbook.xml": new Uint8Array(101 * 1024 * 1024) }, { level: 1 }),
  );
  expect(read(archive).problems).toContain("unpacks to more than 100 MiB");
  archive.writeUInt32LE(10, 22);
  expect(read(archive).problems).toContain("unpacks to more than 100 MiB");
});
