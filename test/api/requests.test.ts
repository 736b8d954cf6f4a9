import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { revokeKey } from "../../src/lab/accounts/keys.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { readReply } from "../support/api.ts";
import { freePort } from "../support/machine.ts";
import { type TestService, useService } from "../support/service.ts";

const FORM = "application/x-www-form-urlencoded";
const MIB = 1024 * 1024;

async function unsignedKey(service: TestService) {
  return (await (await service.newLab()).newKey({ signing: false })).key.api_key;
}

/** Opens a connection, writes text to it, and gives all that comes back before it closes. */
function converse(service: TestService, text: string) {
  const socket = connect(Number(new URL(service.url).port), "127.0.0.1").setEncoding("utf8");
  let heard = "";
  socket.on("data", (chunk) => {
    heard += chunk;
  });
  socket.on("error", () => {}).write(text);
  return {
    socket,
    heard: () => heard,
    ended: new Promise<string>((resolve) => socket.on("close", () => resolve(heard))),
  };
}

const postHead = (key: string, length: number) =>
  `POST /v0/signingtest HTTP/1.1\r\nhost: x\r\nx-service-apikey: ${key}\r\ncontent-type: ${FORM}\r\ncontent-length: ${length}\r\n\r\n`;

describe("a request that is not in order", () => {
  const service = useService({ stallSeconds: 1 });
  let key: string;
  beforeAll(async () => {
    key = await unsignedKey(service);
  });

  async function raw(method: string, path: string, body?: any, type?: string) {
    const headers = { "x-service-apikey": key, ...(type && { "content-type": type }) };
    return readReply(method, path, await fetch(service.url + path, { method, body, headers }));
  }

  function multipart(fields: [string, string | Blob][]) {
    const form = new FormData();
    for (const [name, value] of fields) form.append(name, value);
    return form;
  }
  const many = Array.from({ length: 501 }, (_, index): [string, string] => [`f${index}`, "x"]);
  const halves: [string, string][] = [
    ["name", "x".repeat(MIB)],
    ["city", "x".repeat(MIB + 1)],
  ];
  const CLIENTS = "/v0/labs/clients";

  test.each<[string, number, string, RegExp, () => Promise<any>]>([
    ["an unknown route", 404, "not_found", /docs/, () => raw("GET", "/v0/nothing")],
    ["a wrong method", 405, "method_not_allowed", /GET or POST/, () => raw("PUT", CLIENTS)],
    [
      "a wrong method beside an id",
      405,
      "method_not_allowed",
      /POST/,
      () => raw("GET", "/v0/labs/sample/x/publish?a=1"),
    ],
    [
      "a broken escape in the path",
      400,
      "invalid_request",
      /URL/,
      () => raw("GET", "/v0/labs/sample/%E0%A4%A"),
    ],
    [
      "an id too large to be one",
      404,
      "not_found",
      /no such record/,
      () => raw("GET", "/v0/labs/client/99999999999999999999"),
    ],
    [
      "a JSON body",
      400,
      "invalid_request",
      /Send a form/,
      () => raw("POST", CLIENTS, '{"name":"x"}', "application/json"),
    ],
    [
      "a content type that is none",
      400,
      "invalid_request",
      /form/,
      () => raw("POST", CLIENTS, "name=x", "???"),
    ],
    [
      "Latin-1 in a form",
      400,
      "invalid_request",
      /name as UTF-8/,
      () => raw("POST", CLIENTS, "name=caf%E9", FORM),
    ],
    [
      "a field in the query of a write",
      400,
      "invalid_request",
      /city/,
      () => raw("POST", `${CLIENTS}?city=x`, "name=x", FORM),
    ],
    [
      "a file where none belongs",
      400,
      "invalid_request",
      /no file/,
      () => raw("POST", CLIENTS, multipart([["name", new Blob(["x"])]])),
    ],
    [
      "multipart without a boundary",
      400,
      "invalid_request",
      /malformed/,
      () => raw("POST", CLIENTS, "x", "multipart/form-data"),
    ],
    [
      "multipart cut short",
      400,
      "invalid_request",
      /malformed/,
      () =>
        raw(
          "POST",
          CLIENTS,
          '--b\r\ncontent-disposition: form-data; name="name"\r\n\r\nHalf a na',
          "multipart/form-data; boundary=b",
        ),
    ],
    [
      "a form over 2 MiB",
      413,
      "request_too_large",
      /2 MiB/,
      () => raw("POST", CLIENTS, new URLSearchParams(halves)),
    ],
    [
      "multipart fields over 2 MiB",
      413,
      "request_too_large",
      /2 MiB/,
      () => raw("POST", CLIENTS, multipart(halves)),
    ],
    [
      "a large form from a stranger",
      413,
      "request_too_large",
      /16 KiB/,
      () => raw("POST", "/v0/session", `email=${"x".repeat(17_000)}`, FORM),
    ],
    [
      "501 fields",
      413,
      "request_too_large",
      /500 fields/,
      () => raw("POST", CLIENTS, new URLSearchParams(many)),
    ],
    [
      "501 multipart fields",
      413,
      "request_too_large",
      /500 fields/,
      () => raw("POST", CLIENTS, multipart(many)),
    ],
    [
      "a URL over 16 KiB",
      413,
      "request_too_large",
      /16 KiB/,
      () => raw("GET", `${CLIENTS}?q=${"x".repeat(20_000)}`),
    ],
  ])("%s is %i %s", async (_case, status, code, advice, send) => {
    const reply = await send();
    expect([reply.status, reply.body.error_code]).toEqual([status, code]);
    expect(reply.body.error_message).toMatch(advice);
    expect((await raw("GET", CLIENTS)).body.clients).toHaveLength(1);
  });

  test.each([
    "content-type: text/plain",
    'content-disposition: attachment; name="city"',
    'content-disposition: form-data; name="ci\nty"',
  ])("a part that the parser would skip (%j) is refused, and nothing is stored", async (header) => {
    const body = `--b\r\ncontent-disposition: form-data; name="name"\r\n\r\nA\r\n--b\r\n${header}\r\n\r\nBend\r\n--b--\r\n`;
    const reply = await raw("POST", CLIENTS, body, "multipart/form-data; boundary=b");
    expect([reply.status, reply.body.error_message]).toEqual([400, expect.stringMatching(/malformed/)]);
    expect((await raw("GET", CLIENTS)).body.clients).toHaveLength(1);
  });

  test("a form typed by hand keeps a bare percent sign, unescaped letters and a replacement character", async () => {
    const { body } = await raw("PATCH", "/v0/labs/lab", "name=Δ9 at 5%+%EF%BF%BD%21", FORM);
    expect(body.lab.name).toBe("Δ9 at 5% \ufffd!");
  });

  test("a client that stalls in its headers or its body is answered 408 and cut off", async () => {
    const stalls = [
      converse(service, "GET /v0/compounds HTTP/1.1\r\nhost"),
      converse(service, `${postHead(key, 100)}a=`),
    ];
    for (const { ended } of stalls)
      expect(await ended).toMatch(/^HTTP\/1.1 408 .*"error_code":"request_timeout"/s);
  });

  test("a crash is 500 without its detail, and the answer carries the request's id", async () => {
    const log = vi.spyOn(service.services.log, "child").mockReturnValue({ info() {}, error() {} } as any);
    vi.spyOn(service.services.catalog, "current").mockRejectedValueOnce(new Error("inner detail"));
    const { status, body, headers, text } = await raw("GET", "/v0/compounds");
    log.mockRestore();
    expect([status, body.error_code]).toEqual([500, "internal_error"]);
    expect(text).toContain(headers.get("x-request-id"));
    expect(text).not.toContain("inner detail");
  });
});

describe("a slow body", () => {
  const service = useService();

  test("does not outlast the revocation of its key", async () => {
    const lab = await service.newLab();
    const { key } = await lab.newKey({ signing: false });
    const slow = converse(service, postHead(key.api_key, 3).replace("\r\n", "\r\nconnection: close\r\n"));
    await sleep(200);
    await service.services.writer.write(operatorOf(lab.id), (change) => revokeKey(change, key.id));
    await sleep(1000);
    slow.socket.write("a=1");
    expect(await slow.ended).toContain("invalid_api_key");
  });
});

describe("overload", () => {
  const service = useService();

  test("by strangers who hold sign-ins open leaves room for callers with a key", async () => {
    const head = postHead("", 100).replace("signingtest", "session");
    const hogs = Array.from({ length: 300 }, () => converse(service, `${head}a`));
    await expect
      .poll(() => hogs.find(({ heard }) => heard())?.heard(), { timeout: 20_000 })
      .toMatch(/^HTTP\/1.1 503/);
    expect((await (await service.newLab()).post("/v0/signingtest")).status).toBe(200);
    for (const { socket } of hogs) socket.destroy();
  });

  test("is shed with 503 once the bodies in hand fill their share of memory, and passes", async () => {
    const key = await unsignedKey(service);
    const hogs = Array.from({ length: 20 }, () =>
      converse(service, postHead(key, 2 * MIB) + "x".repeat(2 * MIB - 1)),
    );
    await expect
      .poll(() => hogs.find(({ heard }) => heard())?.heard(), { timeout: 20_000 })
      .toMatch(/^HTTP\/1.1 503 .*retry-after: /s);
    await Promise.all(hogs.map(({ socket }) => once(socket.destroy(), "close")));

    const send = () =>
      fetch(`${service.url}/v0/signingtest`, {
        method: "POST",
        body: `a=${"x".repeat(MIB)}`,
        headers: { "x-service-apikey": key, "content-type": FORM },
      });
    await expect.poll(async () => (await send()).status, { timeout: 20_000 }).toBe(200);
  });
});

describe("behind a trusted proxy, with a rate limit and metrics", async () => {
  const metricsPort = await freePort();
  const service = useService({ rateLimit: 3, trustProxy: ["loopback"], metricsPort });
  const from = (address: string) => ({ headers: { "x-forwarded-for": address } });

  test("each key has its own allowance, shown in headers", async () => {
    const lab = await service.newLab();
    const fresh = await lab.newKey();
    const replies = [];
    for (let count = 0; count < 4; count++) replies.push(await fresh.get("/v0/testtypes"));
    expect(replies.map(({ status, headers }) => [status, headers.get("ratelimit-remaining")])).toEqual([
      [200, "2"],
      [200, "1"],
      [200, "0"],
      [429, "0"],
    ]);
    expect(replies[3].body.error_code).toBe("rate_limited");
    expect(Number(replies[3].headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await lab.client.get("/v0/testtypes")).status).toBe(200);
  });

  test("failed authentication is limited by address, without shutting out a good key there", async () => {
    const guess = async (address: string) =>
      (
        await service.anonymous.get(
          "/v0/testtypes",
          {},
          { headers: { ...from(address).headers, "x-service-apikey": "ak_guess" } },
        )
      ).status;
    const statuses = [];
    for (const last of [1, 1, 1, 1, 2]) statuses.push(await guess(`203.0.113.${last}`));
    expect(statuses).toEqual([401, 401, 401, 429, 401]);
    expect((await (await service.newLab()).get("/v0/testtypes", {}, from("203.0.113.1"))).status).toBe(200);
  });

  test("the caller is the address that the proxy added, not one that the caller claims", async () => {
    const far = await (await service.newLab()).newKey({ allow_from: ["203.0.113.0/24"] });
    expect((await far.get("/v0/testtypes", {}, from("203.0.113.9"))).status).toBe(200);
    expect((await far.get("/v0/testtypes", {}, from("203.0.113.9, 198.51.100.1"))).status).toBe(401);
  });

  test("metrics are on their own port and not on the API's", async () => {
    await fetch(`${service.url}/healthz`);
    const text = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
    expect(text).toContain(
      'assay_http_request_duration_seconds_count{method="GET",route="/healthz",status="200"} 1',
    );
    expect(text).toContain('assay_backlog{kind="certificates"} 0');
    expect((await fetch(`${service.url}/metrics`)).status).toBe(404);
  });
});
