import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import { BYTE_ORDER_MARK, type CsvValue, csvRow } from "../../../platform/csv.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { STATUS_WORDS } from "../../../rules/results/statuses.ts";
import type { SampleFields } from "../../../rules/samples/fields.ts";
import { statusName } from "../../../rules/samples/order-statuses.ts";
import { unfinishedWord } from "../../../rules/samples/preliminary.ts";
import { isSuspendedForClient } from "../../../rules/samples/release.ts";
import { taxonomyNames } from "../../../rules/samples/taxonomy-names.ts";
import { getClient } from "../../accounts/clients.ts";
import { clientProfile } from "../../accounts/profile.ts";
import { dateReceived } from "../dates.ts";
import { orderedTestTypes } from "../views/sample-view.ts";
import type { SampleFilters } from "./sample-filters.ts";
import { listSamples, type SampleRecord } from "./sample-queries.ts";

interface Listed {
  sample: SampleRecord;
  fields: Partial<SampleFields>;
  client: string;
}

type Columns = Record<string, (listed: Listed) => CsvValue>;

const CLIENT_COLUMNS: Columns = {
  sample_id: ({ sample }) => sample.id,
  order_id: ({ sample }) => sample.order_id,
  client: ({ client }) => client,
  name: ({ fields }) => fields.name,
  type: ({ fields }) => taxonomyNames(fields).type_name,
  strain_name: ({ fields }) => fields.strain_name,
  batch_id: ({ fields }) => fields.batch_id,
  regulator_sample_id: ({ sample }) => sample.regulator_sample_id,
  purpose: ({ fields }) => fields.purpose ?? "compliance",
  tests: ({ sample }) =>
    orderedTestTypes(sample)
      .map(({ name }) => name)
      .join(", "),
  order_status: ({ sample }) => statusName(sample.order_status_id),
  date_received: ({ sample }) => dateReceived(sample),
  due_date: ({ sample }) => sample.due_date,
  date_published: ({ sample }) => sample.date_published,
  status: ({ sample }) =>
    isSuspendedForClient(sample) ? "Suspended" : (verdictOf(sample) ?? (sample.holds && "Awaiting release")),
  rejection: ({ sample }) => sample.rejection && fromJson(sample.rejection).reason,
};

const LAB_COLUMNS: Columns = {
  ...CLIENT_COLUMNS,
  due_date: ({ sample }) => sample.next_due,
  status: ({ sample }) => (sample.suspended ? "Suspended" : verdictOf(sample)),
  lims_id: ({ sample }) => sample.lims_id,
  queue: ({ sample }) => sample.queue,
  location: ({ sample }) => sample.location,
};

const LAST_COLUMNS: Columns = { former_id: ({ sample }) => sample.former_id };

function verdictOf(sample: SampleRecord): string | null {
  const unfinished = unfinishedWord({
    ...sample,
    preliminary: sample.preliminary === 1,
    test_types: orderedTestTypes(sample),
    lab_data: sample.summary && fromJson(sample.summary),
  });
  return unfinished ?? (sample.status && STATUS_WORDS[sample.status]);
}

/** The sample list as CSV, a row a sample. A page is read only when the caller is ready for it. */
export function exportSamples(db: Db, scope: Scope, filters: SampleFilters): Readable {
  return Readable.from(csvLines(db, scope, filters), { objectMode: false });
}

async function* csvLines(db: Db, scope: Scope, filters: SampleFilters): AsyncIterable<string> {
  const columns = { ...(audienceOf(scope) === "lab" ? LAB_COLUMNS : CLIENT_COLUMNS), ...LAST_COLUMNS };
  const clients = new Map<number, string>();
  yield BYTE_ORDER_MARK + csvRow(Object.keys(columns));
  let cursor: string | undefined;
  do {
    const { items, paging } = await listSamples(db, scope, { ...filters, cursor });
    for (const sample of items) {
      const client =
        clients.get(sample.client_id) ?? clientProfile(await getClient(db, scope, sample.client_id)).name;
      clients.set(sample.client_id, client);
      const listed = { sample, fields: fromJson(sample.fields), client };
      yield csvRow(Object.values(columns).map((cell) => cell(listed)));
    }
    cursor = paging.next_cursor ?? undefined;
    // Yield to other requests, since SQLite's queries are synchronous and a fast reader never applies
    // backpressure.
    await setImmediate();
  } while (cursor);
}
