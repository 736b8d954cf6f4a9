import { type Job, repeat } from "../background/repeat.ts";
import type { Services } from "../services.ts";
import type { Db } from "../storage/database.ts";
import { forgetOldDeliveries } from "./outbox/forget.ts";
import { startSenders } from "./outbox/senders.ts";

export function startDeliveries(services: Services): Job {
  const jobs = [
    startSenders(services),
    repeat(services.log, "old deliveries", 60 * 60_000, () => forgetOldDeliveries(services.database)),
  ];
  return { stop: async () => void (await Promise.all(jobs.map((job) => job.stop()))) };
}

export async function countPendingDeliveries(db: Db): Promise<number> {
  const { count } = await db
    .selectFrom("deliveries")
    .select((eb) => eb.fn.countAll<number>().as("count"))
    .where("due_at", "is not", null)
    .executeTakeFirstOrThrow();
  return count;
}
