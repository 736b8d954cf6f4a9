import { chmod, mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Database } from "./database.ts";

export interface DatabaseOptions {
  /** The data folder. */
  data: string;
  databaseUrl?: string | undefined;
}

/** Connects without migrating. Only the driver in use is loaded. */
export async function openDatabase({ data, databaseUrl }: DatabaseOptions): Promise<Database> {
  if (databaseUrl) {
    if (!/^postgres(ql)?:\/\//.test(databaseUrl)) {
      throw new Error("The database URL must start with postgres://. Leave it out to use SQLite.");
    }
    const { openPostgres } = await import("./postgres.ts");
    return openPostgres(databaseUrl);
  }
  const path = join(data, "assay.sqlite");
  const { openSqlite } = await import("./sqlite.ts");
  try {
    await mkdir(data, { recursive: true, mode: 0o700 });
    const database = await openSqlite(path);
    // The folder may be one that others can read. Files that belong to another user are that user's to protect.
    await Promise.allSettled(["", "-wal", "-shm"].map((ending) => chmod(path + ending, 0o600)));
    return database;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_DLOPEN_FAILED") {
      throw new Error(
        `SQLite was built for another Node than ${process.version}. Run \`npm rebuild better-sqlite3\` in Assay's folder.`,
      );
    }
    throw new Error(`Cannot open ${path}: ${error instanceof Error ? error.message : error}`);
  }
}
