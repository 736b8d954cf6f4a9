import { describe, expect, test } from "vitest";
import {
  type Cells,
  CONFIRMED,
  compoundsIn,
  withEdits,
  withRemoval,
} from "../../console/src/results/sheet/cells.ts";
import { clashesOf, combine, isSavedAlready, sidesOf } from "../../console/src/results/sheet/combine.ts";
import { pasteBlock } from "../../console/src/results/sheet/paste-block.ts";
import { patchOf } from "../../console/src/results/sheet/patch.ts";
import { readBlock, splitClipboard } from "../../console/src/results/sheet/read-block.ts";
import { savedCells } from "../../console/src/results/sheet/saved-cells.ts";
import { type Setting, type Sheet, sheetOf } from "../../console/src/results/sheet/sheet.ts";
import { reportUnitEdits } from "../../console/src/results/sheet/units.ts";
import { gaugeOf } from "../../console/src/review/gauge.ts";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { BUILT_IN_CATALOG as catalog } from "../../src/rules/catalog/catalog.ts";
import { matchName } from "../../src/rules/spreadsheets/compounds/match-name.ts";
import { formatWith } from "../support/results.ts";

const NONE: Cells = new Map();
const SETTING: Setting = {
  catalog,
  panel: [],
  formats: [],
  ordered: ["metals"],
  counts: { units_per_serving: null, servings_per_container: null },
  reruns: new Map(),
};

const saved = (compounds: object[], info = {}) => {
  const metals = { info_fields: { input_units: "ppb", report_units: "ppb", ...info }, compounds };
  return savedCells(JSON.stringify({ categories: { metals } }), catalog);
};
const typed = (edits: Record<string, string | boolean>): Cells =>
  new Map(Object.entries(edits).map(([place, text]) => [`metals|${place}`, text]));
const sheet = (edits: Cells, over = NONE, setting: Partial<Setting> = {}) =>
  sheetOf(over, edits, { ...SETTING, ...setting });
const metals = (of: Sheet) => patchOf(of).patch.test_results.categories.metals;

test("a new assay starts from its report format, which alone is nothing to save", () => {
  const formats = [formatWith({ metals: { report_units: "ppm", secondary_report_units: "ppb", digits: 4 } })];
  expect(metals(sheet(typed({ "lead|value": "12" }), NONE, { formats }))?.info_fields).toEqual({
    input_units: "ppb",
    report_units: "ppm",
    secondary_report_units: "ppb",
    digits: "4",
  });
  expect(metals(sheet(typed({ "|digits": "2" }), NONE, { formats }))).toBeUndefined();
});

describe("a save over saved results", () => {
  const row = { name: "lead", value: "90", lod: "1", loq: "3", qualifiers: "J", limit: "500" };
  const before = saved([row, { name: "arsenic", finding: "not_detected" }], {
    extra_dilution: 2,
    status: 1,
    method: "M",
  });
  const kept = { lod: "1", loq: "3", qualifiers: "J", extra_dilution: "2" };
  const rerun = { reruns: new Map([["metals|lead|value", { from: "A", to: "B" }]]) };

  test("sends nothing that was not touched", () => {
    const cells = savedCells(JSON.stringify(fullPanel()), catalog, true);
    expect(patchOf(sheet(typed({ "|input_units": "%", "|extra_dilution": "5" }), cells)).patch).toMatchObject(
      {
        remove: [],
        test_results: { skip_coa: true, categories: { metals: { compounds: [] } } },
      },
    );
    expect(patchOf(sheet(NONE, cells)).patch.test_results.categories).toEqual({});
  });

  test.each([
    ["a limit", { "lead|limit": "400", "lead|loq": "" }, {}, { limit: "400", loq: null }],
    ["a dilution", { "lead|extra_dilution": "", "|extra_dilution": "5" }, {}, { extra_dilution: null }],
    ["a typo", { "lead|value": "9" }, {}, { value: "9", ...kept }],
    ["a rerun", { "lead|value": "9", "lead|lod": "2" }, rerun, { value: "9", lod: "2" }],
    ["a rerun that is typed the same", { "lead|value": "90" }, rerun, { value: "90" }],
    ["a confirmation", { "lead|value": CONFIRMED }, rerun, { value: "90", ...kept }],
  ])("%s", (_, edits, setting, sent) => {
    expect(metals(sheet(typed(edits), before, setting))).toEqual({
      info_fields: { input_units: "ppb" },
      compounds: [{ name: "lead", ...sent }],
    });
  });

  test("the assay's dilution takes the place of a typed row's old one", () => {
    const { extra_dilution: _old, ...range } = kept;
    expect(
      metals(sheet(typed({ "lead|value": "9", "|extra_dilution": "5", "|method": "" }), before)),
    ).toEqual({
      info_fields: { input_units: "ppb", extra_dilution: "5", method: null },
      compounds: [{ name: "lead", value: "9", ...range }],
    });
  });

  test("removes rows and assays by name, and a total's own figure without its limit", () => {
    const removed = (edits: Cells, over = before) => patchOf(sheet(edits, over)).patch.remove;
    expect(removed(withRemoval(typed({ "arsenic|value": "NT" }), "metals", "lead"))).toEqual([
      "metals.lead",
      "metals.arsenic",
    ]);
    expect(removed(withRemoval(NONE, "metals"))).toEqual(["metals"]);
    expect(removed(withRemoval(NONE, "metals", "lead"), saved([row]))).toContain("metals");
    const total = saved([{ name: "lead", value: "1", limit: "5" }]);
    expect(patchOf(sheet(typed({ "lead|value": "" }), total)).patch).toMatchObject({
      remove: ["metals.lead"],
      test_results: { categories: { metals: { compounds: [{ name: "lead", limit: "5" }] } } },
    });
  });

  test("another unit converts what is saved, and names the unit of what it cannot", () => {
    const { cells } = sheet(typed({ "arsenic|value": "7", "|input_units": "ppm" }), before);
    expect(
      ["lead|value", "lead|limit", "lead|extra_dilution", "arsenic|value"].map((at) =>
        cells.get(`metals|${at}`),
      ),
    ).toEqual(["0.09", "0.5", 2, "7"]);
    expect(sheet(typed({ "|input_units": "mg/unit" }), before).cells.get("metals|lead|value")).toBe("90 ppb");
  });

  test("a ratio is shown rounded, and never sent so", () => {
    const ratio = saved([{ name: "lead", value: "93/70" }]);
    expect(sheet(NONE, ratio).cells.get("metals|lead|value")).toBe("1.328571429");
    expect(metals(sheet(typed({ "lead|limit": "2" }), ratio))?.compounds).toEqual([
      { name: "lead", limit: "2" },
    ]);
    const confirmed = sheet(typed({ "lead|value": CONFIRMED }), ratio, rerun);
    expect(patchOf(confirmed).complaints.get("metals|lead|value")).toContain("is rounded");
    expect(metals(confirmed)?.compounds).toEqual([{ name: "lead", value: "93/70" }]);
  });
});

describe("rows and units", () => {
  const panel = ["arsenic", "cadmium", "lead", "mercury"].map((name) => ({
    category: "metals",
    name,
    units: "ppm",
  }));

  test("an ordered test starts from its limit set, and is not sent while it is blank", () => {
    const nickel = { panel: [{ category: "metals", name: "nickel", units: "ppm" }] };
    expect(compoundsIn(sheet(NONE, NONE, nickel).cells, "metals")).toEqual(["nickel"]);
    expect(metals(sheet(typed({ "|report_units": "%" }), NONE, nickel))).toBeUndefined();
    expect(metals(sheet(typed({ "nickel|value": "1" }), NONE, nickel))?.info_fields).toEqual({
      input_units: "ppm",
      report_units: "ppm",
      digits: "3",
    });
  });

  test("rows keep their places, in whatever order they were saved", () => {
    const cells = saved(["zinc", "mercury", "cadmium"].map((name) => ({ name, value: "1" })));
    expect(compoundsIn(sheet(NONE, cells, { panel }).cells, "metals")).toEqual([
      "arsenic",
      "cadmium",
      "lead",
      "mercury",
      "zinc",
    ]);
  });

  test("digits follow the reported unit as in an import, unless the lab chose its own", () => {
    const digitsOf = ({ cells }: Sheet, unit: string) =>
      withEdits(cells, reportUnitEdits(cells, "metals", unit)).get("metals||digits");
    expect(digitsOf(sheet(NONE, NONE, { panel }), "ppb")).toBe("");
    expect(digitsOf(sheet(NONE), "ppm")).toBe("3");
    expect(digitsOf(sheet(typed({ "|digits": "1" })), "ppm")).toBe("1");
  });

  test("a label claim in mg is taken only where the results are reported in mg", () => {
    const claim = { "lead|value": "1", "lead|label_claim": "10 mg" };
    expect(patchOf(sheet(typed(claim))).complaints.get("metals|lead|label_claim")).toContain(
      "is read in ppb",
    );
    expect(metals(sheet(typed({ ...claim, "|report_units": "mg/serving" })))?.compounds).toEqual([
      { name: "lead", value: "1", label_claim: "10" },
    ]);
  });
});

describe("a typed result", () => {
  test.each([
    [{ value: "0.050" }, { value: "0.050" }],
    [{ value: "n.d." }, { finding: "not_detected" }],
    [{ value: "< loq" }, { finding: "below_loq" }],
    [{ value: "TNTC" }, { finding: "too_numerous" }],
    [{ value: "<0.05" }, { finding: "below_loq", loq: "0.05" }],
    [
      { value: "<1", lod: "1", loq: "3" },
      { finding: "not_detected", lod: "1", loq: "3" },
    ],
    [{ value: ">500" }, { finding: "above_uloq", max: "500" }],
    [
      { value: "1,5", loq: "0,25", limit: "N/A" },
      { value: "1.5", loq: "0.25" },
    ],
    [{ value: "12 µg/kg" }, { value: "12" }],
    [{ value: "NT", loq: "1" }, undefined],
  ])("%j is sent as %j", (keys, sent) => {
    const cells = sheet(
      typed(Object.fromEntries(Object.entries(keys).map(([key, text]) => [`lead|${key}`, text]))),
    );
    expect(metals(cells)?.compounds?.[0]).toEqual(sent && { name: "lead", ...sent });
    expect(patchOf(cells).complaints.size).toBe(0);
  });

  test.each([
    ["1,234", "could be 1234 or 1.234. Remove any thousands separator"],
    ["12 ppm", "This column is in ppb"],
    ["12 ng/kg", "This column is in ppb"],
    ["<2", "does not match the row's LOQ"],
    ["-", "could mean not detected or not tested"],
  ])("%s is left for the server to refuse", (value, why) => {
    const cells = sheet(typed({ "lead|value": value, "lead|loq": "5" }));
    expect(metals(cells)?.compounds).toEqual([{ name: "lead", value, loq: "5" }]);
    expect(patchOf(cells).complaints.get("metals|lead|value")).toContain(why);
  });
});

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

describe("combining with a colleague's revision", () => {
  const [lead, arsenic] = [
    { name: "lead", value: "1.50", limit: "500" },
    { name: "arsenic", value: "2" },
  ];
  const base = saved([lead, arsenic]);

  /** The clashes, and what is saved if the analyst wins them all, or the colleague. */
  function outcome(edits: Cells, theirs: Cells, started = base) {
    const sides = sidesOf(sheet(edits, started), started, theirs, SETTING);
    const clashes = clashesOf(sides);
    const [mine, yielded] = [[], clashes].map((yields) => sheet(combine(sides, new Set(yields)), theirs));
    return { sides, clashes, mine, yielded };
  }

  test("figures in two units are both kept, and a conversion is no change", () => {
    const inPpm = [
      { name: "lead", value: "0.0015", limit: "0.5" },
      { name: "arsenic", value: "0.003" },
    ];
    const { sides, clashes, mine } = outcome(
      typed({ "cadmium|value": "300" }),
      saved(inPpm, { input_units: "ppm" }),
    );
    expect([clashes, sides.theirChanges]).toEqual([[], ["metals|arsenic|value"]]);
    expect(metals(mine)).toEqual({
      info_fields: { input_units: "ppb" },
      compounds: [{ name: "cadmium", value: "300" }],
    });
  });

  test("my rows stay in their order, and my blanks wipe out nothing", () => {
    const theirs = saved([{ name: "zinc", value: "4" }, lead]);
    const { mine } = outcome(typed({ "mercury|value": "3", "lead|value": "" }), theirs, NONE);
    expect(compoundsIn(mine.cells, "metals")).toEqual(["arsenic", "cadmium", "lead", "mercury", "zinc"]);
    expect(mine.changes).toEqual(["metals|mercury|value"]);
  });

  test("a row that one removed and the other changed is kept whole, with its limit", () => {
    const removing = outcome(
      withRemoval(NONE, "metals", "lead"),
      saved([{ ...lead, value: "900" }, arsenic]),
    );
    expect([patchOf(removing.mine).patch.remove, removing.yielded.changes]).toEqual([["metals.lead"], []]);
    const changing = outcome(typed({ "lead|value": "900" }), saved([arsenic]));
    expect([metals(changing.mine)?.compounds, changing.yielded.changes]).toEqual([
      [{ ...lead, value: "900" }],
      [],
    ]);
  });

  test("wet and dry figures are not mixed unasked", () => {
    const dry = saved([lead, arsenic], { reported_as_wet: false });
    expect(outcome(typed({ "cadmium|value": "3" }), dry).clashes).toEqual(["metals||reported_as_wet"]);
  });

  test("nothing is left to combine once the same has been saved", () => {
    const isSaved = (value: string) =>
      isSavedAlready(outcome(typed({ "lead|value": value }), saved([{ ...lead, value: "7" }])).sides);
    expect([isSaved("7.0"), isSaved("8")]).toEqual([true, false]);
  });
});

test.each([
  [
    { value: "0.25", text: "0.25", limit: "0.5" },
    { from: 0, to: 70, value: 35 },
  ],
  [
    { value: "9", text: "9", limit: "0.5" },
    { from: 0, to: 70, value: 100 },
  ],
  [
    { value: "1", text: "1", limit: "0" },
    { from: 0, to: 0, value: 100 },
  ],
  [
    { value: "0.00", text: "ND", limit: "1" },
    { from: 0, to: 70, value: null },
  ],
  [
    { value: "1", text: "1", limitrangelow: "2", limitrangehigh: "4" },
    { from: 35, to: 70, value: 17.5 },
  ],
  [{ value: "1", text: "1" }, null],
])("%j is drawn at %j", (report, gauge) => {
  expect(gaugeOf(report)).toEqual(gauge);
});
