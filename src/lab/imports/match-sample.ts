import { sql } from "kysely";
import type { Scope } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { inScope } from "../../platform/database/scoped.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { quote } from "../../rules/spreadsheets/report.ts";
import { hasTag } from "../samples/details/tags.ts";
import type { SampleRow } from "../samples/tables.ts";

export const ID_FIELDS = ["id", "lims_id", "regulator_sample_id"] as const;

export interface Match {
  sample: SampleRow;
  by: (typeof ID_FIELDS)[number];
}

const MOST_CANDIDATES = 5;

/** The one sample that a file means by these ids, or why there is none. */
export async function matchSample(
  db: Db,
  scope: Scope,
  ids: readonly string[],
): Promise<Match | { problem: string }> {
  if (ids.length === 0)
    return { problem: 'The file names no sample. Add a Sample column, or use the "sample" option.' };
  const otherCases = ids.flatMap((id) => [id.toUpperCase(), id.toLowerCase()]);
  const exact = await candidates(db, scope, ids);
  const found = exact.length > 0 ? exact : await candidates(db, scope, otherCases);
  // An order that was canceled and placed again, or a sample that was logged again, leaves the same ids behind.
  const open = found.filter(
    ({ sample }) =>
      sample.order_status_id !== CANCELED && sample.rejection === null && sample.former_id === null,
  );
  const [match, ...others] = open.length > 0 ? open : found;
  const named = ids.map(quote).join(" or ");
  if (!match) {
    return {
      problem: `No sample has ${named} as its id, LIMS id or regulator's id. Correct it, or skip it.`,
    };
  }
  if (others.length === 0) return match;
  const all = [match, ...others].map(({ sample, by }) => `${sample.id} (by ${by})`).join(", ");
  return { problem: `${named} fits more than one sample: ${all}. Put the sample's own id in the file.` };
}

/** Each id field has a limit of its own. The three share one round trip. */
const selectCandidates = prepared((db, { ids, ...scope }: Scope & { ids: readonly string[] }) => {
  const matching = (by: Match["by"]) => {
    const samples = inScope(db, scope)
      .selectFrom("samples")
      .selectAll()
      .where((eb) => (by === "regulator_sample_id" ? hasTag(ids) : eb(by, "in", ids)))
      // Live samples come first, so that the others cannot crowd them out.
      .orderBy((eb) =>
        eb("order_status_id", "=", CANCELED).or("rejection", "is not", null).or("former_id", "is not", null),
      )
      .orderBy("seq")
      // SQLite compiles a statement anew whenever its limit is a parameter.
      .limit(sql.lit(MOST_CANDIDATES));
    return db.selectFrom(samples.as("found")).selectAll().select(sql.lit(by).as("by"));
  };
  const [first, ...others] = ID_FIELDS;
  return matching(first).unionAll(others.map(matching));
});

async function candidates(db: Db, { labId, clientId }: Scope, ids: readonly string[]): Promise<Match[]> {
  const rows = await selectCandidates(db, { labId, clientId, ids });
  rows.sort((a, b) => ID_FIELDS.indexOf(a.by) - ID_FIELDS.indexOf(b.by));
  const matches = new Map<string, Match>();
  for (const { by, ...sample } of rows) if (!matches.has(sample.id)) matches.set(sample.id, { sample, by });
  return [...matches.values()];
}
