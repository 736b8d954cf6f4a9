import type { Actor } from "../../platform/actor.ts";
import { BYTE_ORDER_MARK, csvRow } from "../../platform/csv.ts";
import type { AuditRow } from "../../platform/writer/tables.ts";
import { subjectOf } from "./trail.ts";
import { shownTo } from "./withhold.ts";

const CSV_COLUMNS = {
  seq: "seq",
  date_created: "at",
  actor_type: "actor_type",
  actor_id: "actor_id",
  actor_name: "actor_name",
  action: "action",
  subject_type: "subject_type",
  subject_id: "subject_id",
  reason: "reason",
  changes: "changes",
  details: "details",
  hash: "hash",
} as const satisfies Record<string, keyof AuditRow>;

/** The head is on every row, so that it survives sorting and filtering in a spreadsheet. */
export async function* asCsv(
  reader: Actor,
  entries: AsyncIterable<AuditRow>,
  head: string,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK +
    csvRow([...Object.keys(CSV_COLUMNS), "head", "subject_name", "client_id", "client_name"]);
  for await (const stored of entries) {
    const entry = shownTo(reader, stored);
    const { name, client } = subjectOf(entry);
    const columns = Object.values(CSV_COLUMNS).map((column) => entry[column]);
    yield csvRow([...columns, head, name, client?.id ?? null, client?.name ?? null]);
  }
}
