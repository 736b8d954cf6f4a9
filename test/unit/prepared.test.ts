import { sql } from "kysely";
import { expect, test } from "vitest";
import { prepared } from "../../src/platform/database/prepared.ts";
import { openSqlite } from "../../src/platform/database/sqlite.ts";

test("a prepared query takes each call's own values, for any number of shapes", async () => {
  const database = await openSqlite(":memory:");
  const echo = prepared((db, values: Record<string, number | null>) =>
    db.selectNoFrom(
      Object.entries(values).map(([name, value]) => (value === null ? sql`'none'` : sql.val(value)).as(name)),
    ),
  );
  for (let round = 0; round < 2; round++) {
    for (let shape = 0; shape < 50; shape++) {
      const [row] = await echo(database.read, { a: round, [`b${shape >> 1}`]: shape % 2 ? shape : null });
      expect(row).toEqual({ a: round, [`b${shape >> 1}`]: shape % 2 ? shape : "none" });
    }
  }
  await database.close();
});

test("a prepared update leaves alone a column whose value is undefined", async () => {
  const database = await openSqlite(":memory:");
  const update = prepared((db: any, columns: object) => db.updateTable("pair").set(columns).returningAll());
  const rows = await database.transaction(async (db) => {
    await sql`create table pair as select 1 as a, 1 as b`.execute(db);
    return [...(await update(db, { a: 2, b: 2 })), ...(await update(db, { a: 3, b: undefined }))];
  });
  expect(rows).toEqual([
    { a: 2, b: 2 },
    { a: 3, b: 2 },
  ]);
  await database.close();
});

test("a prepared query takes each call's own lists and rows, of any length", async () => {
  const database = await openSqlite(":memory:");
  const insert = prepared((db: any, { rows }: { rows: object[] }) => db.insertInto("pair").values(rows));
  const select = prepared((db: any, { ids }: { ids: number[] }) =>
    db.selectFrom("pair").selectAll().where("a", "in", ids).orderBy("a"),
  );
  await database.transaction(async (db) => {
    await sql`create table pair (a, b)`.execute(db);
    for (let call = 0; call < 40; call++) {
      const ids = Array.from({ length: 1 + (call % 20) }, (_, place) => call * 100 + place);
      // A cell that is null in one call has a value in the next of that length.
      const rows = ids.map((a) => ({ a, b: (a % 2 === 0) === call < 20 ? null : `of ${a}` }));
      await insert(db, { rows });
      expect(await select(db, { ids })).toEqual(rows);
    }
  });
  await database.close();
});
