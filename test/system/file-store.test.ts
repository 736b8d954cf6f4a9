import { spawnSync } from "node:child_process";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openBucket } from "../../src/platform/files/bucket.ts";
import type { FileStore } from "../../src/platform/files/file-store.ts";
import { fileStoreOn } from "../../src/platform/files/file-store.ts";
import { openFileStore } from "../../src/platform/files/open-file-store.ts";
import { parseS3Location } from "../../src/platform/files/s3-location.ts";
import { scratchPath } from "../../src/platform/files/scratch.ts";
import { hasSeaweed, type S3Server, startS3 } from "../support/s3.ts";

const scratch = mkdtempSync(join(tmpdir(), "assay-store-"));
afterAll(() => rmSync(scratch, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");
const keyOf = (digest: string) => `${digest.slice(0, 2)}/${digest}`;

function localFile(bytes: Buffer) {
  const path = join(scratch, sha256(bytes));
  writeFileSync(path, bytes);
  return path;
}

function keepsItsPromises(open: () => Promise<FileStore>, damage: (digest: string) => unknown) {
  test.each([0, 1, 70_000])("gives back %i bytes under their SHA-256, also once reopened", async (size) => {
    const bytes = randomBytes(size);
    expect(await (await open()).put(bytes)).toBe(sha256(bytes));
    expect(await (await open()).read(sha256(bytes))).toEqual(bytes);
  });

  test("streams a large file in and out", async () => {
    const [store, bytes] = [await open(), randomBytes(9_000_000)];
    await store.putFile(localFile(bytes), sha256(bytes));
    expect(sha256(await buffer((await store.open(sha256(bytes))) as Readable))).toBe(sha256(bytes));
  });

  test("takes the same bytes from several writers at once", async () => {
    const [store, bytes] = [await open(), randomBytes(20_000)];
    await Promise.all(Array.from({ length: 6 }, () => store.put(bytes)));
    expect(await store.read(sha256(bytes))).toEqual(bytes);
  });

  test("keeps nothing under a name that is not the content's", async () => {
    const [store, wrong] = [await open(), sha256(randomBytes(8))];
    await expect(store.putFile(localFile(randomBytes(200_000)), wrong)).rejects.toThrow("altered");
    expect(await store.open(wrong)).toBeNull();
    await expect(store.read(wrong)).rejects.toThrow("missing");
    await expect(store.open("notes.txt")).rejects.toThrow("not a SHA-256");
  });

  test("remembers whose files it holds", async () => {
    const [store, id] = [await open(), randomUUID()];
    await store.setOwner(id);
    const reopened = await open();
    expect([await reopened.owner(), await reopened.holdsFiles()]).toEqual([id, true]);
  });

  test("notices a damaged file, and mends it when it is put again", async () => {
    const [store, bytes] = [await open(), randomBytes(100)];
    await damage(await store.put(bytes));
    await expect(store.read(sha256(bytes))).rejects.toThrow("altered");
    await store.put(bytes);
    expect(await store.read(sha256(bytes))).toEqual(bytes);
  });
}

describe("a folder", () => {
  const root = join(scratch, "not", "made", "yet");
  keepsItsPromises(
    () => openFileStore(root),
    (digest) => writeFileSync(join(root, keyOf(digest)), "damaged"),
  );

  test("clears what a killed process left behind, but not what a live one is writing", async () => {
    await openFileStore(root);
    const incoming = join(root, "incoming");
    const [live, stale] = [scratchPath(incoming, "live"), scratchPath(incoming, "old")];
    const orphan = scratchPath(incoming, "new").replace(`-${process.pid}.`, `-${spawnSync("true").pid}.`);
    for (const path of [live, stale, orphan]) writeFileSync(path, "half");
    utimesSync(stale, 0, 0);
    await openFileStore(root);
    expect(readdirSync(join(root, "incoming"))).toEqual([basename(live)]);
  });

  test("is not made from a mistyped address", async () => {
    await expect(openFileStore("gs://bucket")).rejects.toThrow("a folder or in s3://");
  });
});

describe.skipIf(!hasSeaweed)("a bucket on SeaweedFS", () => {
  let s3: S3Server;
  beforeAll(async () => {
    s3 = await startS3();
  }, 120_000);
  afterAll(() => s3.stop());

  function open(location = "s3://assay/lab/files", env = {}) {
    for (const [name, value] of Object.entries({ ...s3.env, ...env })) vi.stubEnv(name, String(value));
    return openFileStore(location);
  }

  keepsItsPromises(open, (digest) =>
    s3.fetch(`assay/lab/files/${keyOf(digest)}`, { method: "PUT", body: "damaged" }),
  );

  test.each([
    ["s3://absent", {}, "the bucket does not exist"],
    ["s3://assay", { AWS_ACCESS_KEY_ID: "unknown" }, "does not know the key in AWS_ACCESS_KEY_ID"],
    ["s3://assay", { AWS_SECRET_ACCESS_KEY: "mistyped" }, "AWS_SECRET_ACCESS_KEY is not the secret"],
    ["s3://assay", { AWS_SECRET_ACCESS_KEY: "" }, "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"],
    ["s3://", {}, "s3://bucket or s3://bucket/prefix"],
  ])("says in one line what is wrong with %s and %j", async (location, env, advice) => {
    const { message } = await open(location, env).catch((error) => error);
    expect(message).toContain(advice);
    expect(message).not.toMatch(/\n|mistyped|test-secret/);
  });

  test("a key that may only read cannot take the store into use", async () => {
    const store = await open("s3://assay/unused", { AWS_ACCESS_KEY_ID: "read-only-key" });
    expect([await store.owner(), await store.holdsFiles()]).toEqual([null, false]);
    await expect(store.setOwner(randomUUID())).rejects.toThrow("s3:PutObject");
  });

  test("a bucket with Object Lock takes files, and the same one again", async () => {
    const lock = { "x-amz-bucket-object-lock-enabled": "true" };
    const body = `<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled><Rule><DefaultRetention>
      <Mode>COMPLIANCE</Mode><Days>1</Days></DefaultRetention></Rule></ObjectLockConfiguration>`;
    expect((await s3.fetch("locked", { method: "PUT", headers: lock })).status).toBe(200);
    expect((await s3.fetch("locked?object-lock", { method: "PUT", body })).status).toBe(200);
    const [store, bytes] = [await open("s3://locked"), randomBytes(100)];
    await store.put(bytes);
    expect(await store.read(await store.put(bytes))).toEqual(bytes);
  });

  test("a reader may pause for longer than the store may stay silent", async () => {
    const bytes = randomBytes(20_000_000);
    const digest = await (await open()).put(bytes);
    const impatient = fileStoreOn(await openBucket(parseS3Location("s3://assay/lab/files", s3.env), 2000));
    const download = (await impatient.open(digest)) as Readable;
    await once(download, "readable");
    await sleep(2500);
    expect(sha256(await buffer(download))).toBe(digest);
  });

  test("is unavailable once the server has gone", async () => {
    const store = await open();
    await s3.stop();
    await expect(store.put(Buffer.from("x"))).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
    await expect(store.open("0".repeat(64))).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
  });
});

describe("a bucket in trouble", () => {
  const bytes = Buffer.from("a certificate");
  const KEY = { AWS_ACCESS_KEY_ID: "key", AWS_SECRET_ACCESS_KEY: "secret" };

  async function storeThat(answers: RequestListener, patienceMs?: number) {
    const server = createServer((request, response) =>
      request.url?.includes("list-type") ? response.end() : answers(request, response),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const AWS_ENDPOINT_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return openBucket(parseS3Location("s3://assay", { ...KEY, AWS_ENDPOINT_URL }), patienceMs).then(
      fileStoreOn,
    );
  }

  test("is sent the checksum that Object Lock demands, and its refusal is passed on", async () => {
    const store = await storeThat(({ headers }, response) =>
      response
        .writeHead(400)
        .end(`<Code>Odd</Code><Message>Saw ${headers["x-amz-checksum-sha256"]}</Message>`),
    );
    const checksum = createHash("sha256").update(bytes).digest("base64");
    await expect(store.put(bytes)).rejects.toThrow(`It said: Saw ${checksum}`);
  });

  test("is found out if it answers 200 to anything", async () => {
    const store = await storeThat((_, response) => response.end("OK"));
    await expect(store.setOwner(randomUUID())).rejects.toThrow("does not give back what is written");
  });

  test.each([
    [503, "SlowDown"],
    [400, "RequestTimeout"],
  ])("gets the whole file again after %i %s", async (status, code) => {
    const received: Buffer[] = [];
    const store = await storeThat(async (request, response) => {
      received.push(await buffer(request));
      response.writeHead(received.length === 1 ? status : 200).end(`<Code>${code}</Code>`);
    });
    await store.putFile(localFile(bytes), sha256(bytes));
    expect(received).toEqual([bytes, bytes]);
  });

  test.each<[string, RequestListener]>([
    ["never answers", () => {}],
    [
      "stalls in a download",
      (_, response) => response.writeHead(200, { "content-length": 99 }).write("half"),
    ],
  ])("is given up on when it %s", async (_, answers) => {
    const store = await storeThat(answers, 500);
    await expect(store.read(sha256(bytes))).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
  });

  test.each([
    ["s3://lab", "https://lab.s3.us-west-2.amazonaws.com/", ""],
    ["s3://lab.files/a//b/", "https://s3.us-west-2.amazonaws.com/lab.files/", "a/b/"],
  ])("works out Amazon's address for %s", (name, url, prefix) => {
    const location = parseS3Location(name, { ...KEY, AWS_REGION: "us-west-2" });
    expect([location.bucketUrl.href, location.prefix]).toEqual([url, prefix]);
  });
});
