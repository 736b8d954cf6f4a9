import { sql } from "kysely";
import { expect, test } from "vitest";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test("what release 0.17.0 sent to Metrc is tied to the lab's address, and what a person marked is not", async () => {
  const database = await openRelease("0.17.0");

  await database.transaction(async (db) => {
    await sql`update metrc_settings set base_url = 'https://sandbox.metrc.example'`.execute(db);
    await sql`insert into filings (lab_id, sample_id, state, step_at, beside_others, quantities) values
      (1, 'sent', 'filed', '2026-03-18T00:00:00.000Z', 0, '[]'), (1, 'marked', 'filed', null, 0, '[]')`.execute(
      db,
    );
  });
  await migrate(database);

  const { rows } = await sql`select sample_id, base_url, sandbox from filings order by id`.execute(
    database.read,
  );
  expect(rows).toEqual([
    { sample_id: "sent", base_url: "https://sandbox.metrc.example", sandbox: 1 },
    { sample_id: "marked", base_url: null, sandbox: 0 },
  ]);
});
