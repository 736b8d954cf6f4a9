import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import type { Database } from "../../../platform/database/database.ts";
import { type BackgroundJob, repeat } from "../../../platform/jobs/repeat.ts";
import type { DeliveryRow } from "../tables.ts";
import { attemptsOf } from "./attempts.ts";
import type { Channel, Channels, Retry } from "./channel.ts";
import { claimNext, destinationsWithWork, LEASE_MS, renewClaim, settleClaim } from "./claims.ts";
import { nextTryAt } from "./schedule.ts";

const POLL_MS = 250;
/**
 * Above this total, a destination gets no additional senders. It always gets one, so none waits for another.
 */
const SENDERS_IN_ALL = 256;

/** Starts the workers that send the outbox's messages. Any number of servers may run them at once. */
export function startSenders(database: Database, log: Logger, channels: Channels): BackgroundJob {
  const senders = new Map<Promise<void>, string>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  function addSender(channel: Channel, destination: string): void {
    const own = [...senders.values()].filter((each) => each === destination).length;
    if (own >= channel.atOnce || (own > 0 && senders.size >= SENDERS_IN_ALL)) return;
    const sender: Promise<void> = sendAll(channel, destination)
      .catch((err: unknown) => log.error({ err, destination }, "delivery failed; it will be tried again"))
      .finally(() => senders.delete(sender));
    senders.set(sender, destination);
  }

  async function sendAll(channel: Channel, destination: string): Promise<void> {
    for (let sent = 0; !stopping.signal.aborted; sent++) {
      const delivery = await claimNext(database, destination);
      if (!delivery) return;
      // Two messages in a row suggest a backlog, so add a sender.
      if (sent > 0) addSender(channel, destination);
      await attempt(database, channel, delivery, stopping.signal);
    }
  }

  const polling = repeat(log, "outbox", POLL_MS, async () => {
    for (const work of await destinationsWithWork(database.read)) {
      const channel = channels[work.channel];
      if (channel) addSender(channel, work.destination);
    }
  });

  return {
    async stop() {
      stopping.abort();
      await polling.stop();
      await Promise.all(senders.keys());
    },
  };
}

async function attempt(
  database: Database,
  channel: Channel,
  delivery: DeliveryRow,
  signal: AbortSignal,
): Promise<void> {
  const attempts = delivery.attempt_count > 1 ? await attemptsOf(database.read, delivery) : [];
  const earlier = attempts.filter(({ number }) => number < delivery.attempt_count);

  let renewed: Promise<unknown> = Promise.resolve();
  const renewal = setInterval(() => {
    // If this fails the claim lapses, and another attempt begins with this one's outcome unknown.
    renewed = renewed.then(() => renewClaim(database, delivery)).catch(() => {});
  }, LEASE_MS / 3);
  const started = Date.now();
  const { retry, ...sent } = await channel.send({ delivery, earlier, signal }).finally(() => {
    clearInterval(renewal);
    return renewed;
  });

  const result = {
    error: null,
    http_status: null,
    response: null,
    ...sent,
    duration_ms: Date.now() - started,
  };
  await settleClaim(database, delivery, result, whatFollows(delivery, retry));
}

function whatFollows(
  { tries, queued_at }: DeliveryRow,
  retry: Retry = { afterMs: null },
): number | "failed" | "canceled" {
  if (retry === "never") return "failed";
  if (retry === "cancel") return "canceled";
  if ("at" in retry) return retry.at;
  const failure = { tries, queuedAt: Date.parse(queued_at), now: Date.now(), retryAfterMs: retry.afterMs };
  return nextTryAt(failure, Math.random()) ?? "failed";
}
