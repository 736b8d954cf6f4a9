import type { ServerResponse } from "node:http";
import { afterEach, describe, expect, test, vi } from "vitest";
import { AssayClient, AssayError, ConnectionError } from "../../src/sdk/index.ts";
import { startReceiver } from "../support/receiver.ts";

const keys = { apiKey: "ak_example", apiSecret: "as_example" };
const ok = (response: ServerResponse) => response.end('{"success":true}');
const refusal = (error_code: string) => JSON.stringify({ success: false, error_code, error_message: "No." });

afterEach(() => vi.useRealTimers());

describe("retrying", () => {
  test("keeps the idempotency key and signs anew, through a lost and a broken-off answer", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const { url, received } = await startReceiver((response, _, count) => {
      vi.setSystemTime(Date.now() + 60_000);
      if (count === 1) response.destroy();
      else if (count === 2) response.write('{"succ', () => response.destroy());
      else ok(response);
    });
    expect(await new AssayClient({ url, ...keys }).request("POST", "/v0/x", { a: 1 })).toEqual({
      success: true,
    });
    const distinct = (header: string) => new Set(received.map(({ headers }) => headers[header])).size;
    expect(received[0]?.headers["idempotency-key"]).toMatch(/^\w{32}$/);
    expect([distinct("idempotency-key"), distinct("x-service-signature")]).toEqual([1, 3]);
  });

  test("waits as long as Retry-After says", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const fetch = vi.fn(async () => Response.json({ success: true }));
    fetch.mockResolvedValueOnce(
      new Response(refusal("rate_limited"), { status: 429, headers: { "retry-after": "20" } }),
    );
    const answer = new AssayClient({ url: "", fetch }).request("GET", "/v0/x");
    await vi.advanceTimersByTimeAsync(19_999);
    expect(fetch).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(1);
    expect(await answer).toEqual({ success: true });
  });

  test.each([
    [503, "0", 3],
    [429, "3600", 1],
    [400, "0", 1],
    [500, "0", 1],
  ])("%i with Retry-After %s is sent %i times", async (status, wait, times) => {
    const { url, received } = await startReceiver((r) =>
      r.writeHead(status, { "retry-after": wait }).end(refusal("no")),
    );
    const error = await new AssayClient({ url, retries: 2 }).request("GET", "/v0/x").catch((e) => e);
    expect(error).toBeInstanceOf(AssayError);
    expect(error).toMatchObject({ status, code: "no", message: "No.", retryAfterMs: Number(wait) * 1000 });
    expect(received).toHaveLength(times);
  });

  test("a write that is never answered names the key to repeat it with", async () => {
    const { url } = await startReceiver(() => {});
    const client = new AssayClient({ url, retries: 0, timeoutMs: 50 });
    const error = await client.request("POST", "/v0/x", {}, { idempotencyKey: "k1" }).catch((e) => e);
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error).toMatchObject({ idempotencyKey: "k1", message: expect.stringContaining("timed out") });
  });

  test("ends when the caller aborts", async () => {
    const stop = new AbortController();
    const { url, received } = await startReceiver(() => stop.abort(new Error("Enough")));
    await expect(new AssayClient({ url }).request("GET", "/v0/x", {}, stop)).rejects.toThrow("Enough");
    expect(received).toHaveLength(1);
  });
});

test("does not carry the key through a redirect", async () => {
  const target = await startReceiver(ok);
  const { url } = await startReceiver((r) => r.writeHead(308, { location: target.url }).end());
  await expect(new AssayClient({ url, ...keys }).request("GET", "/v0/x")).rejects.toThrow(
    `redirects to ${target.url}`,
  );
  expect(target.received).toEqual([]);
});

test("a page that is not Assay's is an error, also with status 200", async () => {
  const { url } = await startReceiver((r) => r.end("<html>"));
  await expect(new AssayClient({ url }).request("GET", "/v0/x")).rejects.toMatchObject({
    code: "unexpected_answer",
  });
});

test("writes each kind of value as the server reads it", async () => {
  const { url, received } = await startReceiver(ok);
  const client = new AssayClient({ url: `${url}/` });
  const fields = { a: null, b: undefined, c: [1, 2], d: { e: "1" }, f: new Date(0), g: true };
  await client.request("patch", "v0/x", fields);
  await client.request("GET", "/v0/x?h=1", { a: null, q: "b c" });
  const [write, read] = received;
  expect(Object.fromEntries(new URLSearchParams(write?.body))).toEqual({
    a: "",
    c: "1,2",
    d: '{"e":"1"}',
    f: "1970-01-01T00:00:00.000Z",
    g: "true",
  });
  expect(write).toMatchObject({ method: "PATCH", url: "/v0/x", headers: { "x-requested-with": "assay" } });
  expect(read?.url).toBe("/v0/x?h=1&q=b+c");
});

test("an id cannot lead a call to another route", async () => {
  const { url, received } = await startReceiver(ok);
  const client = new AssayClient({ url });
  await client.getSample({ sample_id: "a/../b?c" });
  await expect(client.getSample({ sample_id: ".." })).rejects.toThrow("needs a value for sample_id");
  expect(received.map((request) => request.url)).toEqual(["/v0/labs/sample/a%2F..%2Fb%3Fc"]);
});

test("a download goes without the key, and is checked against its digest", async () => {
  const { url, received } = await startReceiver((r) => r.end("abc"));
  const client = new AssayClient({ url, ...keys });
  const sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  expect(await (await client.download({ url: `${url}/f/a%20b?t=1`, sha256 })).text()).toBe("abc");
  expect(received[0]?.url).toBe("/f/a%20b?t=1");
  expect(received[0]?.headers).not.toHaveProperty("x-service-apikey");
  await expect(client.download({ url: "/f", sha256: "0".repeat(64) })).rejects.toThrow("does not match");
});
