import { sql } from "kysely";
import { expect, test } from "vitest";
import { labSettings } from "../../src/lab/accounts/profile.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test.each([
  ["ca", true, true],
  ["ca", false, false],
  ["or", true, false],
])(
  "a lab of %s (mapped: %s) files first: %s, and its clients keep what they had",
  async (regulator, isMapped, expected) => {
    const database = await openRelease("0.17.0");
    await database.transaction(async (db) => {
      await sql`update labs set profile = json_set(profile, '$.regulator', ${regulator})`.execute(db);
      await sql`delete from metrc_mappings`.execute(db);
      if (isMapped)
        await sql`insert into metrc_mappings select lab_id, id, null, '', '', '[]' from test_packages`.execute(
          db,
        );
    });
    await migrate(database);

    const lab = await database.read.selectFrom("labs").select("settings").executeTakeFirstOrThrow();
    expect(labSettings(lab).release_after_filing).toBe(expected);
    const { rows } = await sql`select distinct last_released = released_version as kept, taken_back, holds
    from samples where published_version is not null`.execute(database.read);
    expect(rows).toEqual([{ kept: 1, taken_back: null, holds: null }]);
  },
);
