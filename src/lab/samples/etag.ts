import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { etagFrom, requireMatch } from "../../platform/http/if-match.ts";
import type { Audience } from "../../rules/access/permissions.ts";
import type { OrderRow, SampleRow } from "./tables.ts";

type Versioned = Pick<SampleRow, "lab_id" | "id" | "version" | "client_version">;

export function etagOf(sample: Versioned, audience: Audience): string {
  const version = audience === "lab" ? sample.version : sample.client_version;
  return etagFrom(sample.lab_id, sample.id, audience, version);
}

/** To be called under the lab's lock. */
export function requireUnchanged(sample: Versioned, ifMatch: string | undefined): void {
  if (ifMatch !== undefined) requireMatch(etagOf(sample, "lab"), ifMatch, "sample");
}

/** To be called under the lab's lock. */
export async function requireUnchangedOrder(
  db: Db,
  order: OrderRow,
  ifMatch: string | undefined,
): Promise<void> {
  if (ifMatch !== undefined) requireMatch(await etagOfOrder(db, order), ifMatch, "order");
}

/** For the lab only, since it changes with every draft of the order's samples. */
export async function etagOfOrder(db: Db, order: OrderRow): Promise<string> {
  const samples = await ofLab(db, order.lab_id)
    .selectFrom("samples")
    .select("version")
    .where("order_id", "=", order.id)
    .orderBy("seq")
    .execute();
  return etagFrom(order.lab_id, order.id, order.last_modified, ...samples.map(({ version }) => version));
}
