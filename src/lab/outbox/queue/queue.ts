import { randomUUID } from "node:crypto";
import { toFlag } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { DeliveryRow } from "../tables.ts";
import type { ChannelName } from "./states.ts";

export interface Handling {
  /** A sample's messages to one destination go one at a time, so that an old one never overtakes its correction. */
  in_order?: boolean;
  /** Kept permanently. Other deliveries are deleted after 30 days. */
  kept?: boolean;
}

type Subject = Partial<Pick<DeliveryRow, "client_id" | "webhook_id" | "order_id" | "sample_id" | "version">>;

interface Message extends Handling, Subject {
  channel: ChannelName;
  /** The id of a webhook, or of the lab. A destination that is slow or down delays no other. */
  to: number;
  type: string;
  body: string;
  /** By default it is due at once. */
  due_at?: string;
  /** Stores the message as failed, for this reason, so that it can be sent later. */
  refusal?: string | null;
}

/** Queues a message in the change's transaction: it goes out if the change commits, and only then. */
export function enqueue(change: Change, message: Message): Promise<DeliveryRow> {
  const { to, in_order = false, kept = false, refusal, ...columns } = message;
  return change.db
    .insertInto("deliveries")
    .values({
      ...queuedAt(change.now),
      ...columns,
      lab_id: change.labId,
      destination: destinationOf(message.channel, to),
      in_order: toFlag(in_order),
      kept: toFlag(kept),
      message_id: `msg_${randomUUID().replaceAll("-", "")}`,
      created_at: change.now,
      attempt_count: 0,
      ...(refusal && ended("failed", refusal)),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export function destinationOf(channel: ChannelName, id: number): string {
  return `${channel}:${id}`;
}

export function queuedAt(now: string): Pick<DeliveryRow, "state" | "due_at" | "queued_at" | "tries"> {
  return { state: "pending", due_at: now, queued_at: now, tries: 0 };
}

export function ended(
  state: "delivered" | "failed" | "canceled",
  why: string | null,
): Pick<DeliveryRow, "state" | "due_at" | "last_error"> {
  return { state, due_at: null, last_error: why };
}

export async function endPending(
  { db, labId }: Change,
  destination: string,
  state: "failed" | "canceled",
  why: string,
): Promise<void> {
  await ofLab(db, labId)
    .updateTable("deliveries")
    .set(ended(state, why))
    .where("destination", "=", destination)
    .where("due_at", "is not", null)
    .execute();
}

/** Cancels a sample's pending and failed messages of one type. */
export async function cancelUnsent(
  { db, labId }: Change,
  which: { sample_id: string; type: string },
  why: string,
): Promise<void> {
  await ofLab(db, labId)
    .updateTable("deliveries")
    .set(ended("canceled", why))
    .where((eb) => eb.and(which))
    .where("state", "in", ["pending", "failed"])
    .execute();
}
