import { nameSubject } from "./lab/audit/subjects.ts";
import { followPublications } from "./lab/filing/metrc/follow-publications.ts";
import { queueRegulatorReports } from "./lab/filing/regulator/queue-reports.ts";
import { queueWebhookEvents } from "./lab/outbox/webhooks/queue-events.ts";
import { settleSamples } from "./lab/publishing/settle.ts";
import { migrate } from "./platform/database/migrate.ts";
import { openDatabase } from "./platform/database/open-database.ts";
import { unlockVault } from "./platform/secrets/master-key.ts";
import type { Store, StoreOptions } from "./platform/store.ts";
import type { Subscriber } from "./platform/writer/change.ts";
import { createWriter } from "./platform/writer/writer.ts";

/**
 * Event subscribers, by which one feature triggers work in another. They run in the same transaction, in this
 * order.
 */
export const SUBSCRIBERS: readonly Subscriber[] = [
  queueWebhookEvents,
  queueRegulatorReports,
  followPublications,
];

export const WRITER_HOOKS = { settle: settleSamples, subscribers: SUBSCRIBERS, nameSubject };

export async function openStore(options: StoreOptions, subscribers = SUBSCRIBERS): Promise<Store> {
  const database = await openDatabase(options);
  try {
    await migrate(database);
    const vault = await unlockVault(database, options);
    return { database, vault, writer: createWriter(database, vault, { ...WRITER_HOOKS, subscribers }) };
  } catch (error) {
    await database.close();
    throw error;
  }
}
