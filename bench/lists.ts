import { join } from "node:path";
import pg from "pg";
import type { StoreOptions } from "../src/platform/store.ts";
import { DESK_LISTS } from "./desk-lists.ts";
import { FACETS } from "./facet-lists.ts";
import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { type LargeLab, seedLargeLab } from "./large-lab.ts";
import { type Call, drive, fetchText } from "./load.ts";
import { runAssay, startAssay } from "./processes.ts";
import type { DatabaseKind, Setting } from "./setting.ts";

const SIZES = [1000, 100_000] as const;
/** Small enough that every list fills its page at both sizes, and that writing it out does not hide the query. */
const PAGE = 10;
const FRUITLESS_SEARCHES = ["zzyzx", "99887766", "flower zz", "lemon cherry"];

/** The same questions for a lab of any size. */
async function questions(url: string, { labKey, clientKey }: LargeLab): Promise<Map<string, Call>> {
  const list = (path: string, fields: Record<string, string> = {}): Call => ({
    key: path.startsWith("labs") ? labKey : clientKey,
    method: "GET",
    path: `/v0/${path}`,
    fields: { limit: String(PAGE), ...fields },
  });
  const samples = (fields?: Record<string, string>): Call => list("labs/samples", fields);
  const read = async (call: Call) => JSON.parse(await fetchText(url, call));
  const [early] = (await read(samples({ lims_id: "L45" }))).samples;
  const [newest] = (await read(samples({ limit: "1" }))).samples;
  const lastPage = {
    cursor: (
      await read(
        samples({ order_id: (await read(samples({ lims_id: "L10" }))).samples[0].order_id, limit: "9" }),
      )
    ).next_cursor,
  };
  const longAgo = { modified_since_time: "2020-01-01T00:00:00Z" };
  const justNow = { modified_since_time: new Date(Date.now() + 60_000).toISOString() };

  return new Map([
    ["Samples, first page", samples()],
    ["Samples, last page by cursor", samples(lastPage)],
    ["By status", samples({ status_id: "2" })],
    ["By a status that none has", samples({ status_id: "0" })],
    ["By client", samples({ client_id: "3" })],
    ["By client and status", samples({ client_id: "3", status_id: "3" })],
    ["By client and a status that none has", samples({ client_id: "3", status_id: "0" })],
    ["By order", samples({ order_id: early.order_id })],
    ["By LIMS id", samples({ lims_id: early.lims_id })],
    ["By batch", samples({ batch_id: early.batch_id })],
    ["By regulator's id", samples({ regulator_sample_id: early.regulator_sample_id })],
    ["Modified since long ago", samples(longAgo)],
    ["Modified since the newest order", samples({ modified_since_time: newest.date_created })],
    ["Modified since now", samples(justNow)],
    ["Search, one letter", samples({ q: "b" })],
    ["Search, two words", samples({ q: "blue dream" })],
    ["Search, last page by cursor", samples({ q: "flower", ...lastPage })],
    ["Search, a sample's id", samples({ q: early.id })],
    ["Search, a common word and a rare one", samples({ q: `flower ${early.id.slice(0, -5)}` })],
    ["Search, a common word and one that none has", samples({ q: "flower zz" })],
    ["Search, two common words never together", samples({ q: "lemon cherry" })],
    ["Search within a status", samples({ q: "flower", status_id: "2" })],
    ...["to_receive", "in_progress", "awaiting_review", "overdue", "failed"].map((queue): [string, Call] => [
      `Queue ${queue}`,
      samples({ queue }),
    ]),
    ...Object.entries(FACETS).flatMap(([name, fields]): [string, Call][] => [
      [`By ${name}`, samples(fields)],
      [`A client's samples by ${name}`, list("clients/samples", fields)],
    ]),
    ["Queue failed of a common type", samples({ queue: "failed", type_id: "1" })],
    ["Queue counts of a common type", { ...list("labs/queues"), fields: { type_id: "1" } }],
    ["Queue counts", { key: labKey, method: "GET", path: "/v0/labs/queues" }],
    ...DESK_LISTS.map(([name, path, fields]): [string, Call] => [
      name,
      path === "labs/tests" ? list(path, fields) : { ...list(path), fields },
    ]),
    ["Audit until a past time", list("labs/audit", { until: newest.date_created })],
    ["Orders, first page", list("labs/orders")],
    ["Orders by status", list("labs/orders", { status_id: "2" })],
    ["Orders by LIMS id", list("labs/orders", { lims_id: "O4" })],
    ["Orders modified since long ago", list("labs/orders", longAgo)],
    ["Orders modified since now", list("labs/orders", justNow)],
    ["A client's samples", list("clients/samples")],
    ["A client's samples of a batch", list("clients/samples", { batch_id: "B0" })],
    ["A client's search", list("clients/samples", { q: "haze" })],
    ["A client's samples modified since now", list("clients/samples", justNow)],
    ["A client's orders modified since now", list("clients/orders", justNow)],
  ]);
}

/** Restoring a backup is much quicker than filling PostgreSQL order by order. */
export async function copied(source: StoreOptions, target: StoreOptions): Promise<StoreOptions> {
  const file = join(target.data, "backup");
  runAssay(source, "backup", file);
  runAssay(target, "restore", "--nothing-lost", file);
  // Autovacuum would have done this long before a real lab reached such a size.
  const client = new pg.Client(target.databaseUrl);
  await client.connect();
  await client.query("vacuum analyze").finally(() => client.end());
  return target;
}

export async function lists({ databases, rounds, seconds, emptyStore }: Setting): Promise<void> {
  async function seed(
    size: number,
  ): Promise<{ lab: LargeLab; on(database: DatabaseKind): Promise<StoreOptions> }> {
    const store = await emptyStore("SQLite");
    const lab = await seedLargeLab(store, size);
    return {
      lab,
      on: async (database) => (database === "SQLite" ? store : copied(store, await emptyStore(database))),
    };
  }
  const [small, large] = [await seed(SIZES[0]), await seed(SIZES[1])];

  const rows = new Map<string, string[]>();
  const searches = new Map<string, string[]>();
  const ask = (url: string, question: Call) => () => drive(url, [[question]], seconds / 20);
  for (const database of databases) {
    await using few = await startAssay(await small.on(database));
    await using many = await startAssay(await large.on(database));
    const [ofFew, ofMany] = [await questions(few.url, small.lab), await questions(many.url, large.lab)];
    await Promise.all([
      drive(few.url, [[...ofFew.values()]], seconds),
      drive(many.url, [[...ofMany.values()]], seconds),
    ]);

    for (const [name, call] of ofFew) {
      const median = await alternate(rounds, ask(few.url, call), ask(many.url, ofMany.get(name) ?? call));
      const cells = [
        `${figure(median((a) => a.p50))}, ${figure(median((_, b) => b.p50))}`,
        ratio(median((a, b) => b.p50 / a.p50)),
      ];
      rows.set(name, [...(rows.get(name) ?? []), ...cells]);
    }
    const page: Call = { key: large.lab.labKey, method: "GET", path: "/v0/labs/samples" };
    for (const q of FRUITLESS_SEARCHES) {
      const median = await alternate(rounds, ask(many.url, page), ask(many.url, { ...page, fields: { q } }));
      searches.set(q, [...(searches.get(q) ?? []), ratio(median((a, b) => b.p50 / a.p50))]);
    }
  }
  printHeading("Lists at 1,000 and 100,000 samples", [
    "List",
    ...databases.flatMap((database) => [`${database}, ms`, "Ratio"]),
  ]);
  for (const [name, cells] of rows) printRow([name, ...cells]);
  printHeading("A search that finds nothing, against a plain page, at 100,000 samples", [
    "Search",
    ...databases,
  ]);
  for (const [q, cells] of searches) printRow([q, ...cells]);
}
