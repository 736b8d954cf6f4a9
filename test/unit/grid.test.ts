import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  type Cells,
  CONFIRMED,
  compoundsIn,
  textAt,
  withEdits,
  withRemoval,
} from "../../console/src/results/sheet/cells.ts";
import { clashesOf, combine, isSavedAlready, sidesOf } from "../../console/src/results/sheet/combine.ts";
import { patchOf } from "../../console/src/results/sheet/patch.ts";
import { savedCells } from "../../console/src/results/sheet/saved-cells.ts";
import type { Sheet } from "../../console/src/results/sheet/sheet.ts";
import { reportUnitEdits } from "../../console/src/results/sheet/units.ts";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { BUILT_IN_CATALOG as catalog } from "../../src/rules/catalog/catalog.ts";
import { metals, NONE, SETTING, sheet, typed } from "../support/grid.ts";
import { formatWith } from "../support/results.ts";

const saved = (compounds: object[], info = {}) => {
  const metals = { info_fields: { input_units: "ppb", report_units: "ppb", ...info }, compounds };
  return savedCells(JSON.stringify({ categories: { metals } }), catalog);
};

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

test("a saved revision keeps every digit of a bare number, and finds a synonym's row", () => {
  const text =
    '{"categories":{"water_activity":{"info_fields":{"qc_blank_id":12345678901234567890},"compounds":[{"name":"aw","value":"0.5"}]}}}';
  const cells = savedCells(text, catalog);
  expect(textAt(cells, "water_activity||qc_blank_id")).toBe("12345678901234567890");
  expect(textAt(cells, "water_activity|water_activity|value")).toBe("0.5");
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

  test("a change is dropped only where it clashes and was yielded", () => {
    const places = ["lead|value", "lead|limit", "arsenic|value", "nickel|value", "|method"];
    const addresses = places.map((place) => `metals|${place}`);
    const [changed, removed] = [fc.constantFrom("1", "7"), fc.constantFrom("lead", "arsenic", "none")];
    const myEdits = fc
      .tuple(fc.dictionary(fc.constantFrom(...places), fc.constantFrom("", "1", "7")), removed)
      .map(([edits, name]) => (name === "none" ? typed(edits) : withRemoval(typed(edits), "metals", name)));
    const some = (key: string) => fc.dictionary(fc.constant(key), changed, { maxKeys: 1 });
    const theirResults = fc
      .tuple(some("value"), some("limit"), some("value"), some("value"), some("method"), removed)
      .map(([value, limit, ofArsenic, ofNickel, info, gone]) => {
        const rows = [
          { ...lead, ...value, ...limit },
          { ...arsenic, ...ofArsenic },
        ];
        if (ofNickel.value) rows.push({ name: "nickel", value: ofNickel.value });
        return saved(
          rows.filter(({ name }) => name !== gone),
          info,
        );
      });
    const property = fc.property(myEdits, theirResults, (edits, theirs) => {
      const { sides, mine, yielded } = outcome(edits, theirs);
      for (const [winner, combined] of [
        [sides.mine.cells, mine.cells],
        [theirs, yielded.cells],
      ]) {
        const changes = addresses.filter((address) => textAt(winner, address) !== textAt(base, address));
        expect(changes.filter((address) => textAt(combined, address) !== textAt(winner, address))).toEqual(
          [],
        );
      }
    });
    fc.assert(property, { seed: 8, numRuns: 300 });
  });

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
