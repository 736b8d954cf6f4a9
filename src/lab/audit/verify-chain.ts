import type { Db } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/secrets/vault.ts";
import { AFTER_BROKEN_SEAL, CHAIN_START, chainSeal, entryHash } from "../../platform/writer/audit-chain.ts";
import type { AuditRow, LabRow } from "../../platform/writer/tables.ts";
import { digestBefore, lastAnchor } from "./anchor.ts";
import { parsedOrNull } from "./history.ts";
import { entriesOfLab, oldestFirst } from "./trail.ts";

/** A head from an earlier export, kept outside the store. */
export interface KnownHead {
  seq: number;
  hash: string;
}

/** Yields a message for each entry that was altered, removed or added outside Assay. */
export async function* chainProblems(db: Db, vault: Vault, lab: LabRow): AsyncGenerator<string> {
  // The entry before, by its stored hash and by the one that it should have: either may be what was altered.
  let previous = { seq: 0, hashes: [CHAIN_START] };
  const anchor = await lastAnchor(db, lab.id);
  if (anchor) {
    if (parsedOrNull(anchor.details)?.earlier_sha256 !== (await digestBefore(db, lab.id, anchor.seq)))
      yield `An entry before ${anchor.seq}, where the trail was anchored afresh, was altered or removed.`;
    const last = await entriesOfLab(db, lab.id)
      .where("seq", "=", anchor.seq - 1)
      .executeTakeFirst();
    if (last) previous = { seq: last.seq, hashes: [last.hash] };
  }
  for await (const entry of oldestFirst(entriesOfLab(db, lab.id), anchor?.seq ?? 0)) {
    const expected = previous.hashes.map((hash) => entryHash(vault, hash, entry));
    const follows = expected.includes(entry.hash);
    if (entry.seq > previous.seq + 1) {
      yield `${span(previous.seq + 1, entry.seq - 1)} removed, so entry ${entry.seq} cannot be checked.`;
    } else if (!follows) {
      yield entry.hash === entryHash(vault, AFTER_BROKEN_SEAL, entry)
        ? `The end of the trail was tampered with before entry ${entry.seq} was written: entries may have been removed there.`
        : `${nameOf(entry)} was altered.`;
    } else if (entry.seq === 1 && entry.action !== "lab.created") {
      yield "The trail does not begin with the lab's creation: all earlier entries were removed.";
    }
    previous = { seq: entry.seq, hashes: follows ? [entry.hash] : [entry.hash, ...expected.slice(0, 1)] };
  }

  if (lab.audit_seal !== chainSeal(vault, lab.id, lab.audit_count, lab.audit_head)) {
    yield `The seal on the end of the trail is broken: entries after ${previous.seq} may have been removed.`;
  } else if (previous.seq < lab.audit_count) {
    yield `${span(previous.seq + 1, lab.audit_count)} removed from the end of the trail.`;
  } else if (previous.seq > lab.audit_count) {
    yield `The trail is sealed at entry ${lab.audit_count}, yet goes on to entry ${previous.seq}.`;
  } else if (!previous.hashes.includes(lab.audit_head)) {
    yield `Entry ${previous.seq} is not the one that the trail was sealed with.`;
  }
}

/** The only check that detects the whole store being replaced with an older copy. */
export async function* knownHeadProblems(db: Db, lab: LabRow, head: KnownHead): AsyncGenerator<string> {
  const entry = await entriesOfLab(db, lab.id).where("seq", "=", head.seq).executeTakeFirst();
  if (entry?.hash === head.hash) return;
  yield `Entry ${head.seq} ${entry ? "has another hash than the given head" : "of the given head is missing"}: the trail was rolled back or rewritten.`;
}

function span(first: number, last: number): string {
  return first === last ? `Entry ${first} was` : `Entries ${first} to ${last} were`;
}

/** Quoted, since whoever altered the entry may also have chosen this text. */
function nameOf({ seq, action, subject_id }: AuditRow): string {
  return `Entry ${seq} (${JSON.stringify(`${action} ${subject_id}`)})`;
}
