import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { unbracketedIn } from "../../../src/rules/qc/brackets.ts";
import { formatOf } from "../../../src/rules/spreadsheets/files/number-formats.ts";
import { readResults } from "../../../src/rules/spreadsheets/read-results.ts";
import { secondsOf } from "../../../src/rules/spreadsheets/runs/injection-times.ts";

function orderOf(...texts: string[]): string[] {
  const files = texts.map((text, at) => ({ name: `${at}.csv`, bytes: new TextEncoder().encode(text) }));
  const options = { controls: true, finalConcentrations: true, units: "ppm" };
  const { sequences, controls, report } = readResults(files, BUILT_IN_CATALOG, options);
  expect(report.problems).toEqual([]);
  const nameOf = (entry) =>
    entry.ids?.[0] ?? controls.find(({ injection }) => injection === entry.injection)?.name;
  return sequences.map((sequence) => sequence.map(nameOf).join(" "));
}

describe("a file gives the order of its run", () => {
  const timed = (...times: string[]) =>
    [
      "Sample,Acq. Date-Time,Lead (ppm)",
      ...["CCV-1", "CCV-2", "A"].map((name, at) => `${name},${times[at]},0.5`),
    ].join("\n");

  test.each([
    ["2026-12-01T09:00:00", "2026-12-01T11:00:00", "2026-12-01T10:00:00"],
    ["12/1/2026 11:50 AM", "12/1/2026 1:05 PM", "12/1/2026 12:10 PM"],
    ["31/01/2026 23:50", "01/02/2026 00:30", "01/02/2026 00:10"],
    ["01.02.26 23:50", "02.02.26 00:30", "02.02.26 00:10"],
    ["01-Dec-26 9:00:00", "01-Dec-26 10:20:00", "01-Dec-26 10:00:00"],
    ["9:00", "10:20", "10:00"],
  ])("by times such as %s", (...times) => {
    expect(orderOf(timed(...times))).toEqual(["CCV-1 A CCV-2"]);
  });

  test.each([
    ["09:00", "11:00", ""],
    ["23:00", "23:30", "00:10"],
    ["2026-12-01", "2026-12-03", "2026-12-02"],
  ])("by its rows, where its times are %j, %j and %j", (...times) => {
    expect(orderOf(timed(...times))).toEqual(["CCV-1 CCV-2 A"]);
  });

  test("across files only by their times, which may stand above a table", () => {
    const report = (name: string, time: string) =>
      `${time && `Injection Date:,2026-12-01 ${time}\n`}Sample,Analyte,Result\n${name},Lead,0.5`;
    expect(orderOf(report("A", "10:00"), report("CCV-2", "11:00"), report("CCV-1", "9:00"))).toEqual([
      "CCV-1 A CCV-2",
    ]);
    expect(orderOf(report("CCV-1", ""), report("A", ""))).toEqual(["CCV-1"]);
  });

  test("though a sample has no row for the first compound", () => {
    const rows = ["CCV-1,Lead", "CCV-2,Lead", "CCV-1,Arsenic", "A,Arsenic", "CCV-2,Arsenic"];
    expect(orderOf(["Sample,Analyte,Result", ...rows.map((row) => `${row},0.5`)].join("\n"))).toEqual([
      "CCV-1 A CCV-2",
    ]);
  });

  test("by a workbook's times too", () => {
    const shown = [46357.375, 46357.5].map((days) => formatOf("m/d/yy h:mm", false)(days) as string);
    expect(shown).toEqual(["2026-12-01 09:00:00", "2026-12-01 12:00:00"]);
    const [first, second] = secondsOf(shown) ?? [];
    expect(second - first).toBe(3 * 3600);
  });
});

test("a CCV brackets only the compounds that it has", () => {
  const ccv = (id: number, ...names: string[]) => ({
    id,
    rerun_of: null,
    outcomes: names.map((name) => ({ name, status: "passed" as const })),
  });
  const run = [{ control_id: 1 }, { sample_id: "a", compounds: ["lead", "arsenic"] }, { control_id: 2 }];
  expect(unbracketedIn([run], [ccv(1, "lead", "arsenic"), ccv(2, "lead")], 10)).toMatchObject([
    { sample_id: "a", compounds: ["arsenic"], fault: "no good CCV after it" },
  ]);
});
