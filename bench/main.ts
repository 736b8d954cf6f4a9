import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createDatabase, findPostgres, startPostgres } from "../test/support/postgres.ts";
import { nightlyBackup } from "./backups.ts";
import { batches } from "./batches.ts";
import { browser } from "./browser.ts";
import { readsBesideRendering, rendering } from "./certificates.ts";
import { dashboard } from "./dashboard.ts";
import { movingIn } from "./history.ts";
import { imports } from "./imports.ts";
import { lists } from "./lists.ts";
import { memory } from "./memory.ts";
import { panelSize } from "./panel-size.ts";
import type { DatabaseKind, Setting } from "./setting.ts";
import { throughput } from "./throughput.ts";
import { workday } from "./workday.ts";
import { worksheet } from "./worksheet.ts";
import { certificatesZip } from "./zip.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    database: { type: "string", default: "" },
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "3" },
    minutes: { type: "string", default: "10" },
    samples: { type: "string", default: "20000" },
  },
});

const PARTS: Record<string, (setting: Setting) => Promise<void>> = {
  throughput,
  workday,
  size: panelSize,
  rendering,
  beside: readsBesideRendering,
  lists,
  imports,
  history: movingIn,
  dashboard,
  batches,
  worksheet,
  zip: certificatesZip,
  backups: nightlyBackup,
  browser: (setting) => browser(setting, Number(values.samples)),
  memory: (setting) => memory(setting, Number(values.minutes)),
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${Object.keys(PARTS).join(", ")}.`);

const postgres = findPostgres() ? await startPostgres() : null;
if (!postgres) console.log("Skipped PostgreSQL, which is missing. Get it with: apt-get install postgresql");
const available: DatabaseKind[] = postgres ? ["SQLite", "PostgreSQL"] : ["SQLite"];
const scratch = mkdtempSync(join(tmpdir(), "assay-bench-"));

const setting: Setting = {
  databases: available.filter((name) => name.toLowerCase().startsWith(values.database.toLowerCase())),
  rounds: Number(values.rounds),
  seconds: Number(values.seconds),
  emptyStore: async (database) => ({
    data: mkdtempSync(join(scratch, "store-")),
    databaseUrl: postgres && database === "PostgreSQL" ? await createDatabase(postgres.url) : undefined,
    masterKey: "a made-up master key that only the benchmark uses",
  }),
};

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
try {
  for (const [name, run] of Object.entries(PARTS)) {
    if (positionals.length === 0 || positionals.includes(name)) await run(setting);
  }
} finally {
  postgres?.remove();
  rmSync(scratch, { recursive: true, force: true });
}
