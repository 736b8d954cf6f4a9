import { sql } from "kysely";
import { expect, test } from "vitest";
import { testsOf } from "../../src/lab/samples/tests/sample-tests.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { openRelease } from "../support/open-release.ts";

test("samples of release 0.16.0 get their tests, and a client's words stay the client's", async () => {
  const database = await openRelease("0.16.0");

  // The samples are an amended one, one with an uploaded certificate, and a withdrawn one with a new draft.
  // Here each orders metals and microbials, and the client placed the first with words of its own.
  await database.transaction(async (db) => {
    await sql`update samples set test_type_ids = '[7,4]'`.execute(db);
    await sql`update samples set regulator_sample_id = ' TAG ',
      fields = json_set(fields, '$.date_received', '2020-01-01', '$.notes', 'Organic') where seq < 3`.execute(
      db,
    );
    await sql`update audit_entries set actor_id = cast((select id from api_keys where client_id is not null) as text)
      where action = 'sample.created' and subject_id like '%.0001'`.execute(db);
  });
  await migrate(database);

  const lab = ofLab(database.read, 1);
  const samples = await lab.selectFrom("samples").selectAll().orderBy("seq").execute();
  const rows = await lab
    .selectFrom("sample_tests")
    .selectAll()
    .orderBy("seq")
    .orderBy("test_type_id")
    .execute();
  expect(rows).toMatchObject(samples.flatMap(testsOf));
  expect(
    rows.map(({ state, backlog, first_published_at }) => [state, backlog, first_published_at !== null]),
  ).toEqual([
    ["waiting", 1, false],
    ["published", 0, true],
    ["published", 0, true],
    ["published", 0, true],
    ["waiting", 1, false],
    ["results", 1, true],
  ]);
  expect(samples).toMatchObject([
    { client_stated: '["date_received","notes"]', regulator_sample_id: "TAG" },
    { client_stated: "[]" },
    { client_stated: "[]" },
  ]);
  expect([rows[0]?.received_on, rows[2]?.received_on]).toEqual([samples[0]?.verified_on, "2020-01-01"]);
});

test("a due date that a client gave a sample which has yet to come becomes its wish", async () => {
  const database = await openRelease("0.17.0");

  // The client ordered the first, and the lab the second.
  await database.transaction(async (db) => {
    await sql`update samples set queue = 'to_receive', verified_on = null, received_on = null, due_date = '2020-01-01',
      next_due = '2020-01-01' where seq < 3`.execute(db);
    await sql`update sample_tests set due_date = '2020-01-01'`.execute(db);
    await sql`update audit_entries set changes = '{"due_date":{"from":null,"to":"2020-01-01"}}'
      where action = 'sample.created'`.execute(db);
    await sql`update audit_entries set actor_id = cast((select id from api_keys where client_id is not null) as text)
      where action = 'sample.created' and subject_id like '%.0001'`.execute(db);
  });
  await migrate(database);

  const lab = ofLab(database.read, 1);
  expect(
    await lab.selectFrom("samples").selectAll().where("seq", "<", 3).orderBy("seq").execute(),
  ).toMatchObject([
    { client_stated: '["due_date"]', due_date: null, next_due: null },
    { client_stated: "[]", due_date: "2020-01-01", next_due: "2020-01-01" },
  ]);
  expect(await lab.selectFrom("sample_tests").select("due_date").where("seq", "=", 1).execute()).toEqual([
    { due_date: null },
  ]);
});
