import { expect, test } from "vitest";
import { licenseKey } from "../../../src/rules/samples/entry-warnings.ts";
import { LISTS } from "../../../src/rules/spreadsheets/lists.ts";
import { readList } from "../../../src/rules/spreadsheets/read-list.ts";
import { type WorkbookCell, workbook } from "../../support/workbook.ts";
import { file } from "./files.ts";

function read(content: string | Uint8Array, options = {}) {
  const { items, report } = readList(LISTS.samples, file(content), options);
  return { ...report, items, names: items.map(({ cells }) => cells.name?.text) };
}
const book = (rows: WorkbookCell[][], more = {}) => workbook({ name: "Samples", rows, ...more });

test.each(["Total,2", "TOTALS:,", "Grand Total,2", "Total (2),", "Total 2 samples,", "Flower Total,2"])(
  "%s is a row of sums",
  (row) => {
    const names = ["Total Eclipse", "Relief Total", "Blood Count"];
    const list = `Name,Batch\nTotal Eclipse,12\nRelief Total,B1\nBlood Count,\n${row}`;
    expect(read(list)).toMatchObject({ names, problems: [], set_aside: [{ row: 5 }] });
  },
);

test("a row of sums does not count toward the most that a file holds", () => {
  expect(read(["Name", ...Array(500).fill("Mint"), "Total"].join("\n")).items).toHaveLength(500);
});

test.each([
  [[6853300000000000, "6853300000000010"], [2]],
  [[123456789012345, 1.23456789012345e19], [3]],
])("of the workbook's tags %j, those in rows %j have lost digits", (tags, rows) => {
  const { problems } = read(book([["Name", "Tag"], ...tags.map((tag) => ["Mint", tag])]));
  expect(problems).toMatchObject(rows.map((row) => ({ row, column: "Tag" })));
});

test.each([
  [
    ["6853300000000010", "6853300000000020"],
    [2, 3],
  ],
  [["6853300000000010", "6853300000000011"], []],
  [["1A4FF0100000022000000000"], []],
])("of the text file's tags %j, those in rows %j have lost digits", (tags, rows) => {
  const { problems } = read(["Name,Tag", ...tags.map((tag) => `Mint,${tag}`)].join("\n"));
  expect(problems.map(({ row }) => row)).toEqual(rows);
});

test("hidden rows and columns are asked about, then read or skipped", () => {
  const rows = [
    ["Name", "Tag", "Price"],
    ["Mint", "T1", 5],
    ["Lime", "T2", 6],
  ];
  const list = book(rows, { hiddenRows: [3], hiddenColumns: [2, 3] });
  const places = [{ row: 3 }, { column: "Tag" }];
  expect(read(list).problems).toMatchObject(places);
  expect(read(list, { hidden: "read" })).toMatchObject({ names: ["Mint", "Lime"], problems: [] });
  const skipped = read(list, { hidden: "skip" });
  expect(skipped).toMatchObject({ names: ["Mint"], problems: [], set_aside: places });
  expect(skipped.items.map(({ cells }) => Object.keys(cells))).toEqual([["name"]]);
});

test("a placeholder is no license", () => {
  const placeholders = [
    "N/A",
    "pending",
    "Pending 2027",
    "(TBD)",
    "-",
    "0",
    "99999",
    "XXXX-XXXX-XXXX",
    "Hemp",
  ];
  expect(placeholders.filter(licenseKey)).toEqual([]);
  const licenses = ["C11-0000123-LIC (renewal pending)", "GAAA-EKXY-FZBV", "412345", "NA-1042"];
  expect(licenses.filter(licenseKey)).toEqual(licenses);
});
