import fc from "fast-check";
import { expect, test } from "vitest";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { MASS_UNITS, type Unit } from "../../../src/rules/catalog/units.ts";
import { COMPOUND_KEYS } from "../../../src/rules/results/compound-keys.ts";
import { convert } from "../../../src/rules/results/convert.ts";
import { evaluate } from "../../../src/rules/results/evaluate.ts";
import { withFractions } from "../../../src/rules/results/figures/payload.ts";
import { compare, decimal } from "../../../src/rules/results/fraction.ts";
import { resultsSchema } from "../../../src/rules/results/lab-data.ts";
import { parsePayload } from "../../../src/rules/results/reading/parse-payload.ts";
import { toDecimal } from "../../../src/rules/results/rounding.ts";
import { FINDINGS } from "../../../src/rules/results/statuses.ts";
import { accepted, assay, contextWith, mergeInto } from "../../support/results.ts";

const runs = { seed: 20260615, numRuns: 300 };
const unit = fc.constantFrom(...MASS_UNITS);
const factor = fc.integer({ min: 1, max: 999 }).map((n) => `${n}e-2`);
const factors = fc.record({
  ml_weight: factor,
  unit_weight: factor,
  units_per_serving: factor,
  servings_per_container: factor,
});
const exact = (texts: object) =>
  Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, decimal(text)]));

// Few distinct figures, so that results often sit right on a limit.
const figure = fc.oneof(
  fc.nat(8).map(String),
  fc.nat(8000).map((n) => `${n}e-3`),
);
const bounds = fc.record(
  { lod: figure, loq: figure, limit: figure, uncertainty: figure, limitrangelow: figure },
  { requiredKeys: [] },
);
const result = fc.oneof(
  { arbitrary: fc.record({ value: figure }), weight: 3 },
  fc.record({ finding: fc.constantFrom(...FINDINGS) }),
);
const compound = fc.tuple(result, bounds).map(([own, keys]) => ({ ...own, ...keys }));
const total = fc.record({ limit: figure });
const panel = fc.record(
  { d9_thc: compound, thca: compound, cbd: compound, cbga: compound, total_thc: total, total_thc_dry: total },
  { requiredKeys: ["d9_thc"] },
);

/** A panel in mg/g, written in another unit. Every factor multiplies, so the decimals end. */
function written(compounds: object, units: Unit, weights: object, info: object = {}) {
  const rewrite = ([key, text]: [string, any]) => {
    const converted = key === "finding" ? null : convert(decimal(text), "mg/g", units, exact(weights));
    return [key, converted ? toDecimal(converted, 3) : text];
  };
  const rows = Object.entries(compounds).map(([name, keys]) => [
    name,
    Object.fromEntries(Object.entries(keys).map(rewrite)),
  ]);
  return {
    cannabinoids: assay(units, Object.fromEntries(rows), { ...weights, moisture_percent: 11, ...info }),
  };
}

function byName({ status, categories }: any, pick: (row: any) => unknown) {
  const { compounds, totals } = categories.cannabinoids;
  return [status, Object.fromEntries([...compounds, ...totals].map((row) => [row.name, pick(row)]))];
}

test("converting there and back is exact", () => {
  const property = fc.property(figure, unit, unit, factors, (text, from, to, weights) => {
    const there = convert(decimal(text), from, to, exact(weights));
    const back = there && convert(there, to, from, exact(weights));
    expect(back && compare(back, decimal(text))).toBe(0);
  });
  fc.assert(property, runs);
});

test("no change of input or report units alters a verdict", () => {
  const rule = fc.constantFrom("simple", "subtract_uncertainty");
  const property = fc.property(
    panel,
    unit,
    unit,
    factors,
    rule,
    (compounds, input, report_units, weights, decision_rule) => {
      const verdicts = (units: Unit, info: object) =>
        byName(accepted(written(compounds, units, weights, { decision_rule, ...info })), (row) => row.status);
      expect(verdicts(input, { report_units })).toEqual(verdicts("mg/g", {}));
    },
  );
  fc.assert(property, runs);
});

test("the printed result, held against the printed limit, gives the printed verdict", () => {
  const digits = fc.record({
    digits: fc.integer({ min: 1, max: 3 }),
    digits_method: fc.constantFrom("round", "significant"),
  });
  const near = fc.integer({ min: 4990, max: 5010 }).map((n) => `${n}e-3`);
  const property = fc.property(
    near,
    near,
    unit,
    factors,
    digits,
    (value, limit, report_units, weights, style) => {
      const info = { ...weights, ...style, report_units };
      const { status, report } = accepted({
        cannabinoids: assay("mg/unit", { cbd: { value, limit } }, info),
      }).row("cbd");
      expect(compare(decimal(report.text), decimal(report.limit)) > 0 ? 2 : 1).toBe(status);
      expect(report.text + report.limit).not.toMatch(/e/i);
    },
  );
  fc.assert(property, runs);
});

test("a total that passes with parts missing would pass whatever they were", () => {
  const member = fc.tuple(
    fc.nat(9),
    fc.constantFrom("value", "not_detected", "below_loq", "detected", "untested"),
  );
  let passes = 0;
  const property = fc.property(fc.tuple(member, member, member, member), fc.nat(40), (members, limit) => {
    const rows = members.flatMap(([truth, how], index) => {
      const bound = { not_detected: "lod", below_loq: "loq" }[how as string];
      const keys =
        how === "value" ? { value: `${truth}` } : { finding: how, ...(bound && { [bound]: `${truth}.5` }) };
      return how === "untested" ? [] : [[["b1", "b2", "g1", "g2"][index], keys]];
    });
    const compounds = { ...Object.fromEntries(rows), total_aflatoxins: { limit: `${limit}.1` } };
    const { status } = accepted({ mycotoxins: assay("ppb", compounds) }).row("total_aflatoxins");
    const truth = members.reduce((sum, [value]) => sum + value, 0);
    if (status === 1) passes++;
    if (status !== 3) expect(status).toBe(truth > limit ? 2 : 1);
  });
  fc.assert(property, runs);
  expect(passes).toBeGreaterThan(10);
});

test("merging disjoint parts, in any order and any units, equals submitting the whole", () => {
  const parts = panel.chain((compounds) => {
    const rows = Object.entries(compounds);
    return fc.shuffledSubarray(rows, { minLength: rows.length });
  });
  const units = fc.array(unit, { minLength: 6, maxLength: 6 });
  const property = fc.property(parts, units, factors, (rows, inputs, weights) => {
    const info = { report_units: "%" };
    let [stored, payload]: any[] = [null, null];
    for (const [index, row] of rows.entries()) {
      const categories = written(Object.fromEntries([row]), inputs[index] ?? "%", weights, info);
      const merge = mergeInto(stored, { categories });
      expect(merge).toMatchObject({ ok: true, replaced: [] });
      if (merge.ok) [stored, payload] = [merge.set, withFractions(JSON.parse(merge.text), contextWith())];
    }
    const shown = (categories: object) => byName(accepted(categories), (row) => [row.status, row.report]);
    expect(shown(payload.categories)).toEqual(
      shown(written(Object.fromEntries(rows), "mg/g", weights, info)),
    );
  });
  fc.assert(property, { ...runs, numRuns: 150 });
});

test("no payload makes the engine throw, and what it accepts fits the schema", () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("0", "1", "99.99", "1e-30", "1e30", null, 0, 1),
    unit,
  );
  const some = (keys: Iterable<string>) => fc.dictionary(fc.constantFrom(...keys), odd, { maxKeys: 1 });
  const fields = [...CATEGORIES.cannabinoids.fields.keys()].filter(
    (key) => !/^(tracker|qc|notes)_/.test(key),
  );
  const payload = fc.oneof(
    fc.jsonValue(),
    fc
      .dictionary(fc.constantFrom("cannabinoids", "general"), fc.jsonValue())
      .map((categories) => ({ categories })),
    {
      weight: 8,
      arbitrary: fc
        .tuple(panel, unit, factors, some(fields), some(["name", ...COMPOUND_KEYS.keys()]))
        .map(([compounds, units, weights, info, keys]) => {
          const categories = written(compounds, units, weights, info);
          Object.assign(categories.cannabinoids.compounds.at(-1) ?? {}, keys);
          return { categories };
        }),
    },
  );
  let earlier = null;
  const outcomes = new Set();
  const property = fc.property(payload, (candidate) => {
    const parsed = parsePayload(JSON.stringify(candidate));
    if (!parsed.ok) return;
    const merge = mergeInto(earlier, parsed.payload);
    earlier = merge.set ?? earlier;
    for (const evaluation of [evaluate(parsed.payload, contextWith()), merge]) {
      outcomes.add(evaluation.ok);
      if (!evaluation.ok) continue;
      expect(resultsSchema.parse(evaluation.results)).toEqual(evaluation.results);
    }
  });
  fc.assert(property, { ...runs, numRuns: 1000 });
  expect(outcomes.size).toBe(2);
});
