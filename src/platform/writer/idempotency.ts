import { sql } from "kysely";
import { actorKey, type Caller } from "../actor.ts";
import { ApiError } from "../api-error.ts";
import type { Database, Db } from "../database/database.ts";
import { prepared } from "../database/prepared.ts";
import { ofLab } from "../database/scoped.ts";
import type { Tables } from "../database/tables.ts";
import type { Vault } from "../secrets/vault.ts";
import type { Change } from "./change.ts";

const KEPT_MS = 24 * 60 * 60 * 1000;
const FORGOTTEN_AT_ONCE = 500;

export interface Attempt {
  key: string;
  /** A hash of the method, path, fields and file. */
  fingerprint: string;
}

export interface KeptAnswer {
  body: string;
  etag?: string | undefined;
  /** 200 by default. */
  status?: number;
}

type Key = Pick<Tables["idempotency_records"], "lab_id" | "actor" | "idempotency_key">;

const selectRecord = prepared((db, { lab_id, oldest, ...key }: Key & { oldest: string }) =>
  ofLab(db, lab_id)
    .selectFrom("idempotency_records")
    .select(["fingerprint", "sealed_answer"])
    .where((eb) => eb.and(key))
    .where("created_at", ">=", oldest),
);

const insertRecord = prepared(
  (db, { oldest, ...record }: Tables["idempotency_records"] & { oldest: string }) =>
    db
      .insertInto("idempotency_records")
      .values(record)
      .onConflict((earlier) =>
        earlier
          .columns(["lab_id", "actor", "idempotency_key"])
          .doUpdateSet((eb) => ({
            fingerprint: eb.ref("excluded.fingerprint"),
            created_at: eb.ref("excluded.created_at"),
            sealed_answer: eb.ref("excluded.sealed_answer"),
          }))
          .where("idempotency_records.created_at", "<", oldest),
      )
      .returning("lab_id"),
);

function keyOf({ labId, actor }: Caller, { key }: Attempt): Key {
  return { lab_id: labId, actor: actorKey(actor), idempotency_key: key };
}

export async function findAnswer(
  db: Db,
  vault: Vault,
  caller: Caller,
  attempt: Attempt,
): Promise<KeptAnswer | null> {
  const [record] = await selectRecord(db, { oldest: oldestKept(), ...keyOf(caller, attempt) });
  if (!record) return null;
  if (record.fingerprint !== attempt.fingerprint) {
    throw new ApiError(
      422,
      "idempotency_key_reused",
      "This may have been done already: its idempotency key was used for a different request. Check, then try again with a new one.",
    );
  }
  return JSON.parse(vault.unseal(record.sealed_answer));
}

/**
 * Throws, and so rolls the change back, if the key already has an answer. Every answer is encrypted, so that no
 * route has to remember that its own holds a secret.
 */
export async function keepAnswer(
  change: Change,
  vault: Vault,
  attempt: Attempt,
  answer: KeptAnswer,
): Promise<void> {
  const inserted = await insertRecord(change.db, {
    fingerprint: attempt.fingerprint,
    ...keyOf(change, attempt),
    created_at: change.now,
    sealed_answer: vault.seal(JSON.stringify(answer)),
    oldest: oldestKept(),
  });
  if (inserted.length === 0) throw new Error("A request with the same key came first.");
}

/** A batch at a time, so that a backlog does not hold up other writes. True if there may be more. */
export async function forgetOldAnswers(database: Database): Promise<boolean> {
  const expired = sql`created_at < ${oldestKept()}`;
  const key = sql`lab_id, actor, idempotency_key`;
  const batch = sql`select ${key} from idempotency_records where ${expired} limit ${FORGOTTEN_AT_ONCE}`;
  const { numAffectedRows } = await database.transaction((db) =>
    sql`delete from idempotency_records where (${key}) in (${batch}) and ${expired}`.execute(db),
  );
  return Number(numAffectedRows) === FORGOTTEN_AT_ONCE;
}

function oldestKept(): string {
  return new Date(Date.now() - KEPT_MS).toISOString();
}
