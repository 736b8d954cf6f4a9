import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import { backUpStore } from "../../src/platform/backup/back-up.ts";
import { restoreStore } from "../../src/platform/backup/restore.ts";
import { restoreFiles } from "../../src/platform/backup/restore-files.ts";
import { pagesOf } from "../../src/platform/backup/rows.ts";
import { tablesAfter } from "../../src/platform/backup/schema.ts";
import type { Database } from "../../src/platform/database/database.ts";
import { applyMigrations } from "../../src/platform/database/migrate.ts";
import { MIGRATIONS } from "../../src/platform/database/migrations/index.ts";
import type { Migration } from "../../src/platform/database/migrations/migration.ts";
import { runStatements } from "../../src/platform/database/migrations/statements.ts";
import { openDatabase } from "../../src/platform/database/open-database.ts";
import { appliedMigrations } from "../../src/platform/database/schema-check.ts";
import { keyOf } from "../../src/platform/files/digest.ts";
import { openFileStore } from "../../src/platform/files/open-file-store.ts";
import { unlockVault } from "../../src/platform/secrets/master-key.ts";
import { filesLocation, type StoreOptions } from "../../src/platform/store.ts";
import { openStore } from "../../src/store.ts";
import { lead } from "../support/lab.ts";
import { createDatabase } from "../support/postgres.ts";
import { useService } from "../support/service.ts";
import { sending } from "../support/uploads.ts";

const masterKey = "a made-up master key, for tests alone";
const service = useService({ masterKey });
const scratch = mkdtempSync(join(tmpdir(), "assay-backup-"));
afterAll(() => rmSync(scratch, { recursive: true }));

let count = 0;
const newPath = () => join(scratch, String(++count));

/** On this run's database, unless SQLite is asked for. */
async function emptyStore(postgres: string | null = inject("postgresUrl") ?? null): Promise<StoreOptions> {
  return { data: newPath(), masterKey, databaseUrl: postgres ? await createDatabase(postgres) : undefined };
}

async function using<T>(options: StoreOptions, work: (database: Database) => Promise<T>) {
  const database = await openDatabase(options);
  return work(database).finally(() => database.close());
}

const migrationsOf = (options: StoreOptions) =>
  using(options, ({ read, dialect }) => appliedMigrations(read, dialect));
const query = (options: StoreOptions, text: string) =>
  using(options, (database) => database.transaction(async (db) => (await sql.raw(text).execute(db)).rows));

/** Every row of every table that the database itself lists. */
function contentsOf(options: StoreOptions) {
  return using(options, async ({ read, dialect }) => {
    const listing = {
      sqlite: sql<{
        name: string;
      }>`select name from sqlite_schema where type = 'table' and name not like 'sqlite%'`,
      postgres: sql<{ name: string }>`select tablename as name from pg_tables where schemaname = 'public'`,
    };
    const contents = {};
    for (const { name } of (await listing[dialect].execute(read)).rows) {
      const { rows } = await sql`select * from ${sql.id(name)}`.execute(read);
      contents[name] = rows.map((row) => JSON.stringify(row)).sort();
    }
    return contents;
  });
}

const backup = newPath();
let document: string;

beforeAll(async () => {
  const lab = await service.newLab();
  const order = await lab.newOrder(Array.from({ length: 300 }, (_, n) => ({ name: `Ñandú Δ9 '${n}' 🌿` })));
  const test_results = { categories: lead(12), skip_coa: true };
  await lab.ok.post(`/v0/labs/sample/${order.samples[0].id}/test_results`, {
    test_results,
    publish_data: true,
  });
  const sent = sending(Buffer.from("A made-up manifest"), "manifest.txt");
  document = (await lab.ok.post(`/v0/labs/order/${order.id}/document`, {}, sent)).file.sha256;
  await backUpStore(backup, service.options);
});

test("every row and file comes back, through SQLite and back again", async () => {
  const [first, between, last, second] = [
    await emptyStore(),
    await emptyStore(null),
    await emptyStore(),
    newPath(),
  ];
  expect(await restoreStore(backup, first)).toMatchObject({ files: 1 });
  await restoreStore(backup, between);
  await backUpStore(second, between);
  await restoreStore(second, last);

  // A running server goes on noting when each key was last used.
  const served = { ...(await contentsOf(service.options)), api_keys: expect.any(Array) };
  const restored = await contentsOf(last);
  expect(restored).toEqual(served);
  expect(restored).toEqual(await contentsOf(first));
  expect(String(await (await openFileStore(filesLocation(last))).read(document))).toBe("A made-up manifest");
});

test("a backup taken under load is the store at one moment", async () => {
  const lab = await service.newLab();
  const [path, target] = [newPath(), await emptyStore()];
  const test_results = { categories: lead(12), skip_coa: true };
  const write = async () =>
    lab.ok.post(`/v0/labs/sample/${await lab.newSample()}/test_results`, {
      test_results,
      publish_data: true,
    });
  await write();
  let done = false;
  const writers = [1, 2, 3].map(async () => {
    while (!done) await write();
  });
  await backUpStore(path, service.options).finally(() => {
    done = true;
  });
  await Promise.all(writers);

  await restoreStore(path, target);
  const store = await openStore(target);
  const reports = await verifyTrails(
    { ...store, files: await openFileStore(filesLocation(target)) },
    { lab: lab.id },
  );
  await store.database.close();
  expect(reports).toMatchObject([{ problems: [] }]);
});

test.skipIf(spawnSync("tar", ["--version"]).status !== 0)(
  "tar can read a backup, and the key is not in it",
  () => {
    expect(String(spawnSync("tar", ["-xOf", backup, `files/${document}`]).stdout)).toBe("A made-up manifest");
    expect(readFileSync(backup).includes(masterKey)).toBe(false);
  },
);

describe("restoring refuses", () => {
  test("a backup cut short or with any one byte changed, before it touches anything", async () => {
    const bytes = readFileSync(backup);
    const [path, target] = [newPath(), await emptyStore()];
    const sealAt = bytes.length - 2048;
    const places = [0, 130, 600, sealAt, sealAt + 520, sealAt + 700, sealAt + 1024, bytes.length - 1];
    places.push(
      bytes.indexOf("A made-up manifest"),
      ...[1, 2, 3, 4, 5, 6].map((n) => Math.floor((bytes.length * n) / 7)),
    );
    const damaged = places.flatMap((at) => [bytes.subarray(0, at), bytes.with(at, bytes[at] ^ 1)]);
    const unsealed = Buffer.concat([bytes.subarray(0, sealAt), Buffer.alloc(1024)]);
    for (const copy of [...damaged, unsealed]) {
      writeFileSync(path, copy);
      await expect(restoreStore(path, target)).rejects.toThrow(
        /has been altered|is damaged|another master key/,
      );
    }
    expect(existsSync(target.data)).toBe(false);
    expect(await migrationsOf(target)).toEqual([]);
  });

  test("another master key", async () => {
    const target = { ...(await emptyStore()), masterKey: "another made-up master key, just as long" };
    await expect(restoreStore(backup, target)).rejects.toThrow("made with another master key");
    expect(existsSync(target.data)).toBe(false);
  });

  test("a store that holds records, but not one that was only started with the same key", async () => {
    const target = await emptyStore();
    await (await openStore(target)).database.close();
    await restoreStore(backup, target);
    const before = await contentsOf(target);
    await expect(restoreStore(backup, target)).rejects.toThrow("not empty");
    expect(await contentsOf(target)).toEqual(before);

    const foreign = await emptyStore();
    await (await openStore({ ...foreign, masterKey: undefined })).database.close();
    await expect(restoreStore(backup, foreign)).rejects.toThrow("set up with another master key");
  });
});

describe("backing up", () => {
  test("replaces an earlier backup, but no other file", async () => {
    const path = newPath();
    writeFileSync(path, "The master key");
    await expect(backUpStore(path, service.options)).rejects.toThrow("is not a backup");
    expect(readFileSync(path, "utf8")).toBe("The master key");

    writeFileSync(path, readFileSync(backup));
    const { created_at } = await backUpStore(path, service.options);
    expect(await restoreStore(path, await emptyStore(null))).toMatchObject({ created_at });
  });

  test("never replaces a backup that holds more of a lab's history, or another store's", async () => {
    const [path, behind] = [newPath(), await emptyStore()];
    await restoreStore(backup, behind);
    await service.newLab();
    await backUpStore(path, service.options);
    const good = readFileSync(path);

    const [unused, foreign] = [await emptyStore(), { ...(await emptyStore()), masterKey: undefined }];
    for (const options of [unused, foreign]) await (await openStore(options)).database.close();
    await expect(backUpStore(path, behind)).rejects.toThrow(
      /holds records of lab T\w+ that this store lacks/,
    );
    await expect(backUpStore(path, unused)).rejects.toThrow("that this store lacks");
    await expect(backUpStore(path, foreign)).rejects.toThrow("another master key");
    expect(readFileSync(path).equals(good)).toBe(true);
  });

  test("goes beside a backup that has a file which the store has lost, and that one brings it back", async () => {
    const [path, target] = [newPath(), await emptyStore()];
    await restoreStore(backup, target);
    writeFileSync(path, readFileSync(backup));
    writeFileSync(join(filesLocation(target), keyOf(document)), "damaged");
    expect(await backUpStore(path, target)).toMatchObject({ path: `${path}.incomplete`, files: 0 });
    expect(readFileSync(path).equals(readFileSync(backup))).toBe(true);

    const files = await openFileStore(filesLocation(target));
    expect([await restoreFiles(path, files), await restoreFiles(path, files)]).toEqual([[document], []]);
    expect(await backUpStore(path, target)).toMatchObject({ path, files: 1, lost_files: [] });
  });

  test("refuses a place that holds no store", async () => {
    await expect(backUpStore(newPath(), await emptyStore())).rejects.toThrow("nothing to back up");
  });

  test("names a file that the store has lost, and saves the rest", async () => {
    const path = newPath();
    const summary = await backUpStore(path, { ...service.options, files: newPath() });
    expect(summary.lost_files).toEqual([{ sha256: document, problem: "missing" }]);
    expect(await restoreStore(path, await emptyStore(null))).toMatchObject({ rows: summary.rows, files: 0 });
  });
});

describe("as the schema grows", () => {
  const migration = (name: string, statements: string): Migration => ({
    name,
    up: (db, id) => runStatements(db, statements.replace("$id", id)),
  });
  const NEXT = [
    ...MIGRATIONS,
    migration(
      "900-notes",
      "create table notes (id $id, body text); insert into notes (body) values ('seeded')",
    ),
  ];

  async function storeAt(migrations: Migration[]) {
    const options = await emptyStore();
    await using(options, async (database) => {
      await database.transaction((db) => applyMigrations(db, database.dialect, migrations));
      await unlockVault(database, options);
    });
    return options;
  }

  test("an older backup is migrated as it is restored", async () => {
    const target = await emptyStore();
    const later = migration("900-rename", "alter table labs rename column code to short_code");
    await restoreStore(backup, target, [...MIGRATIONS, later]);
    expect(await query(target, "select short_code from labs")).toEqual([
      { short_code: expect.stringMatching(/^T/) },
    ]);
  });

  test("a restore that fails at its very last step leaves nothing, and can be run again", async () => {
    const target = await emptyStore();
    await expect(
      restoreStore(backup, target, [...MIGRATIONS, migration("900-bad", "drop table absent")]),
    ).rejects.toThrow("absent");
    expect(await contentsOf(target)).toEqual({});
    await restoreStore(backup, target);
  });

  test("a new table is covered, a deleted row's id is not given out again, and an older program refuses it", async () => {
    const [source, path] = [await storeAt(NEXT), newPath()];
    await query(source, "insert into notes (body) values ('kept'), ('deleted')");
    await query(source, "delete from notes where id = 3");
    await expect(backUpStore(path, source)).rejects.toThrow("The database is newer");
    expect(readdirSync(scratch).filter((name) => name.endsWith(".partial"))).toEqual([]);
    await backUpStore(path, source, NEXT);

    for (const target of [await emptyStore(), await emptyStore(null)]) {
      await expect(restoreStore(path, target)).rejects.toThrow("The backup is newer");
      await restoreStore(path, target, NEXT);
      await query(target, "insert into notes (body) values ('new')");
      expect(await query(target, "select id from notes order by id")).toEqual([
        { id: 1 },
        { id: 2 },
        { id: 4 },
      ]);
    }
  });

  test("long rows are read a few at a time", async () => {
    const source = await storeAt(NEXT);
    for (let n = 0; n < 5; n++)
      await query(source, `insert into notes (body) values ('${"x".repeat(2 ** 21)}')`);
    const notes = (await tablesAfter(NEXT)).filter(({ name }) => name === "notes");
    const sizes: number[] = [];
    await using(source, async ({ read }) => {
      for await (const page of pagesOf(read, notes[0])) sizes.push(page.length);
    });
    expect(sizes).toEqual([3, 2, 1]);
  });

  test.each([
    ["create table notes (body text)", "needs a primary key"],
    ["create table notes (id $id, body blob)", "cannot be backed up as BLOB"],
  ])("a table that could not be carried over is refused: %s", async (statement, message) => {
    await expect(tablesAfter([migration("900-notes", statement)])).rejects.toThrow(message);
  });
});
