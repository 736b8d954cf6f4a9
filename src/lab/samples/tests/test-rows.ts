import { isDeepStrictEqual } from "node:util";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toFlag } from "../../../platform/database/json.ts";
import { perInsert } from "../../../platform/database/per-insert.ts";
import { prepared } from "../../../platform/database/prepared.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { CANCELED, COMPLETED } from "../../../rules/samples/order-statuses.ts";
import { dateReceived } from "../details/dates.ts";
import type { SampleRow, TestRow } from "../tables.ts";
import { TEST_INPUTS, testsOf } from "./sample-tests.ts";

// The table `sample_tests` is an index of what the samples' rows say. Only this file writes it.

const INPUTS = [...TEST_INPUTS, "rejection", "order_status_id", "client_id"] as const;
const UPDATED = ["client_id", "state", "backlog", "received_on", "due_date", "first_published_at"] as const;

const upsertRows = prepared((db, { rows }: { rows: TestRow[] }) =>
  db
    .insertInto("sample_tests")
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(["lab_id", "seq", "test_type_id"])
        .doUpdateSet((row) => Object.fromEntries(UPDATED.map((name) => [name, row.ref(`excluded.${name}`)]))),
    ),
);

function rowsOf(sample: SampleRow): TestRow[] {
  if (sample.rejection !== null || sample.order_status_id === CANCELED) return [];
  const { first_published, to_rerun } = fromJson(sample.progress);
  const isOpen = (id: number) => sample.order_status_id !== COMPLETED || to_rerun?.includes(id) === true;
  const received_on = dateReceived(sample);
  return testsOf(sample).map((test) => ({
    lab_id: sample.lab_id,
    seq: sample.seq,
    sample_id: sample.id,
    client_id: sample.client_id,
    ...test,
    backlog: toFlag(test.state !== "published" && isOpen(test.test_type_id)),
    received_on,
    first_published_at: first_published?.[test.test_type_id] ?? null,
  }));
}

export function insertTestRows(db: Db, samples: readonly SampleRow[]): Promise<void> {
  return upsert(db, samples.flatMap(rowsOf));
}

/** A change of state costs one query, and a save that changes no test costs none. */
export async function updateTestRows(db: Db, before: SampleRow, after: SampleRow): Promise<void> {
  if (INPUTS.every((column) => before[column] === after[column])) return;
  const old = new Map(rowsOf(before).map((row) => [row.test_type_id, row]));
  const rows = rowsOf(after);
  await upsert(
    db,
    rows.filter((row) => !isDeepStrictEqual(row, old.get(row.test_type_id))),
  );

  const removed = [...old.keys()].filter((id) => !rows.some((row) => row.test_type_id === id));
  if (removed.length === 0) return;
  await ofLab(db, before.lab_id)
    .deleteFrom("sample_tests")
    .where("seq", "=", before.seq)
    .where("test_type_id", "in", removed)
    .execute();
}

async function upsert(db: Db, all: readonly TestRow[]): Promise<void> {
  for (const rows of perInsert(all)) await upsertRows(db, { rows });
}
