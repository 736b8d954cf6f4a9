import type { SelectQueryBuilder } from "kysely";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { Change, LabEvent } from "../../platform/writer/change.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { getBatch } from "./batch-rows.ts";
import { reevaluate } from "./reevaluate.ts";
import type { ControlRow } from "./tables.ts";

/** A spike or duplicate cannot wait for a parent that was rejected or canceled, so its batch is evaluated again. */
export async function followParents(change: Change, events: readonly LabEvent[]): Promise<void> {
  const orderIds = events.flatMap((event) => {
    if (event.type === "order.status_changed")
      return event.data.status === CANCELED ? event.data.order_id : [];
    return event.type === "sample.rejected" || event.type === "sample.restored" ? event.data.order_id : [];
  });
  if (orderIds.length === 0) return;
  const samples = ofLab(change.db, change.labId).selectFrom("samples").select("id");
  await reevaluateForParents(change, samples.where("order_id", "in", orderIds), ["waiting", "failed"]);
}

/** Evaluates the batches in which a control of one of these samples has such a status. */
export async function reevaluateForParents(
  change: Change,
  samples: string[] | SelectQueryBuilder<Tables, "samples", { id: string }>,
  statuses: ControlRow["status"][],
): Promise<void> {
  const ofOwnLab = ofLab(change.db, change.labId);
  const batches = ofOwnLab.selectFrom("batch_samples").select("batch_id").where("sample_id", "in", samples);
  const rows = await ofOwnLab
    .selectFrom("controls")
    .select("batch_id")
    .distinct()
    .where("batch_id", "in", batches)
    .where("sample_id", "in", samples)
    .where("status", "in", statuses)
    .execute();
  for (const { batch_id } of rows) await reevaluate(change, await getBatch(change.db, change, batch_id));
}
