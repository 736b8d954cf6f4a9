import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { audienceOf, type Scope } from "../../platform/actor.ts";
import { BYTE_ORDER_MARK } from "../../platform/csv.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { unpack } from "../../platform/database/packed.ts";
import { readPage } from "../../platform/forms/paging.ts";
import { getLab } from "../accounts/labs.ts";
import { labProfile } from "../accounts/profile.ts";
import { type FilteredSamples, filterSamples, type SampleFilters } from "../samples/lists/sample-filters.ts";
import { onVersionFor } from "../samples/publications.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import { headerLine, resultLines } from "./result-columns.ts";

const SAMPLES_AT_A_TIME = 25;

/** Published results as CSV, newest sample first. A page is read only when the caller is ready for it. */
export async function exportResults(db: Db, scope: Scope, filters: SampleFilters): Promise<Readable> {
  const zone = labProfile(await getLab(db, scope)).time_zone;
  return Readable.from(csvChunks(await filterSamples(db, scope, filters), scope, zone), {
    objectMode: false,
  });
}

async function* csvChunks(query: FilteredSamples, scope: Scope, zone: string): AsyncIterable<string> {
  const audience = audienceOf(scope);
  const published = query
    .innerJoin("publications", onVersionFor(audience))
    .select([
      "samples.seq",
      "samples.lims_id",
      "samples.client_id",
      "samples.holds",
      "samples.suspended",
      "samples.draft_status",
      "publications.snapshot",
      "publications.client_data",
    ]);

  yield BYTE_ORDER_MARK + headerLine(audience);
  let cursor: string | undefined;
  do {
    const { items, paging } = await readPage(published, "samples.seq", ({ seq }) => seq, {
      limit: SAMPLES_AT_A_TIME,
      cursor,
    });
    for (const { snapshot, client_data, lims_id, client_id, holds, suspended, draft_status } of items) {
      if (!client_data) continue;
      yield resultLines(
        {
          snapshot: readSnapshot(snapshot),
          data: fromJson(unpack(client_data)),
          limsId: lims_id,
          clientId: client_id,
          isHeld: holds !== null,
          isSuspended: suspended === 1,
          draftStatus: draft_status,
          zone,
        },
        audience,
      );
    }
    cursor = paging.next_cursor ?? undefined;
    // Yield to other requests, since SQLite's queries are synchronous and a fast reader never applies
    // backpressure.
    await setImmediate();
  } while (cursor);
}
