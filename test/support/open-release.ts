import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../src/platform/database/open-database.ts";

/** A copy of a kept release's database, not yet migrated, which lasts until the test ends. */
export async function openRelease(version: string) {
  const data = mkdtempSync(join(tmpdir(), "assay-test-"));
  cpSync(`test/fixtures/releases/${version}/data`, data, { recursive: true });
  const database = await openDatabase({ data });
  onTestFinished(() => database.close().then(() => rmSync(data, { recursive: true })));
  return database;
}
