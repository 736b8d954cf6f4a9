import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { createApi } from "../support/api.ts";
import { freePort } from "../support/machine.ts";
import { createDatabase } from "../support/postgres.ts";
import { assay, serve } from "../support/program.ts";

const postgres = inject("postgresUrl");

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "assay-commands-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function serving(...[args, options]: Parameters<typeof serve>) {
  const server = await serve(args, options);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

function expectOneLine({ code, stdout, stderr }, message: RegExp) {
  expect({ code, stdout, lines: stderr.trim().split("\n") }).toEqual({
    code: 1,
    stdout: "",
    lines: [expect.stringMatching(message)],
  });
}

for (const database of ["SQLite", "PostgreSQL"]) {
  test.skipIf(database === "PostgreSQL" && !postgres)(
    `an operator manages labs and keys beside a server on ${database}`,
    async () => {
      const env = {
        ASSAY_DATA: scratch(),
        ASSAY_DEMO: "false",
        ASSAY_DATABASE_URL: database === "SQLite" ? "" : await createDatabase(postgres),
      };
      const run = async (line: string) =>
        JSON.parse((await assay([...line.split(" "), "--json"], { env })).stdout);
      const server = await serving([], { env });
      expect(server.output.stdout).toContain("assay lab create");

      const { lab } = await run(
        "lab create --name Bench --code abc --regulator OR --time-zone America/Denver",
      );
      expect(lab).toMatchObject({
        id: 1,
        name: "Bench",
        code: "ABC",
        regulator: "or",
        time_zone: "America/Denver",
      });
      expectOneLine(
        await assay(["lab", "create", "--name", "Twin", "--code", "ABC"], { env }),
        /Another lab has the code ABC/,
      );

      const key = await run("key create --lab 1 --allow-from 127.0.0.0/8");
      const api = createApi(() => server.url, key);
      const { client } = await api.ok.post("/v0/labs/clients", { name: "Made-up Farm" });
      const signsAs = async (options: string) => (await run(`key edit ${key.id} ${options}`)).signs_as;
      expect([await signsAs("--signs-as Doe,PhD --signs-as Roe"), await signsAs("--signs-as ")]).toEqual([
        "Doe,PhD\nRoe",
        null,
      ]);
      const clientKey = await run(`key create --client ${client.id} --no-signing --read-only`);
      const asClient = createApi(() => server.url, null, { "x-service-apikey": clientKey.api_key });
      const outcomeAfter = async (line: string) => {
        await run(line);
        await sleep(1000);
        return (await asClient.get("/v0/clients/client")).body.error_code;
      };
      expect(await outcomeAfter("lab disable 1")).toBe("api_access_denied");
      expect(await outcomeAfter("lab enable 1")).toBeUndefined();
      expect(await outcomeAfter(`key revoke ${clientKey.id}`)).toBe("invalid_api_key");

      const id = (await api.get("/v0/labs/samples", { q: "private words" })).headers.get("x-request-id");
      expect(await server.stop()).toBe(0);
      const log = server.output.stderr
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      expect(log).toContainEqual(
        expect.objectContaining({ reqId: id, route: "/v0/labs/samples", status: 200 }),
      );
      expect(server.output.stderr).not.toMatch(/ak_|as_[0-9a-f]|private/);
    },
  );
}

describe("a start that cannot work gets one line and a failing exit code", () => {
  test.each([
    [["serve", "--prot", "80"], /unknown option '--prot'/],
    [["serve", "--port", "eighty"], /whole number/],
    [["serve", "--public-url", "lims.example"], /https:\/\//],
    [["serve", "--database-url", "mysql://x"], /postgres:\/\//],
    [["lab", "create", "--name", "x", "--code", "A-B"], /--code/],
    [["key", "create"], /--lab or --client/],
    [["key", "create", "--lab", "7"], /no such lab/],
    [["key", "create", "--lab", "1", "--allow-from", "10.0.0.0/33"], /--allow-from/],
  ])("%j", async (args, message) => {
    expectOneLine(await assay([...args, "--data", scratch()]), message);
  });

  test("a busy port", async () => {
    const { port } = new URL((await serving(["--data", scratch()])).url);
    expectOneLine(
      await assay(["serve", "--data", scratch(), "--port", port]),
      new RegExp(`Port ${port} is in use`),
    );
  });

  test("an unreachable database, whose password is not shown", async () => {
    const url = `postgres://assay:hunter2@127.0.0.1:${await freePort()}/assay`;
    expectOneLine(
      await assay(["serve", "--data", scratch(), "--database-url", url]),
      /^(?!.*hunter2).*Cannot use PostgreSQL/,
    );
  });

  test("a wrong or missing master key, and a database from a later release", async () => {
    const data = scratch();
    const path = join(data, "master.key");
    const start = (env = {}) => assay(["serve", "--data", data, "--port", "0"], { env });
    await assay(["lab", "list", "--data", data]);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expectOneLine(await start({ ASSAY_MASTER_KEY: "x".repeat(64) }), /ASSAY_MASTER_KEY is not the one/);

    const key = readFileSync(path, "utf8");
    rmSync(path);
    expectOneLine(await start(), /needs its master key/);
    expect(existsSync(path)).toBe(false);

    writeFileSync(path, key);
    new Sqlite(join(data, "assay.sqlite")).exec("insert into migrations values ('999-later', '')").close();
    expectOneLine(await start(), /newer than this program/);
  });
});
