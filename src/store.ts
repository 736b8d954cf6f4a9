import { nameSubjects } from "./lab/audit/subjects.ts";
import { filedVersion } from "./lab/filing/metrc/filing-rows.ts";
import { followPublications } from "./lab/filing/metrc/follow-publications.ts";
import { queueRegulatorReports } from "./lab/filing/regulator/queue-reports.ts";
import { queueWebhookEvents } from "./lab/outbox/webhooks/queue-events.ts";
import { settleSamples } from "./lab/publishing/settle.ts";
import { followParents } from "./lab/quality/follow-parents.ts";
import { followHoldRules } from "./lab/samples/holds.ts";
import { followHolidays } from "./lab/samples/tests/follow-holidays.ts";
import type { Database } from "./platform/database/database.ts";
import { migrate } from "./platform/database/migrate.ts";
import { openDatabase } from "./platform/database/open-database.ts";
import { awaitsUpgrade } from "./platform/database/schema-check.ts";
import { unlockVault } from "./platform/secrets/master-key.ts";
import type { Vault } from "./platform/secrets/vault.ts";
import type { Store, StoreOptions } from "./platform/store.ts";
import type { Settler, Subscriber } from "./platform/writer/change.ts";
import { createWriter } from "./platform/writer/writer.ts";

/**
 * Event subscribers, by which one feature triggers work in another. They run in the same transaction, in this
 * order.
 */
export const SUBSCRIBERS: readonly Subscriber[] = [
  queueWebhookEvents,
  queueRegulatorReports,
  followPublications,
  followHoldRules,
  followHolidays,
  followParents,
];

const settle: Settler = (change, touched) => settleSamples(change, touched, filedVersion);

export const WRITER_HOOKS = { settle, subscribers: SUBSCRIBERS, nameSubjects };

interface Opening {
  subscribers?: readonly Subscriber[];
  /** Runs before a store that has data is migrated. Without it such a store is refused. */
  beforeUpgrade?: () => Promise<void>;
}

export async function openStore(
  options: StoreOptions,
  { subscribers, beforeUpgrade = refuseUpgrade }: Opening = {},
): Promise<Store> {
  const database = await openDatabase(options);
  try {
    if (await awaitsUpgrade(database.read, database.dialect)) await beforeUpgrade();
    await migrate(database);
    return storeOn(database, await unlockVault(database, options), subscribers);
  } catch (error) {
    await database.close();
    throw error;
  }
}

export function storeOn(database: Database, vault: Vault, subscribers = SUBSCRIBERS): Store {
  return { database, vault, writer: createWriter(database, vault, { ...WRITER_HOOKS, subscribers }) };
}

/** A server of the earlier release may still be running on it. */
function refuseUpgrade(): never {
  throw new Error(
    "This store is from an earlier release. Stop its servers and start `assay serve`, which backs it up and upgrades it.",
  );
}
