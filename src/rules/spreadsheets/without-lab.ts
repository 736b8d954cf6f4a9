import { FACTOR_NAMES } from "../catalog/units.ts";
import type { EvaluationContext } from "../results/evaluate.ts";
import type { Fault } from "../results/fault.ts";

/** For checking a file's results where no lab's rules apply. */
export const NO_LAB: Omit<EvaluationContext, "catalog"> = {
  today: "9999-12-31",
  settings: { assume_default_units: false, total_thc_includes_d8: false },
  regulator: null,
  sample: { units_per_serving: null, servings_per_container: null },
  orderedCategories: [],
  receivedOn: null,
  plantMaterial: false,
  limitSets: [],
};

export const lacksFactor = (fault: Fault): boolean =>
  fault.error_code === "missing_required_field" && FACTOR_NAMES.some((name) => name === fault.error_field);
