import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished, vi } from "vitest";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openDatabase } from "../../src/platform/database/open-database.ts";

/** The tables and indexes that SQLite reads for a query. It keeps no statistics, so an empty store shows them. */
export async function planOf(query, shown = /^(?:SEARCH|SCAN)/): Promise<string[]> {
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
  return steps.map(({ detail }) => detail).filter((step) => shown.test(step));
}
