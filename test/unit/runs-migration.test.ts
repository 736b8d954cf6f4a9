import { sql } from "kysely";
import { expect, test } from "vitest";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test.each([
  [{ value: "0.45" }, "passed"],
  [{ finding: "above_uloq", max: "1.2" }, "waiting"],
])("an earlier release's passed duplicate of %j is %s after the upgrade", async (lead, status) => {
  const database = await openRelease("0.17.0");
  const results = JSON.stringify([{ name: "lead", ...lead }]);
  await database.transaction((db) =>
    sql`update controls set kind = 'duplicate', status = 'passed', results = ${results},
      sample_id = (select min(sample_id) from batch_samples where batch_id = controls.batch_id)`.execute(db),
  );
  await migrate(database);

  const { rows } = await sql`select distinct status from controls`.execute(database.read);
  expect(rows).toEqual([{ status }]);
});
