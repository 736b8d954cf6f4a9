import { sql } from "kysely";
import type { Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { inScope } from "../../../platform/database/scoped.ts";
import { longList } from "../../../platform/http/long-list.ts";
import { type RawJson, rawArray } from "../../../platform/http/raw-json.ts";
import type { Links } from "../../attachments/links.ts";
import { summariesOfOrder } from "../lists/sample-queries.ts";
import type { OrderRow } from "../tables.ts";
import { summaryView } from "../views/sample-view.ts";

/** Up to this many samples are read at once, without checking their size first. */
const FEW_SAMPLES = 10;
/** An order whose samples hold more than this is sent in parts of this size. */
const PART_BYTES = 1024 * 1024;

const streamedSamples = longList("order_samples", async function* ({ database, links }, caller, orderId) {
  for (const part of await partsOf(database.read, caller, orderId)) {
    const samples = await summariesOfOrder(database.read, caller, orderId, part);
    yield samples.map((sample) => summaryView(sample, caller, links));
  }
});

/**
 * An order's samples, for use in a response only: a large order gets a placeholder that is filled while
 * streaming.
 */
export async function orderSamples(
  db: Db,
  order: OrderRow,
  scope: Scope,
  links: Links,
): Promise<RawJson<unknown>> {
  const isLarge = order.sample_count > FEW_SAMPLES && (await partsOf(db, scope, order.id)).length > 1;
  if (isLarge) return streamedSamples(order.id);
  const samples = await summariesOfOrder(db, scope, order.id);
  return rawArray(samples.map((sample) => summaryView(sample, scope, links)));
}

/** The samples' `seq`, in groups of about `PART_BYTES`. */
async function partsOf(db: Db, scope: Scope, orderId: string): Promise<number[][]> {
  const size = sql<number>`octet_length(fields) + octet_length(files) + octet_length(test_packages)`;
  const rows = await inScope(db, scope)
    .selectFrom("samples")
    .select(["seq", size.as("size")])
    .where("order_id", "=", orderId)
    .orderBy("seq")
    .execute();
  const parts: number[][] = [];
  let room = 0;
  for (const { seq, size } of rows) {
    if (room <= 0) {
      parts.push([]);
      room = PART_BYTES;
    }
    parts.at(-1)?.push(seq);
    room -= size;
  }
  return parts;
}
