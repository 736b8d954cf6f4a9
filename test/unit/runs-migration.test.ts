import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openDatabase } from "../../src/platform/database/open-database.ts";

test.each([
  [{ value: "0.45" }, "passed"],
  [{ finding: "above_uloq", max: "1.2" }, "waiting"],
])("an earlier release's passed duplicate of %j is %s after the upgrade", async (lead, status) => {
  const data = mkdtempSync(join(tmpdir(), "assay-test-"));
  cpSync("test/fixtures/releases/0.17.0/data", data, { recursive: true });
  const database = await openDatabase({ data });
  onTestFinished(() => database.close().then(() => rmSync(data, { recursive: true })));
  const results = JSON.stringify([{ name: "lead", ...lead }]);
  await database.transaction((db) =>
    sql`update controls set kind = 'duplicate', status = 'passed', results = ${results},
      sample_id = (select min(sample_id) from batch_samples where batch_id = controls.batch_id)`.execute(db),
  );
  await migrate(database);

  const { rows } = await sql`select distinct status from controls`.execute(database.read);
  expect(rows).toEqual([{ status }]);
});
