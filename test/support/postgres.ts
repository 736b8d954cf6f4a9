import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { findProgram, freePort } from "./machine.ts";

const DEBIAN_HOME = "/usr/lib/postgresql";

/** The folder of PostgreSQL's server programs, which Debian keeps off the PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_HOME)
    ? readdirSync(DEBIAN_HOME).sort((a, b) => Number(b) - Number(a))
    : [];
  const initdb =
    findProgram("initdb") ??
    versions.map((version) => join(DEBIAN_HOME, version, "bin/initdb")).find(existsSync);
  return initdb && dirname(initdb);
}

export interface Postgres {
  url: string;
  start(): void;
  /** `immediate` is a crash: the next start recovers from the log. */
  stop(mode?: "fast" | "immediate"): void;
  remove(): void;
}

/** A throwaway server on loopback. */
export async function startPostgres(): Promise<Postgres> {
  const programs = findPostgres();
  if (!programs) throw new Error("PostgreSQL is not installed.");
  const folder = mkdtempSync(join(tmpdir(), "assay-postgres-"));
  const data = join(folder, "data");
  const port = await freePort();

  // PostgreSQL refuses to run as root.
  const asRoot = process.getuid?.() === 0;
  if (asRoot) execFileSync("chown", ["postgres", folder]);
  function run(program: string, ...args: string[]): void {
    const command = [
      ...(asRoot ? ["runuser", "-u", "postgres", "--"] : []),
      join(programs as string, program),
      ...args,
    ];
    execFileSync(command[0] as string, command.slice(1), { cwd: folder, stdio: "pipe" });
  }

  run("initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
  appendFileSync(
    join(data, "postgresql.conf"),
    `listen_addresses = '127.0.0.1'\nport = ${port}\nunix_socket_directories = ''\nmax_connections = 300\n`,
  );
  const postgres: Postgres = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => run("pg_ctl", "start", "-w", "-D", data, "-l", join(folder, "log")),
    stop: (mode = "fast") => run("pg_ctl", "stop", "-w", "-D", data, "-m", mode),
    remove() {
      if (existsSync(join(data, "postmaster.pid"))) postgres.stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
  postgres.start();
  return postgres;
}

/** Makes an empty database on a server, and gives its URL. */
export async function createDatabase(serverUrl: string): Promise<string> {
  const name = `assay_${randomBytes(6).toString("hex")}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return serverUrl.replace(/[^/]*$/, name);
}
