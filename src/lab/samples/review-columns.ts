import { actorKey } from "../../platform/actor.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Approval, ReissueCause } from "./review-schemas.ts";
import type { SampleRow } from "./tables.ts";

/** Of a sample whose version is new, or that has none. */
export const STANDS = {
  needs_reissue: 0,
  suspended: 0,
  reissue_causes: toJson<ReissueCause[]>([]),
  lifts: toJson([]),
} as const satisfies Partial<SampleRow>;

/** How a new sample starts. */
export const UNREVIEWED = {
  judged_by: null,
  ...STANDS,
  holds: null,
  last_released: null,
  taken_back: null,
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
