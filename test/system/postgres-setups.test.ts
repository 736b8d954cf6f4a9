import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import pg from "pg";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { openPostgres } from "../../src/platform/database/postgres.ts";
import { prepared } from "../../src/platform/database/prepared.ts";
import { startServer } from "../../src/server.ts";
import { createApi } from "../support/api.ts";
import { newLab } from "../support/lab.ts";
import { behindPooler, PGBOUNCER } from "../support/pgbouncer.ts";
import { createDatabase } from "../support/postgres.ts";
import { SERVER_DEFAULTS } from "../support/service.ts";

const postgres = inject("postgresUrl") as string;

async function run(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

function serverOn(databaseUrl: string) {
  const data = mkdtempSync(join(tmpdir(), "assay-setup-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  return async () => {
    const server = await startServer({ ...SERVER_DEFAULTS, data, databaseUrl });
    onTestFinished(server.close);
    return server;
  };
}

/** Two servers take one lab's orders at once, so that each waits for the other's lock. */
async function expectOrdersTaken(databaseUrl: string) {
  const start = serverOn(databaseUrl);
  const servers = [await start(), await start()];
  const lab = await newLab(servers[0].services, () => servers[0].url);
  const order = { client_id: lab.client.id, samples: [{ name: "Pooled", type_id: 1 }] };
  const answers = await Promise.all(
    Array.from({ length: 24 }, (_, n) =>
      createApi(() => servers[n % 2].url, lab.key).ok.post("/v0/labs/order", { order }),
    ),
  );
  const samples = await Promise.all(answers.map(({ order }) => lab.read(order.samples[0].id)));
  expect(new Set(samples.map(({ id }) => id)).size).toBe(24);
}

async function connect(url: string) {
  const database = await openPostgres(url);
  onTestFinished(database.close);
  return database;
}

describe.skipIf(!postgres)("PostgreSQL", () => {
  test.each(["repeatable read", "serializable"])("whose default is %s takes orders", async (level) => {
    const url = await createDatabase(postgres);
    await run(url, `alter database ${url.split("/").at(-1)} set default_transaction_isolation = '${level}'`);
    await expectOrdersTaken(url);
  });

  test("compiles no query, whatever its default", async () => {
    const url = await createDatabase(postgres);
    await run(url, `alter database ${url.split("/").at(-1)} set jit = on`);
    expect((await sql`show jit`.execute((await connect(url)).read)).rows).toEqual([{ jit: "off" }]);
  });

  test("in LATIN1 is refused at start", async () => {
    await run(postgres, "create database latin encoding 'LATIN1' template template0");
    await expect(serverOn(postgres.replace(/[^/]*$/, "latin"))()).rejects.toThrow("encoding is LATIN1");
  });

  describe.skipIf(!PGBOUNCER)("behind PgBouncer", () => {
    test("in transaction mode takes orders", async () => {
      await expectOrdersTaken(await behindPooler(await createDatabase(postgres), "transaction", 3));
    });

    test("commits durably in each transaction, and keeps plans only when told that it can", async () => {
      const direct = await createDatabase(postgres);
      await run(direct, `alter database ${direct.split("/").at(-1)} set synchronous_commit = off`);
      const pooled = await behindPooler(direct, "session", 5);
      const look = prepared((db) =>
        db
          .selectFrom(sql`pg_prepared_statements`.as("plans"))
          .select([sql`count(*)`.as("plans"), sql`current_setting('synchronous_commit')`.as("commit")]),
      );
      for (const [url, plans] of [
        [direct, 1],
        [pooled, 0],
        [`${pooled}?keep_plans=true`, 1],
      ] as const) {
        expect(await (await connect(url)).transaction((db) => look(db, {}))).toEqual([
          { plans, commit: "on" },
        ]);
      }
    });

    test("a long read is not cut when the pool has no connection to spare", async () => {
      const database = await connect(await behindPooler(await createDatabase(postgres), "session", 1));
      const { rows } = await database.snapshot((db) => sql`select 1 as done from pg_sleep(11)`.execute(db));
      expect(rows).toEqual([{ done: 1 }]);
    });
  });
});
