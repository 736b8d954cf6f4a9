import { unzipSync, Zip, ZipDeflate, ZipPassThrough, zipSync } from "fflate";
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
  ["a percentage with a color", { number: 0.07, format: "[Red]0%;-0%" }, { value: "7" }],
  ["binary noise", { number: "0.28999999999999998", format: "0.0" }, { value: "0.29" }],
  ["an exponent", { number: "3.0000000000000001E-7", format: "0.00E+00" }, { value: "0.0000003" }],
  ["a sign that the format adds", { number: 0.05, format: '"<"0.00' }, { finding: "below_loq", loq: "0.05" }],
  ["a value above a format's condition", { number: 2.4, format: '[<0.01]"<"0.000;0.000' }, { value: "2.4" }],
  ["a value within it", { number: 0.005, format: '[<0.01]"<LOQ";0.000' }, { finding: "below_loq" }],
  ["a zero shown as ND", { number: 0, format: '0.000;-0.000;"ND"' }, { finding: "not_detected" }],
  [
    "a zero shown as a dash",
    { number: 0, format: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)' },
    { value: "0" },
  ],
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
  archive.writeUInt32LE(10, archive.lastIndexOf("PK\u0001\u0002") + 24);
  expect(read(archive).problems).toContain("unpacks to more than 100 MiB");
});

test("a format's words and unit count", () => {
  expect(thca({ number: 0, format: '0.000;-0.000;"NT"' }).leftOut).toContain("is NT");
  expect(thca({ number: 12, format: 'General" ppb"' }, "").results.thca).toEqual({
    units: "ppb",
    value: "12",
  });
});

test("a formula that only a script has seen is refused, as a result or a limit, and its plain cells are read", () => {
  const formula = { xml: "><f>0.12*20</f><v>0</v>" };
  const lead = (result: WorkbookCell, limit: WorkbookCell) =>
    read(
      workbook({
        name: "A",
        uncalculated: true,
        rows: [
          [...HEADER, "Limit"],
          ["Lead", result, "ppm", limit],
        ],
      }),
    );
  expect(lead(formula, 0.5).problems).toMatch(/column "Result".*Open the file.*save it/);
  expect(lead(2.4, formula).problems).toMatch(/column "Limit".*Open the file.*save it/);
  expect(lead(2.4, 0.5).results.lead).toEqual({ units: "ppm", value: "2.4", limit: "0.5" });
});

test.each([
  [
    "row",
    { hiddenRows: [3] },
    [
      ["Sample", ...HEADER],
      ["A", "Lead", 1, "ppb"],
      ["A", "Arsenic", 2, "ppb"],
    ],
  ],
  [
    "column",
    { hiddenColumns: [3] },
    [
      ["Sample", "Lead (ppb)", "Arsenic (ppb)"],
      ["A", 1, 2],
    ],
  ],
])("a hidden %s with a result is a problem, until it is to be read or skipped", (_, hidden, rows) => {
  const content = workbook({ name: "A", rows, ...hidden });
  expect(read(content).problems).toContain("hidden or filtered");
  expect(Object.keys(read(content, { hidden: "read" }).results)).toEqual(["lead", "arsenic"]);
  expect(Object.keys(read(content, { hidden: "skip" }).results)).toEqual(["lead"]);
});

test("a hidden blank or note is no problem", () => {
  const rows = [
    ["Sample", "Lead (ppb)", "Note"],
    ["Blank", 0],
    ["A", 1, "rerun"],
  ];
  expect(read(workbook({ name: "A", rows, hiddenRows: [2], hiddenColumns: [3] })).problems).toBe("");
});

test("a streamed workbook is read, and not the one embedded in it", () => {
  const withLead = (value: number) => workbook({ name: "A", rows: [HEADER, ["Lead", value, "ppb"]] });
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [path, bytes] of Object.entries({
    ...unzipSync(withLead(1)),
    "xl/embeddings/a.xlsx": withLead(99),
  })) {
    const entry = path.endsWith(".xlsx") ? new ZipPassThrough(path) : new ZipDeflate(path);
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  expect(read(Buffer.concat(chunks)).results.lead.value).toBe("1");
});
