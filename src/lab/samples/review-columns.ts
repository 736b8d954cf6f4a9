import { z } from "zod";
import { actorKey } from "../../platform/actor.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { ASSAY_CATEGORIES, type CategoryName } from "../../rules/catalog/category-names.ts";
import type { Lift } from "../../rules/checks/lifts.ts";
import type { FrozenFile } from "./snapshot.ts";
import type { SampleRow } from "./tables.ts";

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

export type ReissueCause = z.output<typeof reissueCauseSchema>;

/** Of a sample whose version is new, or that has none. */
export const STANDS = {
  needs_reissue: 0,
  suspended: 0,
  reissue_causes: toJson<ReissueCause[]>([]),
  lifts: toJson<Lift[]>([]),
} as const satisfies Partial<SampleRow>;

/** How a new sample starts. */
export const UNREVIEWED = {
  judged_by: null,
  ...STANDS,
  released_version: null,
  awaits_upgrade: 0,
  approvals: toJson<Approval[]>([]),
  editors: toJson<string[]>([]),
} as const satisfies Partial<SampleRow>;

/** To save with an edit: a person who edits a sample after its results came cannot be its reviewer. */
export function editedBy({ actor }: Change, sample: SampleRow): Partial<SampleRow> {
  const hasResults =
    sample.revision_count > 0 ||
    sample.published_version !== null ||
    fromJson(sample.files).some((file) => file.kind === "coa");
  if (actor.type !== "person" || !hasResults) return {};
  return { editors: toJson([...new Set([...fromJson(sample.editors), actorKey(actor)])]) };
}
