import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { affectedByBatch, affectedByEquipment } from "../../../src/lab/quality/affected.ts";
import { migrate } from "../../../src/platform/database/migrate.ts";
import { openDatabase } from "../../../src/platform/database/open-database.ts";

/** The tables and indexes that SQLite reads for a query. It keeps no statistics, so an empty store shows them. */
async function planOf(query): Promise<string[]> {
  const data = mkdtempSync(join(tmpdir(), "assay-test-"));
  const database = await openDatabase({ data });
  onTestFinished(() => database.close().then(() => rmSync(data, { recursive: true })));
  await migrate(database);

  const prepare = vi.spyOn(Sqlite.prototype, "prepare");
  await query(database.read);
  const [[text]] = prepare.mock.calls;
  const sqlite: any = prepare.mock.contexts[0];
  prepare.mockRestore();
  const steps = sqlite.prepare(`explain query plan ${text}`).all(text.match(/\?/g)?.map(() => 1));
  return steps.map(({ detail }) => detail).filter((step) => /^(?:SEARCH|SCAN)/.test(step));
}

test.each([
  ["a batch", (db) => affectedByBatch(db, { lab_id: 1, id: 1 } as never), []],
  ["a lot", (db) => affectedByEquipment(db, 1, 1, {}), [/equipment_id=\?\)/, /rowid=/]],
  [
    "a lot, on a later page",
    (db) => affectedByEquipment(db, 1, 1, { cursor: "c64" }),
    [/equipment_id=\?\)/, /rowid=/],
  ],
  [
    "an instrument over a period",
    (db) => affectedByEquipment(db, 1, 1, { from: "2026-03-01", to: "2026-03-07" }),
    [/batches_by_day .*<expr>>\? AND <expr><\?/, /equipment_id=\? AND batch_id=\?/],
  ],
])("the recall of %s reads only its own batches and their samples", async (_, query, ofBatches) => {
  const steps = [/publication_batches .*batch_id=\?\)/, ...ofBatches, /samples .* AND id=\?\)/];
  expect(await planOf(query)).toEqual(steps.map((step) => expect.stringMatching(step)));
});
