import type { Db } from "../../../platform/database/database.ts";
import { toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { touchHeld } from "../../samples/holds.ts";
import type { FilingRow } from "./tables.ts";

export type FilingFacts = Omit<FilingRow, "id" | "lab_id" | "sample_id">;

/** Nothing has gone to Metrc. */
export const UNSENT = {
  state: "not_filed",
  message: null,
  base_url: null,
  elsewhere: 0,
  sandbox: 0,
  warnings: toJson<string[]>([]),
  sent_version: null,
  delivery_id: null,
  step: null,
  step_at: null,
  filed_at: null,
  note: null,
  outgoing: null,
} satisfies Partial<FilingFacts>;

const UNTOUCHED: FilingFacts = { ...UNSENT, csv_version: null, beside_others: 0, quantities: toJson([]) };

export const ADDRESS_CHANGED = "The address of Metrc changed before the filing was complete.";

export function suspensionNotice({ sent_version }: Pick<FilingFacts, "sent_version">): string {
  return sent_version === null
    ? "It was not sent, since the certificate was suspended."
    : `The certificate was suspended after version ${sent_version} went to Metrc. Unless that is put right, have Metrc's support correct or revoke its results.`;
}

/** The filing as it stands for the lab's present address. */
export async function readFiling(db: Db, labId: number, sampleId: string): Promise<FilingFacts> {
  const filing = await readStoredFiling(db, labId, sampleId);
  if (!filing.elsewhere) return filing;
  const { base_url, sent_version } = filing;
  const past = sent_version === null ? "It was queued for" : `Version ${sent_version} went to`;
  const message = `${past} ${base_url}, which is no longer the lab's address for Metrc. File it again if the state does not have it.`;
  return { ...filing, ...UNSENT, beside_others: 0, elsewhere: 1, base_url, message };
}

/** The filing as it stands for the address that it went to. A sample that has no row reads as not filed. */
export async function readStoredFiling(db: Db, labId: number, sampleId: string): Promise<FilingFacts> {
  const query = ofLab(db, labId).selectFrom("filings").selectAll().where("sample_id", "=", sampleId);
  return (await query.executeTakeFirst()) ?? UNTOUCHED;
}

/** The version that the state has. */
export async function filedVersion(db: Db, labId: number, sampleId: string): Promise<number | null> {
  const { state, sandbox, sent_version } = await readFiling(db, labId, sampleId);
  return state === "filed" && !sandbox ? sent_version : null;
}

/** Puts the sample in the filing queue. */
export async function openFiling(db: Db, labId: number, sampleId: string): Promise<void> {
  await db
    .insertInto("filings")
    .values({ lab_id: labId, sample_id: sampleId, ...UNTOUCHED })
    .onConflict((conflict) => conflict.columns(["lab_id", "sample_id"]).doNothing())
    .execute();
}

/** Only under the lab's lock, which is what keeps two servers from both deciding to record. */
export async function saveFiling(
  change: Change,
  sampleId: string,
  columns: Partial<FilingFacts>,
): Promise<void> {
  const { db, labId } = change;
  // Its release may wait for the state.
  if (columns.state) await touchHeld(change, { id: sampleId });
  await db
    .insertInto("filings")
    .values({ lab_id: labId, sample_id: sampleId, ...UNTOUCHED, ...columns })
    .onConflict((conflict) => conflict.columns(["lab_id", "sample_id"]).doUpdateSet(columns))
    .execute();
}

/**
 * Stops what was on its way to another address, and sets aside what went to one. That is kept, since the lab may
 * return from a sandbox or a mistyped address. Disconnecting sets aside only what went to a sandbox.
 * Gives the counts for the audit trail.
 */
export async function followAddress(change: Change, baseUrl: string | null): Promise<Record<string, number>> {
  await touchHeld(change, {});
  const filings = ofLab(change.db, change.labId).updateTable("filings");
  const others =
    baseUrl === null ? filings.where("sandbox", "=", 1) : filings.where("base_url", "<>", baseUrl);
  await others
    .set({ state: "not_filed", delivery_id: null, message: ADDRESS_CHANGED })
    .where("sent_version", "is", null)
    .execute();
  await others
    .set({ state: "needs_person", delivery_id: null, message: ADDRESS_CHANGED })
    .where("state", "=", "queued")
    .execute();
  const moves = {
    filings_set_aside: others.set({ elsewhere: 1 }).where("elsewhere", "=", 0),
    filings_restored: filings
      .set({ elsewhere: 0 })
      .where("elsewhere", "=", 1)
      .where("base_url", "=", baseUrl),
  };
  const counts: Record<string, number> = {};
  for (const [name, move] of Object.entries(moves)) {
    const { numUpdatedRows } = await move.executeTakeFirstOrThrow();
    if (numUpdatedRows > 0) counts[name] = Number(numUpdatedRows);
  }
  return counts;
}
