import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { hasFormerId } from "../samples/details/tags.ts";
import { saveOrder } from "../samples/orders/order-queries.ts";
import { saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";

/** The id alone would not do, since a former system may have used it for two clients. */
const identity = ({ former_id, created_at, fields }: SampleRow): string =>
  JSON.stringify([former_id?.toUpperCase(), created_at, fromJson(fields).name]);

/**
 * A withdrawn record still shows its name, batch and producer. When its sample comes in again for another client,
 * the record goes there too.
 */
export async function takeFromWrongClients(change: Change, added: readonly SampleRow[]): Promise<void> {
  const withdrawn = await ofLab(change.db, change.labId)
    .selectFrom("samples")
    .selectAll()
    .where(hasFormerId(added.flatMap(({ former_id }) => former_id ?? [])))
    .where("published_version", "is", null)
    .execute();
  for (const old of withdrawn) {
    const again = added.find((sample) => identity(sample) === identity(old));
    if (!again || again.client_id === old.client_id) continue;
    const owner = { client_id: again.client_id };
    await saveSample(change, old, owner, "both");
    await saveOrder(change, old.order_id, { ...owner, license_id: null }, "both");
    change.audit({
      action: "order.corrected",
      id: old.order_id,
      changes: changesBetween(old, owner),
      reason: `Moved in again as ${again.id}.`,
    });
  }
}
