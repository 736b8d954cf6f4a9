import { type Expression, type ExpressionBuilder, type SqlBool, sql } from "kysely";
import type { Database, Db } from "../../../platform/database/database.ts";
import { acrossLabs } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import type { AttemptRow, DeliveryRow } from "../tables.ts";
import { ended } from "./queue.ts";
import type { ChannelName } from "./states.ts";

/** A claim lapses this long after its server last renewed it, which is how a crash is recovered from. */
export const LEASE_MS = 8000;

type AttemptResult = Omit<AttemptRow, "delivery_id" | "number" | "started_at">;

/** Skips through the index from one destination to the next, so that a long backlog is never scanned. */
export async function destinationsWithWork(db: Db): Promise<{ destination: string; channel: ChannelName }[]> {
  const firstAfter = (previous: Expression<string>) =>
    sql`(select min(destination) from deliveries where due_at is not null and destination > ${previous})`;
  const channelIfDue = dueAt(db, sql.ref("waiting.destination")).select("channel");
  const { rows } = await sql<{ destination: string; channel: ChannelName | null }>`
    with recursive waiting (destination) as (
      select ${firstAfter(sql.lit(""))}
      union all
      select ${firstAfter(sql.ref("waiting.destination"))} from waiting where destination is not null
    )
    select destination, ${channelIfDue} as channel from waiting`.execute(db);
  return rows.flatMap(({ destination, channel }) => (channel ? { destination, channel } : []));
}

/**
 * Claims the delivery for one attempt, numbered `attempt_count`. The attempt is recorded before it is made,
 * so that it is visible even after a crash.
 */
export function claimNext(database: Database, destination: string): Promise<DeliveryRow | null> {
  return database.transaction(async (db) => {
    const due = dueAt(db, destination).select("id");
    const next = await (database.dialect === "postgres"
      ? due.forUpdate().skipLocked()
      : due
    ).executeTakeFirst();
    if (!next) return null;
    const delivery = await acrossLabs(db)
      .updateTable("deliveries")
      .set((eb) => ({
        due_at: leaseEnd(),
        tries: eb("tries", "+", 1),
        attempt_count: eb("attempt_count", "+", 1),
      }))
      .where("id", "=", next.id)
      .returningAll()
      .executeTakeFirstOrThrow();
    const attempt = { delivery_id: delivery.id, number: delivery.attempt_count };
    await db
      .insertInto("delivery_attempts")
      .values({ ...attempt, started_at: new Date().toISOString(), outcome: "unknown" })
      .execute();
    return delivery;
  });
}

export function renewClaim(database: Database, claimed: DeliveryRow): Promise<boolean> {
  return database.transaction((db) => updateIfHeld(db, claimed, { due_at: leaseEnd() }));
}

/** `next` is what follows unless it was delivered: the time of another attempt, or the state that it ends in. */
export function settleClaim(
  database: Database,
  delivery: DeliveryRow,
  result: AttemptResult,
  next: number | "failed" | "canceled",
): Promise<void> {
  return database.transaction(async (db) => {
    if (result.outcome === "delivered") {
      // Also if it was canceled meanwhile: the receiver has it.
      await acrossLabs(db)
        .updateTable("deliveries")
        .set(ended("delivered", null))
        .where("id", "=", delivery.id)
        .execute();
    } else if (typeof next === "string") {
      await updateIfHeld(db, delivery, ended(next, result.error));
    } else {
      await updateIfHeld(db, delivery, { due_at: new Date(next).toISOString(), last_error: result.error });
    }
    await db
      .updateTable("delivery_attempts")
      .set(result)
      .where("delivery_id", "=", delivery.id)
      .where("number", "=", delivery.attempt_count)
      .execute();
  });
}

/** Does nothing once the delivery has been ended, queued again, or taken over by another server. */
async function updateIfHeld(db: Db, held: DeliveryRow, values: Partial<DeliveryRow>): Promise<boolean> {
  const { numUpdatedRows } = await acrossLabs(db)
    .updateTable("deliveries")
    .set(values)
    .where((eb) =>
      eb.and({ id: held.id, state: "pending", attempt_count: held.attempt_count, tries: held.tries }),
    )
    .executeTakeFirstOrThrow();
  return Number(numUpdatedRows) > 0;
}

/** The delivery that a destination should get next, if any is due. */
function dueAt(db: Db, destination: string | Expression<string>) {
  return acrossLabs(db)
    .selectFrom("deliveries")
    .where("destination", "=", destination)
    .where(isDue)
    .orderBy("due_at")
    .limit(1);
}

function isDue(eb: ExpressionBuilder<Tables, "deliveries">): Expression<SqlBool> {
  const sendingLab = eb
    .selectFrom("labs")
    .select("labs.id")
    .whereRef("labs.id", "=", "deliveries.lab_id")
    .where("enabled", "=", 1)
    .where("restore_notice", "is", null);
  const ahead = eb
    .selectFrom("deliveries as earlier")
    .select("earlier.id")
    .whereRef("earlier.lab_id", "=", "deliveries.lab_id")
    .whereRef("earlier.sample_id", "=", "deliveries.sample_id")
    .whereRef("earlier.destination", "=", "deliveries.destination")
    .whereRef("earlier.id", "<", "deliveries.id")
    .where("earlier.in_order", "=", 1)
    .where("earlier.state", "=", "pending");
  return eb.and([
    eb("deliveries.due_at", "<=", new Date().toISOString()),
    eb.exists(sendingLab),
    eb.or([eb("deliveries.in_order", "=", 0), eb.not(eb.exists(ahead))]),
  ]);
}

function leaseEnd(): string {
  return new Date(Date.now() + LEASE_MS).toISOString();
}
