import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, inject, onTestFinished, test, vi } from "vitest";
import { backUpStore } from "../../src/platform/backup/back-up.ts";
import { restoreStore } from "../../src/platform/backup/restore.ts";
import { explain } from "../../src/platform/explain.ts";
import { writeDurably } from "../../src/platform/files/durable.ts";
import { scratchPath } from "../../src/platform/files/scratch.ts";
import { type ServerOptions, startServer } from "../../src/server.ts";
import { createApi } from "../support/api.ts";
import { newLab } from "../support/lab.ts";
import { createDatabase } from "../support/postgres.ts";
import { ASSAY, assay } from "../support/program.ts";
import { SERVER_DEFAULTS } from "../support/service.ts";
import { sending } from "../support/uploads.ts";

const scratch = mkdtempSync(join(tmpdir(), "assay-mistakes-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const newFolder = () => mkdtempSync(join(scratch, "folder-"));
const masterKey = "a made-up master key that only tests ever use";

type Store = Pick<ServerOptions, "data" | "databaseUrl" | "files" | "masterKey">;
const start = (store: Store) => startServer({ ...SERVER_DEFAULTS, ...store });
const startAndStop = async (store: Store) => (await start(store)).close();

/** Leaves a lab with one order and its document in the store. */
async function work(store: Store, document: Uint8Array = Buffer.from("A made-up manifest")) {
  const server = await start(store);
  const lab = await newLab(server.services, () => server.url);
  const { id } = await lab.newOrder();
  await lab.ok.post(`/v0/labs/order/${id}/document`, {}, sending(document, "manifest.txt"));
  await server.close();
  return { key: lab.key, id };
}

test("with the database deleted, nothing starts and no backup is made or replaced, until it is restored", async () => {
  const [store, backup] = [{ data: newFolder() }, join(newFolder(), "b.tar")];
  const { key, id } = await work(store);
  await backUpStore(backup, store);
  const good = readFileSync(backup);

  rmSync(join(store.data, "assay.sqlite"));
  await expect(start(store)).rejects.toThrow(/belongs to another database.*assay restore/);
  for (const path of [backup, `${backup}.2`])
    await expect(backUpStore(path, store)).rejects.toThrow("belongs to another database");
  expect(readFileSync(backup).equals(good)).toBe(true);

  await restoreStore(backup, store);
  const server = await start(store);
  onTestFinished(server.close);
  expect(
    (await createApi(() => server.url, key).ok.get(`/v0/labs/order/${id}`)).order.documents,
  ).toHaveLength(1);
});

test.each([
  ["assay.sqlite", "belongs to another database"],
  ["files", "is not this database's file store"],
])("a data folder of release 0.16.0 does not start without its %s", async (name, message) => {
  const data = newFolder();
  cpSync("test/fixtures/releases/0.16.0/data", data, { recursive: true });
  rmSync(join(data, name), { recursive: true });
  await expect(start({ data, masterKey })).rejects.toThrow(message);
});

test.skipIf(!inject("postgresUrl"))(
  "a server that joins PostgreSQL must bring the shared files",
  async () => {
    const shared = { databaseUrl: await createDatabase(inject("postgresUrl") as string), masterKey };
    const files = newFolder();
    await Promise.all([1, 2].map(() => startAndStop({ ...shared, data: newFolder(), files })));
    await expect(start({ ...shared, data: newFolder() })).rejects.toThrow(
      "Give every server the same --files",
    );
  },
);

test("lost files come back from a backup, into a store that is then adopted", async () => {
  const [data, backup] = [newFolder(), join(newFolder(), "b.tar")];
  await work({ data });
  await backUpStore(backup, { data });
  rmSync(join(data, "files"), { recursive: true });
  await expect(start({ data })).rejects.toThrow("assay files restore");

  expect((await assay(["files", "restore", backup, "--data", data])).stdout).toContain("Put 1 files back");
  expect((await assay(["files", "adopt", "--data", data])).code).toBe(0);
  await startAndStop({ data });
});

test("an interrupted backup leaves nothing, and what a killed one left goes with the next", async () => {
  const [data, folder] = [newFolder(), newFolder()];
  await work({ data }, Buffer.from(randomBytes(10_000_000).toString("hex")));
  async function interrupt(signal: NodeJS.Signals) {
    const child = spawn(process.execPath, [...ASSAY, "backup", join(folder, "b.tar"), "--data", data]);
    await vi.waitUntil(() => readdirSync(folder).length > 0, { timeout: 60_000, interval: 2 });
    await Promise.all([once(child, "close"), child.kill(signal)]);
    return readdirSync(folder);
  }

  expect(await interrupt("SIGINT")).toEqual([]);
  expect(await interrupt("SIGKILL")).toEqual([expect.stringMatching(/\.partial$/)]);
  await backUpStore(join(folder, "next.tar"), { data });
  expect(readdirSync(folder)).toEqual(["next.tar"]);
});

test("a killed server's busy helper ends with it, and its uploads go at the next start", async () => {
  const folder = newFolder();
  mkdirSync(join(folder, "tmp"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  // The helper holds a connection open, which tells when it has gone.
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => void listener.close());
  writeFileSync(
    join(folder, "busy.ts"),
    `(await import("node:net")).connect(${(listener.address() as AddressInfo).port}, "127.0.0.1", () => {
      for (const until = Date.now() + 200_000; Date.now() < until; );
    });`,
  );
  const parent = `import { createSandbox } from "./src/platform/jobs/sandbox.ts";
    await createSandbox("file://${folder}/", "busy", { maxMemoryBytes: 1e9 }).run(null, 200_000);`;
  const server = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", parent]);
  const [socket] = await once(listener, "connection");
  const upload = scratchPath(join(folder, "tmp"), "assay-upload").replace(
    `-${process.pid}.`,
    `-${server.pid}.`,
  );
  writeFileSync(upload, "Half an upload");
  await Promise.all([once(socket, "close"), once(server, "exit"), server.kill("SIGKILL")]);

  vi.stubEnv("TMPDIR", join(folder, "tmp"));
  onTestFinished(() => void vi.unstubAllEnvs());
  await startAndStop({ data: newFolder() });
  expect(readdirSync(join(folder, "tmp"))).toEqual([]);
});

test("a command names the server whose answer broke off", async () => {
  const server = createServer((_request, response) => {
    response.writeHead(200, { "content-type": "text/csv" }).write("half", () => response.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { stderr } = await assay(["api", "GET", "/v0/labs/export", "--url", url, "--api-key", "key"]);
  expect(stderr).toContain(`error: The connection to ${url} broke off`);
});

test("a full disk is reported with the file that was being written", async () => {
  const path = join(newFolder(), "b.tar");
  const full = Object.assign(new Error("ENOSPC"), { code: "ENOSPC", errno: -28, syscall: "write" });
  const error = await writeDurably(path, () => Promise.reject(full)).catch((error) => error);
  expect(explain(error, {})).toBe(`Cannot use ${path}: no space left on device (ENOSPC).`);
  const sqlite = Object.assign(new Error("database or disk is full"), { code: "SQLITE_FULL" });
  expect(explain(sqlite, { data: "lab" })).toBe("Cannot use lab/assay.sqlite: database or disk is full.");
});
