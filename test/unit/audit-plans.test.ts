import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { selectForPage, type TrailFilters } from "../../src/lab/audit/filters.ts";
import { entriesOfLab, oldestFirstUpTo } from "../../src/lab/audit/trail.ts";
import { wholeLab } from "../../src/platform/actor.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openSqlite } from "../../src/platform/database/sqlite.ts";

test.each<[TrailFilters, string]>([
  [{ subject_type: "batch" }, "subject_type=?"],
  [{ subject_type: "sample", action: "sample.withdrawn" }, "action=?"],
  [{ subject_id: "7" }, "subject_id=?"],
  [{ actor_type: "system" }, "actor_id=?"],
  [{ actor_id: "7" }, "actor_id=?"],
  [{ since: "2026-01-01T00:00:00.000Z", until: "2026-02-01T00:00:00.000Z" }, "seq>? AND seq<?"],
])("an audit page of %j is read from an index, in order", async (filters, condition) => {
  const database = await openSqlite(":memory:");
  onTestFinished(database.close);
  await migrate(database);
  const plan = await database.transaction(async (db) => {
    const { entries } = await selectForPage(db, wholeLab(1), filters);
    const page = sql`select * from ${entries.orderBy("seq", "desc").limit(101)}`;
    return JSON.stringify((await sql`explain query plan ${page}`.execute(db)).rows);
  });
  expect(plan).toContain(`(lab_id=? AND ${condition})`);
  expect(plan).not.toContain("TEMP B-TREE");
});

test("an export gives each entry once, and lets other work run while it passes over many", async () => {
  const database = await openSqlite(":memory:");
  onTestFinished(database.close);
  await database.transaction(async (db) => {
    await sql`create table audit_entries as
      with recursive numbers (seq) as (select 1 union all select seq + 1 from numbers where seq < 10010)
      select 1 as lab_id, seq from numbers`.execute(db);
    const wanted = [1, 4999, 5000, 5001, 10000];
    const entries = entriesOfLab(db, 1).where("seq", "in", [...wanted, 10001]);
    const seen: unknown[] = [];
    for await (const { seq } of oldestFirstUpTo(entries, 10000)) {
      seen.push(seq);
      if (seq === 4999) setImmediate(() => seen.push("other work"));
    }
    expect(seen).toEqual([1, 4999, "other work", 5000, 5001, 10000]);
  });
});
