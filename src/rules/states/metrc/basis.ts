import { BOUND_KEYS } from "../../results/compound-keys.ts";
import { isPortion } from "../../results/convert.ts";
import { decimal, divide, type Fraction, multiply, ONE } from "../../results/fraction.ts";
import type { CompoundResult, Results } from "../../results/lab-data.ts";
import { toEcho } from "../../results/rounding.ts";
import { MOISTURE_COMPOUNDS } from "../../results/totals/moisture.ts";
import { dryingRatio, isDry } from "../../results/totals/totals.ts";
import { printsAsNumber } from "../../results/words.ts";
import type { ExactAssay } from "./exact-result.ts";
import { type MappedTest, PASS_FAIL } from "./mapping.ts";

const OTHER_BOUNDS = ["loq", "max", "limit_per_serving", "limit_per_container"] as const;

/**
 * A result with its bounds, on the basis that its name takes. That is the report format's unless the mapping says
 * otherwise, and none for a portion. Null if it takes a moisture that the sample lacks.
 */
export function onBasis(
  { category, units, basis }: MappedTest,
  row: CompoundResult,
  assay: ExactAssay,
  results: Results,
): { row: CompoundResult; assay: ExactAssay } | null {
  const { info_fields = {}, dry_basis } = results.categories[category] ?? {};
  const isStoredDry = isDry(info_fields) || row.name.endsWith("_dry");
  const isJudgedDry = isStoredDry || dry_basis !== undefined;
  const isByWeight = units !== null && units !== PASS_FAIL && !isPortion(units);
  const isFiledDry = isByWeight ? (basis ? basis === "dry" : isJudgedDry) : isStoredDry;
  const drying = dryingRatio(
    dry_basis?.moisture_percent ?? info_fields.moisture_percent ?? moistureIn(results),
  );
  if (!drying) return isFiledDry === isStoredDry ? { row, assay } : null;

  const from = (wasDry: boolean) => (wasDry === isFiledDry ? ONE : wasDry ? divide(ONE, drying) : drying);
  const times = (keys: readonly (typeof BOUND_KEYS | typeof OTHER_BOUNDS)[number][], ratio: Fraction) =>
    keys.flatMap((key) =>
      row[key] && ratio !== ONE ? [[key, toEcho(multiply(decimal(row[key]), ratio))]] : [],
    );
  const bounds = [...times(BOUND_KEYS, from(isJudgedDry)), ...times(OTHER_BOUNDS, from(isStoredDry))];
  const stored = assay.unrounded(row);
  return {
    row: { ...row, ...Object.fromEntries(bounds) },
    assay: { ...assay, unrounded: () => stored && multiply(stored, from(isStoredDry)) },
  };
}

function moistureIn({ categories: { moisture } }: Results): string | undefined {
  const rows = MOISTURE_COMPOUNDS.flatMap(
    (name) => moisture?.compounds.filter((row) => row.name === name) ?? [],
  );
  return rows.find(({ value, report }) => printsAsNumber(report) && Number(value) < 100)?.value;
}
