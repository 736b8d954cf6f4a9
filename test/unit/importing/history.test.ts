import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { matchCertificates } from "../../../src/rules/spreadsheets/history/match-certificates.ts";
import { clientMatcher } from "../../../src/rules/spreadsheets/history/match-clients.ts";
import { readHistory } from "../../../src/rules/spreadsheets/history/read-history.ts";
import type { ReadOptions } from "../../../src/rules/spreadsheets/options.ts";
import { HEADER, historyTable, type PastRow } from "../../support/history.ts";
import { rowIn } from "../../support/results.ts";
import { workbook } from "../../support/workbook.ts";

function read(content: string | Uint8Array, options: ReadOptions = {}) {
  const history = readHistory(
    { name: "old.csv", bytes: Buffer.from(content) },
    BUILT_IN_CATALOG,
    options,
    10,
  );
  const causes = (remarks) => remarks.flatMap(({ kind, cause }) => (kind === "problems" ? cause : []));
  const issued = history.issued(history.samples);
  const samples = history.samples.map((sample, at) => ({
    ...sample,
    results: issued[at].results,
    problems: causes([...sample.remarks, ...issued[at].remarks]),
  }));
  return { samples, problems: causes(history.remarks) };
}

const only = (...rows: (PastRow | string)[]) => read(historyTable(...rows)).samples[0];
const lead = (ppb: number | string, status: string) => ({ result: `Lead,${ppb},ppb,10,500`, status });
const arsenic = (status: string) => ({ result: "Arsenic,ND,ppb,10,200", status });

describe("verdicts", () => {
  test.for<[string, PastRow[], number, Record<string, number>]>([
    [
      "a Pass above its limit stays",
      [lead(900, "Pass"), arsenic("Pass")],
      1,
      { lead: 3, arsenic: 1, metals: 1 },
    ],
    [
      "a Fail within its limit stays",
      [lead(1, "Fail"), arsenic("Pass")],
      2,
      { lead: 2, arsenic: 1, metals: 2 },
    ],
    [
      "the last row's Fail counts",
      [{}, arsenic("Pass"), lead(900, "FAILED")],
      2,
      { thca: 3, cannabinoids: 3 },
    ],
    [
      "the sample's Fail blames only what is above its limit",
      [{ status: "Fail" }, arsenic("Fail"), lead(900, "Fail")],
      2,
      { thca: 3, cannabinoids: 3, arsenic: 3, lead: 2, metals: 2 },
    ],
    [
      "an assay's Fail blames none of its rows",
      [{}, arsenic("Fail"), lead(1, "Fail")],
      2,
      { lead: 3, metals: 2 },
    ],
    ["no verdict is no Pass", [lead(1, ""), { status: "N/A" }], 3, { lead: 3, metals: 3 }],
  ])("%s", ([, rows, status, parts]) => {
    const { results, problems } = only(...rows);
    const found = Object.keys(parts).map((name) => [
      name,
      (results.categories[name] ?? rowIn(results, name)).status,
    ]);
    expect([problems, results.status, Object.fromEntries(found)]).toEqual([[], status, parts]);
  });

  test.for<[PastRow, RegExp]>([
    [{ status: "Void" }, /"Void" is no verdict/],
    [{ result: "Salmonella,Fail,,," }, /says Fail/],
    [{ result: "THCA,214,%,," }, /above/],
    [{ result: "Unobtainium,1,%,," }, /not a known compound/],
    [{ type: "Flower" }, /no sample type/],
    [{ published: "" }, /date is missing/],
    [{ published: "03/04/2025" }, /could be two/],
    [{ id: "2.5E+11" }, /lost digits/],
  ])("%o is a problem", ([row, cause]) => expect(only(row).problems.join()).toMatch(cause));

  test("a Fail in a column that is not read is a problem", () => {
    const [sample] = read(`${HEADER},Outcome\n${historyTable({}).split("\n")[1]},Fail`).samples;
    expect(sample.problems.join()).toMatch(/says Fail/);
  });
});

describe("figures", () => {
  test("keep their digits, and a stated total stands beside those that are worked out", () => {
    const { results } = only(
      ...["THCA,21.456", "d9-THC,0.03", "Total THC,19", "CBD,1", "CBDA,ND"].map((each) => ({
        result: `${each},%,0.05,`,
      })),
    );
    const texts = ["thca", "d9_thc", "total_thc", "total_cbd"].map(
      (name) => rowIn(results, name).report.text,
    );
    expect(texts).toEqual(["21.456", "0.03", "19", "1.00"]);
    expect(results.categories.cannabinoids.totals.filter(({ name }) => name === "total_thc")).toHaveLength(1);
  });

  test("a row a sample, with units and limits under the headings, also in a workbook", () => {
    const rows = [
      ["Customer", "Lab ID", "Product", "Matrix", "Report Date", "Result", "THCA", "Lead"],
      ["", "", "", "", "", "", "%", "ppb"],
      ["Limit", "", "", "", "", "", "", "500"],
      ["Green Acre", "A-1", "Blue Dream", "Trim", "3/4/2025", "Fail", "21.4", "640"],
      ["Green Acre", "A-2", "Red Dream", "Trim", "3/14/2025", "Pass", "20", "ND"],
    ];
    for (const file of [rows.join("\n"), workbook({ name: "Old", rows })]) {
      const [first, second] = read(file).samples;
      expect(first).toMatchObject({ problems: [], published: "2025-03-04", fields: { name: "Blue Dream" } });
      expect(rowIn(first.results, "lead")).toMatchObject({
        status: 2,
        report: { text: "640", limit: "500" },
      });
      expect([rowIn(first.results, "thca").status, second.results.status]).toEqual([3, 1]);
    }
  });

  test("a sample that has none says so", () => {
    const file = {
      name: "old.csv",
      bytes: Buffer.from("Client,Sample ID,Type,Issued,Status\nFarm,A-1,Trim,2025-03-07,Pass"),
    };
    const history = readHistory(file, BUILT_IN_CATALOG, {}, 1);
    expect(history.issued(history.samples)[0].remarks).toMatchObject([
      { kind: "left_out", cause: expect.stringContaining("No result") },
    ]);
  });

  test("a profile points at unknown columns", () => {
    const headings = ["Client", "Acc", "Type", "Issued", "Status", "What", "How much"];
    const settings = { headings, units: "ppb", columns: { sample: 2, compound: 6, results: [7] } };
    const { samples } = read(`${headings}\nFarm,A-1,Trim,2025-03-07,Pass,Lead,12`, {
      profiles: [{ settings }],
    });
    expect([samples[0].id, samples[0].problems, rowIn(samples[0].results, "lead").value]).toEqual([
      "A-1",
      [],
      "12",
    ]);
  });
});

describe("a sample is whole", () => {
  test("wherever its rows stand, and however they are saved", () => {
    const clean = historyTable({ id: "A" }, { id: "B" }, { ...lead(900, "Fail"), id: "A" });
    const outcome = (file) =>
      read(file).samples.map(({ id, results, problems }) => ({ id, results, problems }));
    expect(outcome(clean)[0]).toMatchObject({ problems: [], results: { status: 2 } });
    const lines = clean.split("\n");
    for (const saved of [
      `\ufeff${lines.join("\r\n")}\r\n,,,\r\n`,
      Buffer.from(`\ufeff${clean.replaceAll(",", "\t")}`, "utf16le"),
      [
        "Exported on Monday",
        lines[0],
        lines[1],
        lines[2],
        lines[0],
        lines[3],
        "Total,,,,,,,,,943",
        "End",
      ].join("\n"),
    ])
      expect(outcome(saved)).toEqual(outcome(clean));
  });

  test.for<[string, PastRow, string[]]>([
    ["has no id", { id: "" }, ["B", "C"]],
    ["has slipped", { id: "A", client: "Green Acre, LLC", ...lead(900, "Fail") }, ["A"]],
    ["names another client", { id: "A", client: "Blue Hill", ...lead(1, "Pass") }, ["A"]],
    ["repeats a result", { id: "A" }, ["A"]],
  ])("or stays out, where a row %s", ([, row, spoiled]) => {
    const { samples } = read(historyTable({ id: "A" }, { id: "B" }, row, { id: "C" }, { id: "D" }));
    expect(samples.flatMap(({ id, problems }) => (problems.length > 0 ? id : []))).toEqual(spoiled);
  });

  const sheet = (name: string) => ({
    name,
    rows: historyTable({})
      .split("\n")
      .map((line) => line.split(",")),
  });
  test.for<[string | Uint8Array, RegExp]>([
    [historyTable({}).replace("Status", "State"), /lacks "Status"/],
    [historyTable({}, "Sample ID,Client,Type,Status,Date Published"), /other headings/],
    [historyTable(...Array.from({ length: 11 }, (_, at) => ({ id: `A${at}` }))), /more than 10 samples/],
    [workbook(sheet("Potency"), sheet("Metals")), /one sheet/],
    [HEADER, /no samples/],
    ["a,b\n1,2", /No row has headings/],
  ])("or the table is refused: %#", ([file, cause]) => {
    expect(read(file)).toEqual({ samples: [], problems: [expect.stringMatching(cause)] });
  });
});

describe("clients", () => {
  const known = [
    { id: 1, name: "Green Acre", license_number: "C11-1" },
    { id: 2, name: "Blue Hill", license_number: null },
    { id: 3, name: "Twin", license_number: "C11-3" },
    { id: 4, name: "Twin", license_number: "C11-4" },
    { id: 5, name: "Copy", license_number: "C11-4" },
    { id: 6, name: "Unlicensed", license_number: "N/A" },
  ];

  test.for<[string[], (number | string)[]]>([
    [
      ["Blue Hill|c11 1", "GREEN ACRE|", "Twin|C11-3"],
      [1, 1, 3],
    ],
    [["blue hill|C11-9"], [2]],
    [["Blue Hill|C11-9", "Stranger|C11-9"], Array(2).fill("doubt")],
    [["A|12345", "B|12345", "C|12345", "D|12345"], Array(4).fill("doubt")],
    [["Green Acre|GAAA-NKJL-BXYZ", "Green Acre|XXXX-XXXX-XXXX"], Array(2).fill("doubt")],
    [
      ["One|XXXX-XXXX-XXXX", "Two|XXXX-XXXX-XXXX"],
      ["One", "Two"],
    ],
    [["Smith||7", "Smith||8", "A|C11-9|9", "B|C11-9|10"], Array(4).fill("doubt")],
    [
      ["Smith||7", "Smith|", "Green Acre|C11-1|8", "Acre|C11-1|9"],
      ["Smith", "Smith", 1, 1],
    ],
    [
      ["Brand|C11-1", "Brand|"],
      [1, "doubt"],
    ],
    [
      ["Renamed|", "Renamed|C11-9", "Fresh|C11-9"],
      ["Renamed", "Renamed", "Renamed"],
    ],
    [
      ["One|N/A", "Two|n/a", "Three|000"],
      ["One", "Two", "Three"],
    ],
    [["Green Acre|C11-9", "Twin|", "Twin|C11-4", "|", "|C11-8"], Array(5).fill("doubt")],
    [["Fresh|C11-8", "Fresh|C11-9", "Fresh|"], Array(3).fill("doubt")],
    [
      ["Blue Hill|C11-1", "Blue Hill|"],
      [1, "doubt"],
    ],
  ])("%j", ([written, expected]) => {
    const rows = written
      .map((row) => row.split("|"))
      .map(([name, license, number]) => ({ name, license, number }));
    const found = rows.map(clientMatcher(known, rows));
    expect(found.map((match) => ("doubt" in match ? "doubt" : (match.id ?? match.name)))).toEqual(expected);
  });
});

describe("certificates", () => {
  test.for<[string[], string[], (string | null)[]]>([
    [
      ["A-1", "A-10"],
      ["x/coa_a-1 (final).PDF", "A-10.pdf"],
      ["x/coa_a-1 (final).PDF", "A-10.pdf"],
    ],
    [
      ["2503A12", "A1"],
      ["2503A12.0001.pdf", "BA1.pdf"],
      [null, null],
    ],
    [["A-1", "A-1-2"], ["A-1-2.pdf"], [null, "A-1-2.pdf"]],
    [["A-1"], ["A-1.pdf", "A-1-v2.pdf"], ["problem"]],
    [["A-1", "A-2"], ["A-1 A-2.pdf"], ["problem", "problem"]],
    [
      ["A-1|C:\\old\\7", "A-2|7.pdf", "A-3|gone.pdf"],
      ["7.pdf", "A-3.pdf"],
      ["7.pdf", "7.pdf", null],
    ],
    [
      ["A-1|acre/coa.pdf", "B-1|C:\\old\\mill\\coa.pdf", "C-1|https://old/3/C-1.pdf"],
      ["pdfs/hill/coa.pdf", "pdfs/mill/coa.pdf", "pdfs/C-1.pdf"],
      [null, "pdfs/mill/coa.pdf", "pdfs/C-1.pdf"],
    ],
    [["A-1|acre/coa.pdf"], ["hill/coa.pdf"], [null]],
    [["A-1|7.pdf", "B-1|7.pdf"], ["7.pdf"], ["problem", "problem"]],
    [
      ["A-1|b/7.pdf", "A-2|7.pdf"],
      ["a/7.pdf", "b/7.pdf"],
      ["b/7.pdf", "problem"],
    ],
  ])("%j among %j", ([written, paths, expected]) => {
    const samples: any[] = written
      .map((each) => each.split("|"))
      .map(([id, certificate]) => ({ id, certificate }));
    const { of } = matchCertificates(
      samples,
      paths.map((path) => ({ path })),
      ({ id }) => id[0],
    );
    const found = samples
      .map(of)
      .map(({ file, remarks }) => file?.path ?? (remarks[0].kind === "problems" ? "problem" : null));
    expect(found).toEqual(expected);
  });
});
