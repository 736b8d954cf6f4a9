import { sql } from "kysely";
import { metals } from "../src/demo/safety-assays.ts";
import { clients } from "../src/lab/accounts/clients.ts";
import { createKey } from "../src/lab/accounts/keys.ts";
import { createLab } from "../src/lab/accounts/labs.ts";
import { openLinks } from "../src/lab/attachments/links.ts";
import { testPackages } from "../src/lab/methods/test-packages/test-packages.ts";
import { completeOrder } from "../src/lab/publishing/complete-order.ts";
import { createLiveCatalog } from "../src/lab/reference/live-catalog.ts";
import { createOrder } from "../src/lab/samples/orders/create-order.ts";
import { samplesOfOrder } from "../src/lab/samples/sample-rows.ts";
import { commitSubmission, prepareSubmission } from "../src/lab/submissions/submit.ts";
import { operatorOf } from "../src/platform/actor.ts";
import type { Database } from "../src/platform/database/database.ts";
import { acrossLabs } from "../src/platform/database/scoped.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { createWriter } from "../src/platform/writer/writer.ts";
import { openStore, WRITER_HOOKS } from "../src/store.ts";
import type { Key } from "../test/support/sign.ts";
import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { type Call, drive, fetchText } from "./load.ts";
import { startAssay } from "./processes.ts";
import type { Setting } from "./setting.ts";

const A_MONTH = 500;
const IN_AN_ORDER = 20;
const MONTH = { from: "2025-03-01", to: "2025-03-31" };

/** A January and a March of 500 samples each, through the use cases. March's last 60 stay in the backlog. */
async function seed(options: StoreOptions, samples: number): Promise<Key> {
  const { database, vault, writer } = await openStore(options);
  const links = await openLinks({ database, vault, writer }, () => "https://lims.example", true);
  const catalog = createLiveCatalog(database.read);
  const caller = operatorOf(
    (await createLab(writer, "BIG", { name: "Bench Lab", time_zone: "America/Denver" })).id,
  );
  const key = await writer.write(caller, async (change) => {
    for (const name of "ABCDE") await clients.create(change, { name: `Made-up Farm ${name}` });
    await testPackages.create(change, {
      name: "Metals",
      test_type_ids: [7],
      turnaround_days: 2,
      price: "85",
    });
    return createKey(change, vault, null, {});
  });

  for (const month of [0, 2]) {
    for (let day = 1; day <= A_MONTH / IN_AN_ORDER; day++) {
      const on = (date: number) =>
        createWriter(database, vault, WRITER_HOOKS, () => new Date(Date.UTC(2025, month, date, 18)));
      const ordered = Array(IN_AN_ORDER).fill({ name: "Flower", type_id: 1, test_package_ids: [1] });
      const order = await on(day).write(caller, (change) =>
        createOrder(change, { client_id: 1 + (day % 5), status_id: 3, samples: ordered }),
      );
      if (month === 2 && day > 22) continue;
      await on(day + 1 + (day % 4)).write(caller, async (change) => {
        for (const [place, { id }] of (await samplesOfOrder(change.db, order)).entries()) {
          const text = JSON.stringify({
            categories: { metals: metals({ lead: place ? "0.06" : "9" }) },
            skip_coa: true,
          });
          await commitSubmission(change, await prepareSubmission(change.db, catalog, change, id, { text }));
        }
        await completeOrder(change, links, order.id, null);
      });
    }
  }
  for (let copy = 2; copy < samples / A_MONTH; copy++) await copyJanuary(database, copy);
  if (database.dialect === "postgres") await sql`vacuum analyze`.execute(database.read);
  await database.close();
  return key;
}

/** Copies rows, since publishing 100,000 samples one by one would take many minutes. */
function copyJanuary(database: Database, copy: number): Promise<void> {
  const [suffix, january] = [
    sql.lit(`-${copy}`),
    sql`select id from samples where lab_id = 1 and seq <= ${A_MONTH}`,
  ];
  const changed: Record<string, unknown> = {
    id: sql`id || ${suffix}`,
    sample_id: sql`sample_id || ${suffix}`,
    public_token: sql`public_token || ${suffix}`,
    seq: sql`seq + ${sql.lit(copy * A_MONTH)}`,
  };
  const sources = {
    samples: sql`seq <= ${A_MONTH}`,
    sample_tests: sql`seq <= ${A_MONTH}`,
    publications: sql`sample_id in (${january})`,
  };
  return database.transaction(async (db) => {
    const tables = await acrossLabs(db).introspection.getTables();
    for (const [table, ofJanuary] of Object.entries(sources)) {
      const columns = tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];
      await sql`insert into ${sql.id(table)} (${sql.join(columns.map((name) => sql.id(name)))})
        select ${sql.join(columns.map((name) => changed[name] ?? sql.id(name)))}
        from ${sql.id(table)} where lab_id = 1 and ${ofJanuary}`.execute(db);
    }
  });
}

export async function dashboard(
  { databases, rounds, seconds, emptyStore }: Setting,
  size = 100_000,
): Promise<void> {
  printHeading(`The dashboard at 1,000 and ${figure(size)} samples`, [
    "Database",
    "The same month, ms",
    "Ratio",
    "Every sample, s",
    "Another request meanwhile, p99 ms",
  ]);
  for (const database of databases) {
    const [small, large] = [await emptyStore(database), await emptyStore(database)];
    const [smallKey, largeKey] = [await seed(small, 1000), await seed(large, size)];
    await using few = await startAssay(small);
    await using many = await startAssay(large);
    const call = (key: Key, fields = MONTH): Call => ({
      key,
      method: "GET",
      path: "/v0/labs/dashboard",
      fields,
    });
    if ((await fetchText(few.url, call(smallKey))) !== (await fetchText(many.url, call(largeKey)))) {
      throw new Error("The month differs between the two labs.");
    }
    const ask = (url: string, key: Key) => () => drive(url, [[call(key)]], seconds / 3);
    const median = await alternate(rounds, ask(few.url, smallKey), ask(many.url, largeKey));

    const began = performance.now();
    const everything = fetchText(many.url, call(largeKey, { ...MONTH, from: "2025-01-01" })).then(
      () => performance.now() - began,
    );
    const beside = await drive(
      many.url,
      [[{ key: largeKey, method: "GET", path: "/v0/labs/lab" }]],
      seconds / 3,
    );
    printRow([
      database,
      `${figure(median((a) => a.p50))}, ${figure(median((_, b) => b.p50))}`,
      ratio(median((a, b) => b.p50 / a.p50)),
      figure((await everything) / 1000),
      figure(beside.p99),
    ]);
  }
}
