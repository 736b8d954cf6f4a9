import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { isClientWork } from "../samples/purpose.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type Range, scan } from "./scan.ts";

/** The samples that were finished for clients within these moments, a page at a time. */
export function finishedSamples(db: Db, labId: number, times: Range) {
  const samples = ofLab(db, labId)
    .selectFrom("samples")
    .innerJoin("clients", "clients.id", "samples.client_id")
    .innerJoin("orders", (join) =>
      join.onRef("orders.lab_id", "=", "samples.lab_id").onRef("orders.id", "=", "samples.order_id"),
    )
    .leftJoin("licenses", "licenses.id", "orders.license_id")
    .select(["samples.id", "samples.seq", "order_id", "samples.client_id", "fields", "finished_at"])
    .select(["test_packages", "prices", "priority", "published_version", "rejection", "order_status_id"])
    .select(["profile", "billing", "po_number", "premises"])
    .where(isClientWork("samples"))
    .$narrowType<{ finished_at: string }>();
  return scan(samples, ["finished_at", "samples.seq"], times);
}

export type FinishedSample =
  ReturnType<typeof finishedSamples> extends AsyncGenerator<(infer Row)[]> ? Row : never;

/** A withdrawal alone leaves it billed, since a sample that is published again never gets a second month. */
export function isBilled({
  rejection,
  order_status_id,
}: Pick<SampleRow, "rejection" | "order_status_id">): boolean {
  return rejection === null && order_status_id !== CANCELED;
}
