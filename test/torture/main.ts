import { parseArgs } from "node:util";
import { createDatabase, findPostgres, startPostgres } from "../support/postgres.ts";
import { backupUnderLoad } from "./backups.ts";
import { crashes } from "./crashes.ts";
import { fuzz } from "./fuzz.ts";
import { HEAVY_INPUTS, withHeavyInput } from "./heavy-inputs.ts";
import { killedBackups } from "./nightly-backups.ts";
import { type Random, seeded } from "./random.ts";

const { values } = parseArgs({
  options: {
    short: { type: "boolean" },
    kills: { type: "string" },
    requests: { type: "string" },
    seed: { type: "string" },
    only: { type: "string", default: "" },
  },
});
const seed = Number(values.seed ?? Math.floor(Math.random() * 1e9));
const size = {
  kills: Number(values.kills ?? (values.short ? 5 : 100)),
  requests: Number(values.requests ?? (values.short ? 2500 : 100_000)),
};

async function round(name: string, run: (random: Random) => Promise<string>) {
  if (name.includes(values.only)) console.log(`${name}: ${await run(seeded(seed))}`);
}

console.log(`Seed ${seed}. This tests crashes of processes, not loss of power.`);
await round("crashes on SQLite", (random) => crashes(random, size.kills));
await round("kills of nightly backups", (random) => killedBackups(random, Math.ceil(size.kills / 3)));
await round("mutations on SQLite", (random) => fuzz(random, size.requests));
for (const [name, prepare] of Object.entries(HEAVY_INPUTS)) {
  await round(`heavy input, ${name}`, () => withHeavyInput(prepare));
}

if (findPostgres()) {
  const postgres = await startPostgres();
  const empty = () => createDatabase(postgres.url);
  try {
    await round("crashes on PostgreSQL", (random) => crashes(random, Math.max(5, size.kills / 2), postgres));
    await round("mutations on PostgreSQL", async (random) =>
      fuzz(random, Math.ceil(size.requests / 5), await empty()),
    );
    await round("backup, SQLite to PostgreSQL", async (random) =>
      backupUnderLoad(random, undefined, await empty()),
    );
    await round("backup, PostgreSQL to SQLite", async (random) =>
      backupUnderLoad(random, await empty(), undefined),
    );
  } finally {
    postgres.remove();
  }
} else {
  console.log("Skipped the rounds on PostgreSQL, which is missing. Get it with: apt-get install postgresql");
}
