import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { paletteOf } from "../../src/rules/palette.ts";
import { assay, GUMMY, HEMP, metals, resultsOf, snapshotOf } from "../support/certificate-cases.ts";

const compose = (categories: object, snapshot = snapshotOf()) =>
  composeCertificate(snapshot, resultsOf(categories));

/** A table as lines of text, headings first. */
function linesOf(categories: object, at = 0) {
  const table = compose(categories).assays[0]?.tables[at];
  return [
    table?.columns.map(({ heading, units }) => `${heading} ${units}`.trim()).join("|"),
    ...(table?.rows ?? []).map((row) => [row.name, ...row.cells, row.verdict?.label ?? ""].join("|")),
  ];
}

describe("tables", () => {
  test("a column is there only if some row has a figure for it", () => {
    expect(linesOf({ metals: metals("812") })).toEqual([
      "Result ppb|LOD ppb|LOQ ppb|Limit ppb",
      "Arsenic|31|5|15|200|Pass",
      "Cadmium|<LOQ|5|15|200|Pass",
      "Lead|812|5|15|500|Fail",
      "Mercury|ND|2|6|100|Pass",
    ]);
  });

  test.each([
    [{ limit: "5" }, "5"],
    [{ limit: "5", option_limit_greater_than_or_equal: true }, "< 5"],
    [{ limitrangelow: "1", limitrangehigh: "5" }, "1 to 5"],
    [{ limitrangelow: "1" }, "≥ 1"],
    [{ limitrangehigh: "5" }, "≤ 5"],
    [{ limit: "5", limit_text: "per gram" }, "5; per gram"],
  ])("the limit %j prints as %s", (bounds, printed) => {
    const lines = linesOf({ metals: assay("ppb", [{ name: "lead", value: "2", ...bounds }]) });
    expect(lines[1]).toBe(`Lead|2|${printed}|Pass`);
  });

  test("a limit in words takes the room that is left, and stays on one line", () => {
    const limit_text = "Not detected in 25 g";
    const { assays } = compose({
      metals: assay("ppb", [{ name: "lead", finding: "not_detected", limit_text }]),
    });
    expect(assays[0]?.tables[0]?.columns.at(-1)?.width).toBe(limit_text.length);
  });

  test("a submitted total is printed once", () => {
    expect(linesOf(GUMMY).filter((line) => line?.startsWith("Total THC|"))).toHaveLength(1);
  });

  test("an edible has its amounts per portion and its label claims", () => {
    expect(linesOf(GUMMY, 1).slice(0, 2)).toEqual([
      "Result mg/unit|Result mg/serving|Limit mg/serving|Result mg/container|Limit mg/container",
      "Total THC|9.72|9.72|10.00|97.20|100.00|Pass",
    ]);
    expect(linesOf(GUMMY, 2)).toContain("Total THC|9.72|10|-2.80|± 10|Pass");
  });

  test("a figure that finds no room for a column goes under its row", () => {
    const qualifiers = "estimated, since the second replicate was lost";
    const { assays } = compose({
      metals: assay("ppb", [{ name: "lead", value: "2", rsd: "1.5", qualifiers }]),
    });
    expect(assays[0]?.tables[0]?.rows[0]).toMatchObject({
      cells: ["2", "1.5"],
      note: `Qualifiers: ${qualifiers}`,
    });
  });

  test("a compound outside the accreditation is marked and explained", () => {
    expect(linesOf(GUMMY).some((line) => line?.startsWith("CBD †|"))).toBe(true);
    expect(compose(GUMMY).assays[0]?.notes).toContain("† Outside the lab's accreditation.");
  });
});

describe("page one", () => {
  test("a pass declared over a failing row fails the assay and the sample", () => {
    const { verdict, summary, notices, assays } = compose({ metals: metals("812", { status: 1 }) });
    expect([verdict.label, summary[0]?.verdict.label]).toEqual(["Fail", "Fail"]);
    expect(notices[0]?.lines).toEqual(["Heavy Metals failed on Lead."]);
    expect(assays[0]?.tables[0]?.rows[2]?.verdict?.label).toBe("Fail");
  });

  test.each([
    [
      "a failing row under the status completed",
      { ...HEMP, metals: metals("812", { status: 3 }) },
      "failed on Lead",
    ],
    [
      "a total out of range",
      {
        terpenes: assay("%", [{ name: "limonene", value: "1" }], {
          status: 1,
          totalterpenes_outsidelimitrange: true,
        }),
      },
      "failed on a total that the lab marked",
    ],
  ])("%s fails the sample", (_case, categories, words) => {
    const { verdict, notices } = compose(categories);
    expect(verdict.label).toBe("Fail");
    expect(notices[0]?.lines[0]).toContain(words);
  });

  test("the summary shows what is undecided, and what was ordered and has no results", () => {
    const results = resultsOf(
      {
        microbials: assay("cfu/g", [{ name: "coliforms", finding: "detected", limit: "100" }]),
        solvents: assay("ppm", []),
      },
      { ordered: ["pesticides", "solvents"] },
    );
    const snapshot = snapshotOf({ test_types: [{ name: "Pesticides", category: "pesticides" }] });
    const { summary, notices } = composeCertificate(snapshot, results);
    expect(summary.map(({ title, verdict }) => `${title}: ${verdict.label}`)).toEqual([
      "Pesticides: No results",
      "Residual Solvents: No results",
      "Microbials: Undecided",
    ]);
    expect(notices[0]?.lines).toEqual(results.status_reasons);
  });

  test("the day of issue is the lab's", () => {
    expect(compose(HEMP).issued).toBe("2026-03-18");
    const lab = { ...snapshotOf().lab, time_zone: "Pacific/Guam" };
    expect(compose(HEMP, snapshotOf({ lab })).issued).toBe("2026-03-19");
  });

  test("a chart has the quantified compounds, largest first, and no totals", () => {
    expect(compose(GUMMY).charts[0]?.bars.map(({ label, text }) => `${label} ${text}`)).toEqual([
      "Δ9-THC 9.72",
      "CBD 5.08",
      "CBN 0.24",
    ]);
  });
});

test("the decision rule names the assays that subtract their uncertainty", () => {
  const rule = (categories: object) =>
    compose(categories).statements.find(({ label }) => label === "Decision rule");
  expect(rule(HEMP)?.text).toMatch(/^Cannabinoids: .* uncertainty is subtracted/);
  expect(rule(GUMMY)?.text).toMatch(/^Simple acceptance/);
  const compounds = [{ name: "d9_thc", value: "0.31", limit: "0.3" }];
  const without = { cannabinoids: assay("%", compounds, { decision_rule: "subtract_uncertainty" }) };
  expect(rule(without)?.text).toMatch(/^Cannabinoids \(except Δ9-THC\):/);
});

test("what is the lab's own is nowhere in the certificate", () => {
  const info = { qc_blank_id: "PRIVATE", tracker_or_metals_regulatornotes: "PRIVATE", notes: "PRIVATE" };
  const certificate = compose({
    metals: assay("ppb", [{ name: "lead", value: "2", regulatornotes: "PRIVATE" }], info),
  });
  expect(JSON.stringify(certificate)).not.toContain("PRIVATE");
});

test("a signatory called constructor has no image", () => {
  const { assays } = compose({ metals: metals("1", { signatory_name: "constructor" }) });
  expect(assays[0]?.signatory).toEqual({ name: "constructor", title: null, image: null, state: "named" });
});

test("text in any accent color can be read on its tint", () => {
  const luminance = (color: string) => {
    const [r = 0, g = 0, b = 0] = [...Buffer.from(color.slice(1), "hex")].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const readable = fc.property(fc.integer({ min: 0, max: 0xffffff }), (accent) => {
    const { ink, tint } = paletteOf(`#${accent.toString(16).padStart(6, "0")}`);
    expect((luminance(tint) + 0.05) / (luminance(ink) + 0.05)).toBeGreaterThanOrEqual(4.5);
  });
  fc.assert(readable, { seed: 17025, numRuns: 300, examples: [[0xffffff], [0xffff00], [0]] });
});
