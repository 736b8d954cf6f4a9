import type { Db } from "../../platform/database/database.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";
import { type BackgroundJob, repeat } from "../../platform/jobs/repeat.ts";
import type { Services } from "../../platform/services.ts";
import type { Channels } from "./queue/channel.ts";
import { forgetOldDeliveries } from "./queue/forget.ts";
import { startSenders } from "./queue/senders.ts";

export function startDeliveries(services: Services, channels: Channels): BackgroundJob {
  const jobs = [
    startSenders(services.database, services.log, channels),
    repeat(services.log, "old deliveries", 60 * 60_000, () => forgetOldDeliveries(services.database)),
  ];
  return { stop: async () => void (await Promise.all(jobs.map((job) => job.stop()))) };
}

export async function countPendingDeliveries(db: Db): Promise<number> {
  const { count } = await acrossLabs(db)
    .selectFrom("deliveries")
    .select((eb) => eb.fn.countAll<number>().as("count"))
    .where("due_at", "is not", null)
    .executeTakeFirstOrThrow();
  return count;
}
