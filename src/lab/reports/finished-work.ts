import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { isClientWork } from "../samples/details/purpose.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type Range, scan } from "./scan.ts";

/** The samples that were finished for clients within these moments, a page at a time. */
export async function* finishedSamples(db: Db, labId: number, times: Range) {
  const samples = ofLab(db, labId)
    .selectFrom("samples")
    .innerJoin("clients", "clients.id", "samples.client_id")
    .innerJoin("orders", (join) =>
      join.onRef("orders.lab_id", "=", "samples.lab_id").onRef("orders.id", "=", "samples.order_id"),
    )
    .leftJoin("licenses", "licenses.id", "orders.license_id")
    .select(["samples.id", "samples.seq", "order_id", "samples.client_id", "fields", "finished_at"])
    .select(["test_packages", "prices", "priority", "published_version", "rejection", "order_status_id"])
    .select(["profile", "billing", "po_number", "premises", "in_place_of"])
    .where(isClientWork("samples"))
    .$narrowType<{ finished_at: string }>();
  for await (const page of scan(samples, ["finished_at", "samples.seq"], times)) {
    yield Promise.all(
      page.map(async (sample) => ({
        ...sample,
        isBilled: stands(sample) && !(await isBilledAsEarlierRecord(db, labId, sample)),
      })),
    );
  }
}

export type FinishedSample =
  ReturnType<typeof finishedSamples> extends AsyncGenerator<(infer Row)[]> ? Row : never;

/** A withdrawal alone leaves it billed, since a sample that is published again never gets a second month. */
function stands({ rejection, order_status_id }: Pick<SampleRow, "rejection" | "order_status_id">): boolean {
  return rejection === null && order_status_id !== CANCELED;
}

/** A sample that is logged again takes its old record's place on the invoice, unless that record is restored. */
async function isBilledAsEarlierRecord(
  db: Db,
  labId: number,
  { in_place_of, finished_at }: Pick<SampleRow, "in_place_of" | "finished_at">,
): Promise<boolean> {
  if (in_place_of === null) return false;
  const earlier = await getSampleRow(db, wholeLab(labId), in_place_of);
  if (earlier.finished_at !== finished_at) return false;
  return stands(earlier) || isBilledAsEarlierRecord(db, labId, earlier);
}
