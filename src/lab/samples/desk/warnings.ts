import { z } from "zod";
import type { Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { inScope } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { type Warning, warningSchema } from "../../../rules/results/lab-data.ts";
import {
  dateWarnings,
  entryWarning,
  noTestsWarning,
  sameTagWarning,
} from "../../../rules/samples/entry-warnings.ts";
import { CANCELED } from "../../../rules/samples/order-statuses.ts";
import { dateReceived, today } from "../details/dates.ts";
import { hasTag } from "../details/tags.ts";
import type { SampleRow } from "../tables.ts";

export const warningsAnswer = {
  warnings: z
    .array(warningSchema)
    .describe("Likely mistakes in what was sent. It has been stored all the same"),
};

/** For samples that were sent as a list: each field is named as an error's would be, `samples.0.due_date`. */
export async function warningsOfList(change: Change, samples: readonly SampleRow[]): Promise<Warning[]> {
  const twins = await liveWithTags(
    change,
    samples.map((sample) => sample.regulator_sample_id),
  );
  return samples.flatMap((sample, index) =>
    warningsOf(change, sample, twins).map((warning) => ({
      ...warning,
      message: `${sample.id}: ${warning.message}`,
      error_field: `samples.${index}.${warning.error_field}`,
    })),
  );
}

export async function sampleWarnings(change: Change, sample: SampleRow): Promise<Warning[]> {
  return warningsOf(change, sample, await liveWithTags(change, [sample.regulator_sample_id]));
}

type Tagged = Pick<SampleRow, "id" | "regulator_sample_id">;

function warningsOf(change: Change, sample: SampleRow, twins: readonly Tagged[]): Warning[] {
  const fields = fromJson(sample.fields);
  const tag = sample.regulator_sample_id;
  const twin = twins.find(
    (other) => other.id !== sample.id && other.regulator_sample_id?.toUpperCase() === tag?.toUpperCase(),
  );
  return [
    ...(tag && twin ? [sameTagWarning(tag, `Sample ${twin.id}`)] : []),
    ...(fromJson(sample.test_type_ids).length === 0 ? [noTestsWarning()] : []),
    ...(sample.priority && sample.due_date
      ? [
          entryWarning(
            "due_date_overrules",
            "due_date",
            "The sample's own due date holds in place of its priority's.",
          ),
        ]
      : []),
    ...dateWarnings(
      { ...fields, date_received: dateReceived(sample) ?? fields.date_received },
      today(change),
    ),
  ];
}

/** A client is warned of its own samples only. */
export async function liveWithTags(
  scope: Scope & { db: Db },
  given: readonly (string | null)[],
): Promise<Tagged[]> {
  const tags = given.filter((tag) => tag !== null);
  if (tags.length === 0) return [];
  return inScope(scope.db, scope)
    .selectFrom("samples")
    .select(["id", "regulator_sample_id"])
    .where(hasTag(tags))
    .where("rejection", "is", null)
    .where("order_status_id", "<>", CANCELED)
    .execute();
}
