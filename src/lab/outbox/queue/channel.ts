import type { AttemptRow, DeliveryRow } from "../tables.ts";
import type { AttemptOutcome, ChannelName } from "./states.ts";

/** A way of sending. The queue does the rest: claims, leases, retries and the record of attempts. */
export interface Channel {
  /** How many attempts one server makes at a time to one destination. */
  atOnce: number;
  /** If it throws, the attempt's outcome stays unknown and the delivery is tried again when its lease ends. */
  send(attempt: Attempt): Promise<Sent>;
}

/** A server leaves the deliveries of a channel that it lacks to other servers. */
export type Channels = { [Name in ChannelName]?: Channel | undefined };

export interface Attempt {
  delivery: DeliveryRow;
  /** Oldest first. One that a crash cut short has the outcome `unknown`. */
  earlier: readonly AttemptRow[];
  /** Aborts when the server stops. */
  signal: AbortSignal;
}

export interface Sent {
  outcome: AttemptOutcome;
  error?: string | null;
  http_status?: number;
  response?: string | null;
  /** By default, the schedule's next step. */
  retry?: Retry;
}

export type Retry =
  /** Ends the delivery as failed. */
  | "never"
  /** Ends it as canceled: there is no longer anything to send. */
  | "cancel"
  /** At this time, in milliseconds since 1970, however long the delivery has waited. */
  | { at: number }
  /** The schedule's next step, but no sooner than the other side's `Retry-After`. */
  | { afterMs: number | null };
