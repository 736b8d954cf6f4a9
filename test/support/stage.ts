import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVault } from "../../src/platform/secrets/vault.ts";
import type { Store } from "../../src/platform/store.ts";
import { openStore } from "../../src/store.ts";
import { newLab, type TestLab } from "./lab.ts";
import { freePort } from "./machine.ts";
import { assay, type Serving, serve } from "./program.ts";

/** A store of its own, and the real processes that serve it. */
export async function createStage(databaseUrl?: string, env: Record<string, string> = {}) {
  const data = mkdtempSync(join(tmpdir(), "assay-stage-"));
  const masterKey = "a made-up master key that only tests ever use";
  const launch = {
    env: { ASSAY_MASTER_KEY: masterKey, ASSAY_DATA: data, ASSAY_DATABASE_URL: databaseUrl ?? "", ...env },
  };
  const ports = [await freePort(), await freePort()];
  const servers: Serving[] = [];
  const urlOf = (index: number) => `http://127.0.0.1:${ports[index]}`;
  const open = () => openStore({ data, databaseUrl, masterKey });

  return {
    data,
    env: launch.env,
    servers,
    urlOf,
    run: (...args: string[]) => assay(args, launch),
    /** Server `index` always has the same port, so that its clients find it again. */
    async start(index = 0) {
      const options = ["--rate-limit", "0", "--log-level", "error", "--public-url", "https://lims.example"];
      servers[index] = await serve(["--port", String(ports[index]), ...options], launch);
    },
    openStore: open,
    /** The store is open only while it is written to, so that a server that is killed was its only user. */
    async newLab(url = () => urlOf(0)): Promise<TestLab> {
      const briefly = (method: "write" | "createLab") => async (first, work) => {
        const { writer, database } = await open();
        return writer[method](first, work).finally(database.close);
      };
      const writer = { write: briefly("write"), createLab: briefly("createLab") };
      return newLab({ writer, vault: createVault(masterKey) } as Store, url);
    },
    async download(link: string): Promise<Buffer> {
      const response = await fetch(urlOf(0) + new URL(link).pathname);
      if (!response.ok) throw new Error(`A link gave ${await response.text()}`);
      return Buffer.from(await response.arrayBuffer());
    },
    async remove() {
      await Promise.all(servers.map((server) => server.stop("SIGKILL")));
      rmSync(data, { recursive: true, force: true });
    },
  };
}

export type Stage = Awaited<ReturnType<typeof createStage>>;
