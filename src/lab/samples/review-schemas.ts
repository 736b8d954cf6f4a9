import { z } from "zod";
import { ASSAY_CATEGORIES, type CategoryName } from "../../rules/catalog/category-names.ts";
import type { Replicate } from "../../rules/results/context.ts";
import type { FrozenFile } from "./snapshot.ts";

export const approvalSchema = z
  .object({
    category: z.enum(ASSAY_CATEGORIES),
    person_id: z.int(),
    name: z.string(),
    date: z.string(),
    meaning: z.string(),
  })
  .meta({ id: "Approval", description: "A person's approval of one assay's results" });

export interface Approval extends z.output<typeof approvalSchema> {
  /** Of the assay's results as they were approved. */
  digest: string;
  /** All of the assays that the results had then. Releases up to 0.17.0 did not note them. */
  seen?: CategoryName[];
  /** The person's own image, as it was stored when they approved. */
  signature: FrozenFile | null;
}

export function approvalView({
  category,
  person_id,
  name,
  date,
  meaning,
}: Approval): z.output<typeof approvalSchema> {
  return { category, person_id, name, date, meaning };
}

export const reissueCauseSchema = z
  .object({
    code: z
      .enum(["qc_fallen", "no_longer_passes", "outdated", "new_rules"])
      .describe("The first two suspend it. A reviewer can let `new_rules` stand"),
    message: z.string(),
  })
  .meta({ id: "ReissueCause" });

export interface ReissueCause extends z.output<typeof reissueCauseSchema> {
  /** The published field replicates that the version was compared with when it was suspended. */
  replicates?: Replicate[];
  /** It suspends nothing, but a version that is still held must not go out with it. */
  keepsHeld?: true;
}
