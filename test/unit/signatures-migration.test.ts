import { sql } from "kysely";
import { expect, test } from "vitest";
import { fromJson } from "../../src/platform/database/json.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test("a signature of release 0.17.0 goes to the lab's one person of its name", async () => {
  const database = await openRelease("0.17.0");

  // The release's one person is the Lab Director.
  const files = ["Lab Director", "Twin", "Buyer"].map((signatory_name) => ({
    kind: "signature",
    signatory_name,
  }));
  await database.transaction(async (db) => {
    await sql`update labs set files = ${JSON.stringify(files)}`.execute(db);
    await sql`insert into people (lab_id, client_id, email, name, role, created_at) values
      (1, null, 'a@example.com', 'Twin', 'admin', ''), (1, null, 'b@example.com', 'Twin', 'admin', ''),
      (1, 1, 'c@example.com', 'Buyer', 'admin', '')`.execute(db);
  });
  await migrate(database);

  const lab = await database.read.selectFrom("labs").select("files").executeTakeFirstOrThrow();
  expect(fromJson(lab.files).map(({ person_id }) => person_id)).toEqual([1, undefined, undefined]);
});
