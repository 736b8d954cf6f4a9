import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Database, Db } from "../database/database.ts";
import { acrossLabs } from "../database/scoped.ts";
import { addSetting, readSetting, writeSetting } from "../database/store-settings.ts";
import type { FileStore } from "./file-store.ts";

// A database and its file store hold the same random id, so that a mismatched pair is refused.
const ID = "store_id";
const BOUND = "file_store_bound";

/** Refuses a file store that belongs to another database, or that cannot read back what is written to it. */
export async function bindFiles(database: Database, files: FileStore): Promise<void> {
  // Committed before the file store gets the id, so that a crash in between leaves no orphaned id there.
  await database.transaction((db) => addSetting(db, ID, randomUUID()));
  await database.transaction(async (db) => {
    // The row is the lock: of two first starts, one binds while the other waits here.
    const isFirst = await addSetting(db, BOUND, "yes");
    const [id, owner] = [await storeId(db), await files.owner()];
    if (owner !== null && owner !== id) throw foreignStore(files);
    if (owner === null) await (isFirst ? demandMatch(db, files) : Promise.reject(wrongStore(files)));
    await files.setOwner(id ?? "");
  });
}

/** For read-only commands: a new, empty database must not be mistaken for one that was lost. */
export async function refuseForeignFiles(db: Db, files: FileStore): Promise<void> {
  const owner = await files.owner();
  if (owner !== null && owner !== (await storeId(db))) throw foreignStore(files);
}

/** Makes this the database's file store, whatever it was before. Another database that uses it goes on working. */
export async function adoptFiles(
  db: Db,
  files: FileStore,
  idIfUnowned: string = randomUUID(),
): Promise<void> {
  const id = (await files.owner()) ?? idIfUnowned;
  await writeSetting(db, ID, id);
  await addSetting(db, BOUND, "yes");
  await files.setOwner(id);
}

export function storeId(db: Db): Promise<string | undefined> {
  return readSetting(db, ID);
}

/** Release 0.16 wrote no id, so the first start after an upgrade checks the files themselves. */
async function demandMatch(db: Db, files: FileStore): Promise<void> {
  const known = await acrossLabs(db).selectFrom("stored_files").select("sha256").limit(20).execute();
  for (const { sha256 } of known) if ((await files.open(sha256))?.destroy()) return;
  if (known.length > 0) throw wrongStore(files);
  const { rows: labs } = await sql`select 1 from labs limit 1`.execute(db);
  if (labs.length === 0 && (await files.holdsFiles())) throw foreignStore(files);
}

function foreignStore({ name }: FileStore): Error {
  return new Error(
    `The file store ${name} belongs to another database. Check --data, --database-url and --files. If the database was lost, bring it back with \`assay restore\`; to go on without it, run \`assay files adopt\`.`,
  );
}

function wrongStore({ name }: FileStore): Error {
  return new Error(
    `${name} is not this database's file store. Give every server the same --files. If the files were lost, run \`assay files restore\` with a backup, then \`assay files adopt\`.`,
  );
}
