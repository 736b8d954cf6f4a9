import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Unit } from "../../catalog/units.ts";
import type { LimitEntry } from "../../results/limits/limit-set.ts";

/** Where a table's figures were read. */
export interface Source {
  source: string;
  second_hand: boolean;
  /** The date of the copy, or null if it has none. The rule may have changed on any day since. */
  known_to: string | null;
}

/** One assay's limits under one rule. */
export interface Table extends Source {
  category: AssayCategory;
  units: Unit;
  citation: string;
  valid_from?: string;
  valid_until?: string;
  limits: Record<string, Limit>;
}

/** A bare figure fails what is above it. */
export type Limit =
  | string
  | Pick<
      LimitEntry,
      | "limit"
      | "limit_per_container"
      | "decision_rule"
      | "limit_text"
      | "no_limit"
      | "max_loq"
      | "option_limit_greater_than_or_equal"
    >;

/** A state's tables for one kind of product. */
export interface PackRow {
  id: string;
  state: string;
  name: string;
  tables: readonly Table[];
  lacks: readonly string[];
}

export const EXEMPT: Limit = { no_limit: true };
export const ABSENT_IN_1_G: Limit = { limit: "0", limit_text: "Not detected in 1 g" };

/** For a rule that says "less than", so that a result on the limit fails too. */
export function below(limits: Record<string, string>): Table["limits"] {
  return Object.fromEntries(
    Object.entries(limits).map(([name, limit]) => [
      name,
      { limit, option_limit_greater_than_or_equal: true },
    ]),
  );
}

export function each(names: readonly string[], limit: Limit): Table["limits"] {
  return Object.fromEntries(names.map((name) => [name, limit]));
}

export function ruleText(where: string, known_to: string | null): Source {
  return { source: `the rule's text at ${where}`, second_hand: false, known_to };
}
