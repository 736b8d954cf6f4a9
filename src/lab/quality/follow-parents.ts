import { ofLab } from "../../platform/database/scoped.ts";
import type { Change, LabEvent } from "../../platform/writer/change.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { getBatch } from "./batch-rows.ts";
import { reevaluate } from "./reevaluate.ts";

/** A spike or duplicate cannot wait for a parent that was rejected or canceled, so its batch is evaluated again. */
export async function followParents(change: Change, events: readonly LabEvent[]): Promise<void> {
  const orderIds = events.flatMap((event) => {
    if (event.type === "order.status_changed")
      return event.data.status === CANCELED ? event.data.order_id : [];
    return event.type === "sample.rejected" || event.type === "sample.restored" ? event.data.order_id : [];
  });
  if (orderIds.length === 0) return;
  const ofOwnLab = ofLab(change.db, change.labId);
  const samples = ofOwnLab.selectFrom("samples").select("id").where("order_id", "in", orderIds);
  const batches = ofOwnLab.selectFrom("batch_samples").select("batch_id").where("sample_id", "in", samples);
  const rows = await ofOwnLab
    .selectFrom("controls")
    .select("batch_id")
    .distinct()
    .where("batch_id", "in", batches)
    .where("sample_id", "in", samples)
    .where("status", "in", ["waiting", "failed"])
    .execute();
  for (const { batch_id } of rows) await reevaluate(change, await getBatch(change.db, change, batch_id));
}
