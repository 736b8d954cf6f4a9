import { fromJson } from "../../platform/database/json.ts";
import { TEST_TYPES } from "../../rules/catalog/test-types.ts";
import type { Details } from "../../rules/checks/facts.ts";
import { claimText } from "../../rules/samples/fields.ts";
import { isPlantMaterial } from "../../rules/samples/taxonomy-names.ts";
import { dateReceived } from "./details/dates.ts";
import type { SampleRow, VerdictInputs } from "./tables.ts";

/** Goes up with each release that would give the same figures another verdict. */
export const JUDGING_EDITION = 2;

/**
 * Everything about a sample that judging may read. `saveSample` compares this before and after each change,
 * so a change to anything added here causes the draft to be judged again.
 */
export function verdictInputs(sample: SampleRow): VerdictInputs {
  const fields = fromJson(sample.fields);
  const {
    units_per_serving = null,
    servings_per_container = null,
    unit_weight,
    ml_weight,
    label_claims,
  } = fields;
  const ordered = fromJson(sample.test_type_ids);
  const batches = fromJson(sample.batches);
  return {
    sample: {
      units_per_serving,
      servings_per_container,
      ...(unit_weight && { unit_weight }),
      ...(ml_weight && { ml_weight }),
    },
    ...(label_claims?.[0] && { labelClaims: label_claims }),
    orderedCategories: TEST_TYPES.filter(({ id }) => ordered.includes(id)).map(({ category }) => category),
    receivedOn: dateReceived(sample),
    plantMaterial: isPlantMaterial(fields.type_id),
    packages: fromJson(sample.test_packages),
    ...(batches.length > 0 && { batches }),
    ...(sample.replicates && { replicates: fromJson(sample.replicates) }),
  };
}

/** Those of the inputs that someone can edit, in words. */
export function detailsOf({
  packages,
  sample,
  labelClaims,
  receivedOn,
  plantMaterial,
  replicates,
}: VerdictInputs): Details {
  return {
    "test packages":
      packages
        .map(({ name, id }) => `${name} (${id})`)
        .sort()
        .join(", ") || null,
    "units per serving": sample.units_per_serving,
    "servings per container": sample.servings_per_container,
    "unit weight": sample.unit_weight ?? null,
    density: sample.ml_weight ?? null,
    "label claims":
      labelClaims
        ?.map((claim) => `${claim.name} ${claimText(claim)}`)
        .sort()
        .join(", ") || null,
    "day of receipt": receivedOn,
    type: plantMaterial ? "plant material" : "a product",
    "number of field replicates": replicates ? String(replicates.length) : null,
  };
}
