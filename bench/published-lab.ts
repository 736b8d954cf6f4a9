import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { clients } from "../src/lab/accounts/clients.ts";
import { operatorOf } from "../src/platform/actor.ts";
import { acrossLabs } from "../src/platform/database/scoped.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { chainSeal } from "../src/platform/writer/audit-chain.ts";
import { openStore } from "../src/store.ts";
import { equip, everydaySubmission, PANEL_TESTS } from "./everyday-lab.ts";
import { fetchText, labApi } from "./load.ts";
import { startAssay } from "./processes.ts";
import { addLabs, type BenchLab } from "./setting.ts";

/** The samples of an order, and of each of its batches. */
export const RUN = 20;
const CLIENTS = 10;
/** The first was used for the oldest order alone, and the second for every batch. */
export const LOTS = { old: 1, common: 2 } as const;

export interface Run {
  id: string;
  sampleIds: string[];
  batchIds: Record<string, number>;
}

/** Orders the full panel for a run of samples, and puts them in a batch for each test. */
export async function startRun(url: string, { key }: BenchLab, lots: number[] = [LOTS.common]): Promise<Run> {
  const call = labApi(url, key);
  const samples = Array(RUN).fill({ name: "Flower", type_id: 1, test_package_ids: [1] });
  const { order } = await call("POST", "order", {
    order: JSON.stringify({ client_id: 1, status_id: 3, samples }),
  });
  const run: Run = { id: order.id, sampleIds: order.samples.map(({ id }: Run) => id), batchIds: {} };
  for (const [index, { category }] of PANEL_TESTS.entries()) {
    const fields = { method_id: `${index + 1}`, sample_ids: run.sampleIds.join(), lot_ids: lots.join() };
    run.batchIds[category] = (await call("POST", "batches", fields)).batch.id;
  }
  return run;
}

export async function submitRun(url: string, lab: BenchLab, { sampleIds }: Run): Promise<void> {
  for (const [place, id] of sampleIds.entries()) await fetchText(url, everydaySubmission(lab, id, place));
}

/** Waits until each sample is published and its certificate is rendered. */
export async function certified(url: string, { key }: BenchLab, run: Run): Promise<void> {
  for (;;) {
    const { samples } = await labApi(url, key)("GET", "samples", { order_id: run.id, limit: `${RUN}` });
    const coas: ({ sha256: string | null } | null)[] = samples.map(({ coa }: { coa: unknown }) => coa);
    if (coas.includes(null)) throw new Error(`Some samples of ${run.id} are not published.`);
    if (coas.every((coa) => coa?.sha256)) return;
    await sleep(500);
  }
}

/** A lab with one order that went through the API: 150 results, eight batches and a certificate for each sample, of which one fails. */
export async function seedPublishedLab(store: StoreOptions): Promise<BenchLab> {
  const [{ key }] = (await addLabs(store, 1, 1)) as [BenchLab];
  const lab = { key, sampleIds: [] };
  await using assay = await startAssay(store);
  const call = labApi(assay.url, key);
  await equip(assay.url, lab);
  await call("PATCH", "lab", { retention_days: "90" });
  for (const name of Object.keys(LOTS)) await call("POST", "lots", { name });
  for (const { id, name } of PANEL_TESTS) await call("POST", "methods", { name, test_type_id: `${id}` });
  const run = await startRun(assay.url, lab, Object.values(LOTS));
  await submitRun(assay.url, lab, run);
  const metals = { info_fields: { input_units: "ppm" }, compounds: [{ name: "lead", value: "9" }] };
  await call("PATCH", `sample/${run.sampleIds[0]}/test_results`, {
    test_results: JSON.stringify({ categories: { metals } }),
  });
  await call("POST", `order/${run.id}/status/complete`);
  await certified(assay.url, lab, run);
  return { key, sampleIds: run.sampleIds };
}

/**
 * Copies that order's rows in a SQLite store, since publishing them all would take hours. The copies share its
 * certificates' files, and their audit entries do not verify. The older half is due for disposal.
 */
export async function growLab(store: StoreOptions, { sampleIds }: BenchLab, samples: number): Promise<void> {
  const { database, vault, writer } = await openStore(store);
  await writer.write(operatorOf(1), async (change) => {
    for (let id = 2; id <= CLIENTS; id++) await clients.create(change, { name: `Made-up Farm ${id}` });
  });
  await database.transaction(async (db) => {
    const lab = await acrossLabs(db).selectFrom("labs").selectAll().executeTakeFirstOrThrow();
    const copies = Math.ceil(samples / RUN) - 1;
    const order = String(sampleIds[0]).split(".")[0] as string;
    const renamed = (text: string) =>
      `replace(${text}, '${order}', '${order.slice(0, -4)}' || printf('%04d', ${lab.order_count} + n))`;
    const batches = `n * ${PANEL_TESTS.length}`;
    const inAnyTable: Record<string, string> = {
      seq: `seq + n * ${RUN}`,
      client_id: `1 + n % ${CLIENTS}`,
      public_token: "public_token || n",
    };
    const ofSample = `sample_id like '${order}%'`;
    const inBatch = { batch_id: `batch_id + ${batches}` };
    const tables: Record<string, [which: string, changed?: Record<string, string>]> = {
      orders: [`id = '${order}'`, { seq: "seq + n" }],
      samples: [
        `order_id = '${order}'`,
        {
          retained_since: `iif(n < ${copies / 2}, '2020-01-01T00:00:00.000Z', retained_since)`,
          batches: `(select json_group_array(json_set(value, '$.id', (value ->> 'id') + ${batches})) from json_each(batches))`,
        },
      ],
      sample_search: ["seq > 1", { id: "null" }],
      sample_tests: [ofSample],
      custody_entries: [ofSample, { id: "null" }],
      revisions: [ofSample],
      publications: [ofSample],
      batches: ["true", { id: `id + ${batches}` }],
      batch_samples: ["true", inBatch],
      batch_equipment: [`equipment_id = ${LOTS.common}`, inBatch],
      equipment_samples: [`equipment_id = ${LOTS.common}`],
      publication_batches: ["true", inBatch],
      audit_entries: [
        "subject_type in ('order', 'sample', 'batch')",
        { seq: `${lab.audit_count} + row_number() over (order by n, seq)` },
      ],
    };
    const schema = await acrossLabs(db).introspection.getTables();
    for (const [name, [which, changed]] of Object.entries(tables)) {
      const columns = schema.find((table) => table.name === name)?.columns ?? [];
      const values = columns.map(
        ({ name, dataType }) =>
          changed?.[name] ?? inAnyTable[name] ?? (/text/i.test(dataType) ? renamed(`"${name}"`) : name),
      );
      await sql
        .raw(`with recursive copies (n) as (select 1 union all select n + 1 from copies where n < ${copies})
          insert into ${name} (${columns.map(({ name }) => `"${name}"`)})
          select ${values} from copies cross join ${name} where ${which}`)
        .execute(db);
    }
    const { rows } = await sql<{ last: number }>`select max(seq) as last from audit_entries`.execute(db);
    const audit_count = rows[0]?.last ?? 0;
    await acrossLabs(db)
      .updateTable("labs")
      .set({
        order_count: lab.order_count + copies,
        sample_count: lab.sample_count + copies * RUN,
        audit_count,
        audit_seal: chainSeal(vault, lab.id, audit_count, lab.audit_head),
      })
      .execute();
  });
  await database.close();
}
