import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, inject, onTestFinished, test } from "vitest";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { createApi } from "../support/api.ts";
import { lead } from "../support/lab.ts";
import { findProgram } from "../support/machine.ts";
import { createDatabase, startPostgres } from "../support/postgres.ts";
import { hasSeaweed, startS3 } from "../support/s3.ts";
import { signedHeaders } from "../support/sign.ts";
import { createStage } from "../support/stage.ts";
import { png } from "../support/uploads.ts";

const postgresUrl = inject("postgresUrl");
const PATIENCE = { timeout: 30_000 };

async function staged(...settings: Parameters<typeof createStage>) {
  const stage = await createStage(...settings);
  onTestFinished(stage.remove);
  return stage;
}

test.skipIf(!postgresUrl)(
  "while the database is down requests get 503, and the server recovers by itself",
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const stage = await staged(postgres.url);
    await stage.start();
    const lab = await stage.newLab();
    const id = await lab.newSample();
    const statusOf = async (path: string) => (await fetch(stage.urlOf(0) + path)).status;

    postgres.stop("immediate");
    for (const reply of [
      await lab.get("/v0/labs/samples"),
      await lab.patch(`/v0/labs/sample/${id}`, { notes: "x" }),
    ]) {
      expect([reply.status, reply.body.error_code, reply.headers.has("retry-after")]).toEqual([
        503,
        "unavailable",
        true,
      ]);
    }
    expect([await statusOf("/healthz"), await statusOf("/readyz")]).toEqual([200, 503]);

    postgres.start();
    await expect.poll(() => statusOf("/readyz"), PATIENCE).toBe(200);
    expect((await lab.submit(id, lead(1))).revision).toBe(1);
  },
);

test.skipIf(!findProgram("prlimit"))(
  "when the database's files cannot grow, writes get 503 and nothing is damaged",
  async () => {
    const stage = await staged();
    await stage.start();
    const lab = await stage.newLab();
    const id = await lab.newSample();
    const submit = () => lab.post(`/v0/labs/sample/${id}/test_results`, { test_results: fullPanel() });
    const limitFiles = (size: string) =>
      execFileSync("prlimit", [`--pid=${stage.servers[0].child.pid}`, `--fsize=${size}:`]);

    limitFiles("1500000");
    const replies = [];
    for (let round = 0; round < 10; round++)
      replies.push(...(await Promise.all([submit(), submit(), submit(), submit()])));
    const accepted = replies.filter(({ status }) => status === 200).length;
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 503]));
    expect((await lab.read(id)).lab_data_draft.revision).toBe(accepted);

    limitFiles("unlimited");
    expect((await submit()).body.revision).toBe(accepted + 1);
    expect((await stage.run("audit", "verify")).code).toBe(0);
  },
);

test("another process's lock on SQLite holds up writes, but not reads", async () => {
  const stage = await staged();
  await stage.start();
  const lab = await stage.newLab();
  const id = await lab.newSample();

  const other = new Sqlite(join(stage.data, "assay.sqlite")).exec("begin immediate");
  const edit = lab.ok.patch(`/v0/labs/sample/${id}`, { notes: "Waited" });
  for (let count = 0; count < 10; count++) expect((await lab.read(id)).notes).toBeNull();
  other.exec("commit").close();
  expect((await edit).sample.notes).toBe("Waited");
});

test("SIGTERM finishes the request in hand and takes no new connection", async () => {
  const stage = await staged();
  await stage.start();
  const { key } = await (await stage.newLab()).newKey({ signing: false });
  const headers = {
    "x-service-apikey": key.api_key,
    "content-type": "application/x-www-form-urlencoded",
    expect: "100-continue",
  };
  const slow = request(`${stage.urlOf(0)}/v0/labs/clients`, { method: "POST", headers });
  await once(slow, "continue");

  const exit = stage.servers[0].stop("SIGTERM");
  await expect
    .poll(() => fetch(`${stage.urlOf(0)}/healthz`).catch(() => "refused"), PATIENCE)
    .toBe("refused");
  const [response] = await once(slow.end("name=Just+in+time"), "response");
  expect(response.resume().statusCode).toBe(200);
  expect(await exit).toBe(0);
});

test.skipIf(!postgresUrl || !hasSeaweed)(
  "two servers that share only PostgreSQL and S3 act as one",
  async () => {
    const s3 = await startS3();
    onTestFinished(s3.stop);
    const shared = [await createDatabase(postgresUrl), { ...s3.env, ASSAY_FILES: s3.location }] as const;
    const [one, two] = [await staged(...shared), await staged(...shared)];
    await Promise.all([one.start(), two.start()]);
    const lab = await one.newLab();
    const id = await lab.newSample();

    await lab.ok.post(
      `/v0/labs/sample/${id}/image`,
      {},
      { files: { image: { filename: "jar.png", bytes: png() } } },
    );
    await createApi(() => two.urlOf(0), lab.key).ok.post(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories: lead(1) },
      publish_data: true,
    });
    const { coa, images } = await lab.read(id);
    const [first, second] = await Promise.all([one.download(coa.url), two.download(coa.url)]);
    expect(first.subarray(0, 5).toString()).toBe("%PDF-");
    expect(second.equals(first)).toBe(true);
    expect((await two.download(images[0].url)).equals(png())).toBe(true);
    expect([readdirSync(one.data), readdirSync(two.data)]).toEqual([[], []]);
  },
);

test("SIGTERM lets a long answer reach a slow reader", async () => {
  const stage = await staged();
  await stage.start();
  const lab = await stage.newLab();
  for (let order = 0; order < 5; order++)
    await lab.newOrder(Array(20).fill({ metadata: `"${"x".repeat(65_000)}"` }));
  const headers = signedHeaders(lab.key, "GET", "/v0/labs/samples", []);
  const [response] = await once(request(`${stage.urlOf(0)}/v0/labs/samples`, { headers }).end(), "response");

  const exit = stage.servers[0].stop("SIGTERM");
  await sleep(500);
  expect(JSON.parse(Buffer.concat(await response.toArray()).toString()).samples).toHaveLength(100);
  expect(await exit).toBe(0);
});

test.skipIf(!postgresUrl)("a database that goes silent gives 503 too", async () => {
  const url = new URL(await createDatabase(postgresUrl));
  const port = Number(url.port);
  let silent = false;
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from
        .on("data", (bytes) => silent || to.write(bytes))
        .on("error", () => {})
        .on("close", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  url.port = String((relay.address() as AddressInfo).port);
  const stage = await staged(url.href);
  await stage.start();
  const lab = await stage.newLab();

  silent = true;
  const replies = await Promise.all([
    lab.post("/v0/labs/clients", { name: "x" }),
    fetch(`${stage.urlOf(0)}/readyz`),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([503, 503]);
  silent = false;
  await expect
    .poll(async () => (await lab.post("/v0/labs/clients", { name: "x" })).status, PATIENCE)
    .toBe(200);
});
