import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import { BYTE_ORDER_MARK, type CsvValue, csvRow } from "../../../platform/csv.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { dayIn } from "../../../rules/dates.ts";
import { markText, stateMarks, totalText } from "../../../rules/samples/list-cells.ts";
import { getClient } from "../../accounts/clients.ts";
import { getLab } from "../../accounts/labs.ts";
import { clientProfile, labProfile } from "../../accounts/profile.ts";
import type { Links } from "../../attachments/links.ts";
import { dateReceived, today } from "../details/dates.ts";
import type { LabDataSummary } from "../summary.ts";
import { clientProgress } from "../views/client-progress.ts";
import type { ClientFacts } from "../views/sample-schemas.ts";
import { factsFor } from "../views/sample-view.ts";
import { type FilteredSamples, filterSamples, type SampleFilters } from "./sample-filters.ts";
import { pageOfSamples, type SampleRecord } from "./sample-queries.ts";

interface Listed {
  sample: SampleRecord;
  /** What the reader's screen is given. */
  view: ClientFacts & { lab_data: LabDataSummary | null };
  client: string;
  zone: string;
}

type Columns = Record<string, (listed: Listed) => CsvValue>;

const namesOf = (list: readonly { name: string }[]): string => list.map(({ name }) => name).join(", ");

const FIRST_COLUMNS: Columns = {
  sample_id: ({ view }) => view.id,
  order_id: ({ view }) => view.order_id,
  client: ({ client }) => client,
  name: ({ view }) => view.name,
  type: ({ view }) => view.type_name,
  strain_name: ({ view }) => view.strain_name,
  batch_id: ({ view }) => view.batch_id,
  regulator_sample_id: ({ view }) => view.regulator_sample_id,
  purpose: ({ view }) => view.purpose,
  tests: ({ view }) => namesOf(view.test_types),
  order_status: ({ view }) => view.order_status_name,
  date_received: ({ sample }) => dateReceived(sample),
  due_date: ({ view }) => view.due_date,
  date_published: ({ view, zone }) => view.date_published && dayIn(zone, view.date_published),
  status: ({ view }) => stateMarks(view).map(markText).join(", "),
  rejection: ({ view }) => view.rejection?.reason,
};

const LATER_COLUMNS: Columns = {
  former_id: ({ view }) => view.former_id,
  packages: ({ view }) => namesOf(view.test_packages),
};

const CLIENT_COLUMNS: Columns = {
  ...FIRST_COLUMNS,
  ...LATER_COLUMNS,
  total_thc: ({ view }) => totalText(view.lab_data?.categories.cannabinoids?.totals, "total_thc"),
  total_cbd: ({ view }) => totalText(view.lab_data?.categories.cannabinoids?.totals, "total_cbd"),
  expected_date: ({ sample }) => clientProgress(sample).expected_date,
  pending_tests({ sample, view }) {
    const pending = clientProgress(sample).tests.filter(({ state }) => state === "pending");
    return namesOf(view.test_types.filter(({ id }) => pending.some((test) => test.test_type_id === id)));
  },
};

const LAB_COLUMNS: Columns = {
  ...FIRST_COLUMNS,
  due_date: ({ sample }) => sample.next_due,
  lims_id: ({ sample }) => sample.lims_id,
  queue: ({ sample }) => sample.queue,
  location: ({ sample }) => sample.location,
  ...LATER_COLUMNS,
  reissue_causes: ({ sample }) =>
    fromJson(sample.reissue_causes)
      .map(({ message }) => message)
      .join(" "),
};

/** Such as samples-failed-2026-03-18, for a file that is made from a list. */
export async function listFilename(
  db: Db,
  scope: Scope,
  what: string,
  { queue, verdict }: SampleFilters,
): Promise<string> {
  const day = today({ lab: await getLab(db, scope) });
  return [what, (queue ?? verdict)?.replaceAll("_", "-"), day].filter(Boolean).join("-");
}

/** The sample list as CSV, a row a sample. A page is read only when the caller is ready for it. */
export async function exportSamples(
  db: Db,
  scope: Scope,
  filters: SampleFilters,
  links: Links,
): Promise<Readable> {
  const filtered = await filterSamples(db, scope, filters);
  return Readable.from(csvLines(db, scope, filtered, links), { objectMode: false });
}

async function* csvLines(
  db: Db,
  scope: Scope,
  filtered: FilteredSamples,
  links: Links,
): AsyncIterable<string> {
  const columns = audienceOf(scope) === "lab" ? LAB_COLUMNS : CLIENT_COLUMNS;
  const zone = labProfile(await getLab(db, scope)).time_zone;
  const clients = new Map<number, string>();
  yield BYTE_ORDER_MARK + csvRow(Object.keys(columns));
  let cursor: string | undefined;
  do {
    const { items, paging } = await pageOfSamples(scope, filtered, { cursor });
    for (const sample of items) {
      const client =
        clients.get(sample.client_id) ?? clientProfile(await getClient(db, scope, sample.client_id)).name;
      clients.set(sample.client_id, client);
      const view = {
        ...factsFor(sample, scope, links),
        lab_data: sample.summary && fromJson(sample.summary),
      };
      yield csvRow(Object.values(columns).map((cell) => cell({ sample, view, client, zone })));
    }
    cursor = paging.next_cursor ?? undefined;
    // Yield to other requests, since SQLite's queries are synchronous and a fast reader never applies
    // backpressure.
    await setImmediate();
  } while (cursor);
}
