import { CATEGORIES } from "../catalog/categories.ts";
import { assaysIn, rowsIn } from "../results/assays.ts";
import { compare, parseDecimal } from "../results/fraction.ts";
import { listed } from "../results/remarks.ts";
import { exactPlaces, round } from "../results/rounding.ts";
import { MOISTURE_COMPOUNDS } from "../results/totals/moisture.ts";
import type { CheckFacts, Problem } from "./facts.ts";

const COUNTS = [
  ["units_per_serving", "units per serving"],
  ["servings_per_container", "servings per container"],
] as const;

const RANGE = [
  ["lod", "loq", "an LOD above its LOQ"],
  ["loq", "max", "an LOQ above its upper limit of quantitation"],
] as const;

export function moistureDisagrees({ results }: CheckFacts): Problem[] {
  const stated = results?.categories.cannabinoids?.info_fields.moisture_percent;
  const rows = results?.categories.moisture?.compounds ?? [];
  const [measured] = MOISTURE_COMPOUNDS.flatMap((name) => rows.find((row) => row.name === name)?.value ?? []);
  if (stated === undefined || measured === undefined || agree(String(stated), measured)) return [];
  const message = `Cannabinoids gives the moisture as ${stated} %, but the moisture assay found ${measured} %.`;
  return [{ category: "cannabinoids", message }];
}

/** Whether one figure could be the other, rounded: 12.04 agrees with 12.0, and 12.4 does not. */
function agree(first: string, second: string): boolean {
  const [a, b] = [parseDecimal(first), parseDecimal(second)];
  if (!a || !b) return true;
  // JSON drops the zero of a bare 12.0, so a whole number counts as having one decimal place.
  const places = Math.min(exactPlaces(a, 1) ?? 1, exactPlaces(b, 1) ?? 1);
  return compare(round(a, places), round(b, places)) === 0;
}

export function countsDisagree({ results, fields }: CheckFacts): Problem[] {
  return assaysIn(results).flatMap(([category, { info_fields }]) =>
    COUNTS.flatMap(([key, words]) => {
      const [used, own] = [info_fields[key], fields[key]];
      if (order(used, own) === 0) return [];
      return {
        category,
        message: `${CATEGORIES[category].title} uses ${used} ${words}, but the sample has ${own}.`,
      };
    }),
  );
}

export function rangeInverted({ results }: CheckFacts): Problem[] {
  return assaysIn(results).flatMap(([category, assay]) =>
    RANGE.flatMap(([low, high, words]) => {
      const inverted = rowsIn(assay).filter((row) => order(row[low], row[high]) > 0);
      const names = [...new Set(inverted.map((row) => row.display_name))];
      if (names.length === 0) return [];
      return { category, message: `${listed(names)} ${names.length > 1 ? "each have" : "has"} ${words}.` };
    }),
  );
}

/** Compares two figures as they were written. 0 where either is absent. */
function order(first: unknown, second: unknown): number {
  if (first === undefined || second === undefined) return 0;
  const [a, b] = [parseDecimal(String(first)), parseDecimal(String(second))];
  return a && b ? compare(a, b) : 0;
}
