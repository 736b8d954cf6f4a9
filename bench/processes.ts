import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { StoreOptions } from "../src/platform/store.ts";
import { ASSAY } from "../test/support/program.ts";

export interface Running extends AsyncDisposable {
  url: string;
  /** The resident memory of the process and its children, in MB. */
  memory(): number;
}

async function start(args: string[], env: Record<string, string | undefined>): Promise<Running> {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  const url = /listening on (\S+)/.exec(String(greeting))?.[1];
  if (!url) throw new Error(`${args.join(" ")} did not start.`);
  return {
    url,
    memory() {
      const rows = String(execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="]))
        .trim()
        .split("\n");
      const family = rows
        .map((row) => row.trim().split(/\s+/).map(Number))
        .filter(([pid, parent]) => [pid, parent].includes(child.pid));
      return family.reduce((sum, [, , kibibytes = 0]) => sum + (kibibytes * 1024) / 1e6, 0);
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}

function storeEnvironment({
  data,
  databaseUrl,
  masterKey,
}: StoreOptions): Record<string, string | undefined> {
  return { ASSAY_DATA: data, ASSAY_DATABASE_URL: databaseUrl, ASSAY_MASTER_KEY: masterKey };
}

/** As it runs by default, request log included, but for the rate limit and nightly backups. */
export function startAssay(store: StoreOptions): Promise<Running> {
  return start(
    [...ASSAY, "serve", "--port", "0", "--rate-limit", "0", "--backup-to", "off"],
    storeEnvironment(store),
  );
}

export function runAssay(store: StoreOptions, ...args: string[]): void {
  execFileSync(process.execPath, [...ASSAY, ...args], {
    env: { ...process.env, ...storeEnvironment(store) },
  });
}

export function startFloor({ data, databaseUrl }: StoreOptions): Promise<Running> {
  return start(["--import", "tsx", fileURLToPath(new URL("floor.ts", import.meta.url))], {
    FLOOR_DATA: data,
    FLOOR_DATABASE_URL: databaseUrl,
  });
}
