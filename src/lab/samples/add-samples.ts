import { invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import { perInsert } from "../../platform/database/per-insert.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { STATED_FIELDS } from "../../rules/samples/fields.ts";
import { getClient } from "../accounts/clients.ts";
import { labSettings } from "../accounts/profile.ts";
import { restoresOf } from "../accounts/restores.ts";
import type { TestPackageRow } from "../methods/tables.ts";
import { frozenPrices } from "./charges.ts";
import { dateDue } from "./details/dates.ts";
import { frozenPriority } from "./details/priority.ts";
import { claimsProficiency, LAB_ONLY_PURPOSE } from "./details/purpose.ts";
import { listColumns, UNLISTED } from "./lists/list-columns.ts";
import type { NewSample } from "./orders/order-schema.ts";
import { reportColumns } from "./report-columns.ts";
import { UNREVIEWED } from "./review-columns.ts";
import { fieldColumns, NO_DRAFT, nextDue, queueColumns } from "./sample-rows.ts";
import { indexSamples } from "./search/search-index.ts";
import type { OrderRow, SampleRow } from "./tables.ts";
import { holidaysFor, packageColumns } from "./tests/sample-tests.ts";
import { insertTestRows } from "./tests/test-rows.ts";

/** The search index is written while the lab is locked. */
const MAX_SEARCH_TEXT = 200_000;

/** `order` already counts the new samples, which take its last numbers. */
export async function addSamples(
  change: Change,
  order: OrderRow,
  samples: readonly NewSample[],
  packages: readonly TestPackageRow[],
  verified_on: string | null,
): Promise<SampleRow[]> {
  const claimed = samples.findIndex(({ purpose }) => claimsProficiency(change, purpose));
  if (claimed >= 0) throw invalidFields({ [`samples.${claimed}.purpose`]: [LAB_ONLY_PURPOSE] });
  const earlier = order.sample_count - samples.length;
  // A sample that a restore lost may still be on the bench, with its id on the label.
  const restores = earlier > 0 ? await restoresOf(change.db, order) : [];
  const first = restores.reduce((number, restore) => number + restore.order_numbers_skipped, earlier + 1);
  // `change.lab` is the row as it was locked, and one change may add samples twice.
  const { sample_count: lastSeq } = await change.updateLab((row) => ({
    sample_count: row("sample_count", "+", samples.length),
  }));
  const client = await getClient(change.db, change, order.client_id);
  const priorityIds = samples.map(({ priority_id = order.priority_id }) => priority_id);
  const frozen = new Map<number | null, SampleRow["priority"]>();
  for (const id of new Set(priorityIds)) frozen.set(id, await frozenPriority(change, id));

  const rows = samples.map((sent, index) => {
    const ordered = [...new Set(sent.test_package_ids)].flatMap((id) =>
      packages.filter((row) => row.id === id),
    );
    return newSample(change, order, sent, ordered, {
      id: `${order.id}.${String(first + index).padStart(4, "0")}`,
      seq: lastSeq - samples.length + index + 1,
      verified_on,
      prices: frozenPrices(client, ordered),
      priority: frozen.get(priorityIds[index] ?? null) ?? null,
    });
  });

  if (rows.reduce((length, row) => length + row.search_text.length, 0) > MAX_SEARCH_TEXT) {
    throw invalidFields({
      samples: [
        `The samples' names and ids may hold ${MAX_SEARCH_TEXT} characters together. Split the order.`,
      ],
    });
  }
  await insertSamples(change.db, rows);
  return rows;
}

/** A new sample's row, with its entry in the audit trail. `columns` are those in which it does not start blank. */
export function newSample(
  change: Change,
  order: OrderRow,
  sent: NewSample,
  packages: readonly TestPackageRow[],
  columns: Partial<SampleRow> & Pick<SampleRow, "id" | "seq">,
): SampleRow {
  const { test_package_ids: _ids, priority_id: _priority, regulator_sample_id = null, ...fields } = sent;
  const { id, former_id = null } = columns;
  change.audit({
    action: "sample.created",
    id,
    subject: { name: fields.name, client_id: order.client_id },
    changes: changesBetween({}, { ...sent, former_id }),
  });
  if (fields.replicate_of) change.touch(id);
  const row: Omit<SampleRow, "queue" | "failed" | "next_due"> = {
    lab_id: order.lab_id,
    order_id: order.id,
    client_id: order.client_id,
    order_status_id: order.status_id,
    regulator_sample_id,
    former_id,
    verified_on: null,
    received_on: null,
    finished_at: null,
    version: 1,
    client_version: 1,
    created_at: change.now,
    last_modified: change.now,
    client_modified: change.now,
    revision_count: 0,
    publication_count: 0,
    ...NO_DRAFT,
    ...UNREVIEWED,
    ...UNLISTED,
    published_version: null,
    published_status: null,
    ...packageColumns(packages),
    prices: toJson({}),
    priority: null,
    holidays: toJson([]),
    due_date: null,
    progress: toJson({}),
    removed_tests: toJson([]),
    location: null,
    gone: 0,
    retained_since: null,
    rejection: null,
    in_place_of: null,
    batches: toJson([]),
    replicates: null,
    client_stated: toJson(change.clientId === null ? [] : STATED_FIELDS.filter((name) => fields[name])),
    files: toJson([]),
    ...fieldColumns({ id, regulator_sample_id, former_id }, fields),
    ...columns,
  };
  Object.assign(row, reportColumns(row, change.now));
  row.due_date = dateDue(row);
  row.holidays = holidaysFor(row, labSettings(change.lab).holidays);
  const dated = { ...row, next_due: nextDue(row) };
  return { ...dated, ...queueColumns(dated), ...listColumns(dated) };
}

export async function insertSamples(db: Db, rows: readonly SampleRow[]): Promise<void> {
  for (const some of perInsert(rows)) await db.insertInto("samples").values(some).execute();
  await indexSamples(db, rows);
  await insertTestRows(db, rows);
}
