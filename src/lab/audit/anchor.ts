import { createHash } from "node:crypto";
import { operatorOf } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";
import type { Store } from "../../platform/store.ts";
import { chainSeal, hashedFields } from "../../platform/writer/audit-chain.ts";
import type { AuditRow, LabRow } from "../../platform/writer/tables.ts";
import { entriesOfLab, oldestFirst } from "./trail.ts";

// Hashes that were made with a lost master key can no longer be checked. They stay, since exports name them, and
// an entry under the new key vouches for them all by one digest.

const ANCHORED = "lab.trail_anchored";

export async function anchorTrail({ database, vault, writer }: Store, lab: LabRow): Promise<void> {
  const { id, audit_count, audit_head } = lab;
  const audit_seal = chainSeal(vault, id, audit_count, audit_head);
  await database.transaction((db) =>
    acrossLabs(db).updateTable("labs").set({ audit_seal }).where("id", "=", id).execute(),
  );
  const details = { earlier_sha256: await digestBefore(database.read, id, audit_count + 1) };
  const reason = "Restored without the master key. Earlier entries are taken as the backup had them.";
  await writer.write(operatorOf(id), async ({ audit }) => audit({ action: ANCHORED, id, reason, details }));
}

export function lastAnchor(db: Db, labId: number): Promise<AuditRow | undefined> {
  return entriesOfLab(db, labId)
    .where("action", "=", ANCHORED)
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
}

export async function digestBefore(db: Db, labId: number, seq: number): Promise<string> {
  const digest = createHash("sha256");
  for await (const entry of oldestFirst(entriesOfLab(db, labId).where("seq", "<", seq)))
    digest.update(JSON.stringify([entry.hash, ...hashedFields(entry)]));
  return digest.digest("hex");
}
