import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { ETAG } from "../../../platform/http/envelope.ts";
import { etagField, etagFrom } from "../../../platform/http/if-match.ts";
import { savingWarnings, warnOfUsedName } from "../../../platform/records/used-name.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { ASSAY_CATEGORIES } from "../../../rules/catalog/category-names.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { dayIn } from "../../../rules/dates.ts";
import { checkLimits } from "../../../rules/results/limits/check-limits.ts";
import { endedEntries } from "../../../rules/results/limits/dated-limits.ts";
import { type LimitEntry, limitEntrySchema } from "../../../rules/results/limits/limit-set.ts";
import { labProfile } from "../../accounts/profile.ts";
import type { LimitSetRow } from "../tables.ts";
import { limitSetFields } from "./limit-sets.ts";

export const limitSetSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    description: z.string().nullable(),
    version: z.int().describe("Goes up when the name or the limits change"),
    archived: z.boolean(),
    date_created: z.string(),
    last_modified: z.string(),
    ended: z
      .array(z.object({ category: z.enum(ASSAY_CATEGORIES), valid_until: z.string() }))
      .describe(
        "Limits that are past their known end. They hold every Pass until the next ones are entered, or these are confirmed",
      ),
    limits: z.array(limitEntrySchema),
    etag: etagField,
  })
  .meta({ id: "LimitSet" });

type LimitSetView = z.output<typeof limitSetSchema>;

export function limitSetView(row: LimitSetRow, lab: LabRow): LimitSetView {
  const { id, version, created_at: date_created, last_modified } = row;
  const fields = limitSetFields(row);
  const ended = endedEntries(fields.limits, dayIn(labProfile(lab).time_zone, new Date())).map(
    ({ category, valid_until = "" }) => [category, { category, valid_until }] as const,
  );
  return {
    id,
    version,
    date_created,
    last_modified,
    ended: [...new Map(ended).values()],
    ...fields,
    etag: limitSetTag(row),
  };
}

export function limitSetAnswer(row: LimitSetRow, lab: LabRow): { limit_set: LimitSetView; [ETAG]: string } {
  return { limit_set: limitSetView(row, lab), [ETAG]: limitSetTag(row) };
}

export const savedLimitSet = { limit_set: limitSetSchema, warnings: savingWarnings };

/** `name` is the one that it has just been given, if any. */
export async function savedAnswer(change: Change, row: LimitSetRow, name: string | undefined) {
  const warnings = await warnOfUsedName(change, "limit_sets", "limit set", { id: row.id, name });
  return { ...limitSetAnswer(row, change.lab), warnings };
}

export function limitSetTag({ id, version, archived, description }: LimitSetRow): string {
  return etagFrom("limit set", id, version, archived, description ?? "");
}

export function checkedLimits(entries: unknown, catalog: Catalog): LimitEntry[] {
  const checked = checkLimits(entries, catalog);
  if (!checked.ok) throw invalidFields({ limits: checked.faults.map((fault) => fault.error_message) });
  return checked.limits;
}
