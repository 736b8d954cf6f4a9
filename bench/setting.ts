import { fullPanel } from "../src/demo/full-panel.ts";
import { clients } from "../src/lab/accounts/clients.ts";
import { createKey } from "../src/lab/accounts/keys.ts";
import { createLab } from "../src/lab/accounts/labs.ts";
import { createOrder } from "../src/lab/samples/orders/create-order.ts";
import { operatorOf } from "../src/platform/actor.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { openStore } from "../src/store.ts";
import type { Key } from "../test/support/sign.ts";
import type { Call } from "./load.ts";

/** What every part of the benchmark is given. */
export interface Setting {
  databases: readonly DatabaseKind[];
  rounds: number;
  seconds: number;
  emptyStore(database: DatabaseKind): Promise<StoreOptions>;
}

export type DatabaseKind = "SQLite" | "PostgreSQL";

export interface BenchLab {
  key: Key;
  sampleIds: string[];
}

export const CONNECTIONS = 16;

export async function addLabs(
  options: StoreOptions,
  count: number,
  samplesEach: number,
): Promise<BenchLab[]> {
  const { writer, vault, database } = await openStore(options);
  const labs: BenchLab[] = [];
  for (let index = 0; index < count; index++) {
    const lab = await createLab(writer, `B${index}X`, { name: "Bench Lab", time_zone: "America/Denver" });
    const made = await writer.write(operatorOf(lab.id), async (change) => {
      const client = await clients.create(change, { name: "Made-up Farm" });
      const samples = Array.from({ length: samplesEach }, (_, place) => ({
        name: `Flower ${place}`,
        type_id: 1,
      }));
      const order = await createOrder(change, { client_id: client.id, status_id: 3, samples });
      const sampleIds = samples.map((_, place) => `${order.id}.${String(place + 1).padStart(4, "0")}`);
      return { key: await createKey(change, vault, null, {}), sampleIds };
    });
    labs.push(made);
  }
  await database.close();
  return labs;
}

export function submission({ key }: BenchLab, sampleId: string, payload: object = fullPanel()): Call {
  const fields = { test_results: JSON.stringify(payload) };
  return { key, method: "POST", path: `/v0/labs/sample/${sampleId}/test_results`, fields };
}

export function reading({ key }: BenchLab, sampleId: string): Call {
  return { key, method: "GET", path: `/v0/labs/sample/${sampleId}` };
}

/** Shares calls out among the connections. */
export function dealt(calls: readonly Call[]): Call[][] {
  return Array.from({ length: CONNECTIONS }, (_, connection) =>
    calls.length < CONNECTIONS ? [...calls] : calls.filter((_, index) => index % CONNECTIONS === connection),
  );
}
