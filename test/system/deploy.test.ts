import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type Server, startServer } from "../../src/server.ts";
import { newLab, type TestLab } from "../support/lab.ts";
import { findProgram, freePort } from "../support/machine.ts";
import { SERVER_DEFAULTS } from "../support/service.ts";
import { signedHeaders } from "../support/sign.ts";

type At = (name: string) => string;

function startNginx(at: At, port: number, upstream: string) {
  const site = readFileSync("deploy/nginx.conf", "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/ssl/lims.example.com", at(""))
    .replaceAll("http://127.0.0.1:8080", upstream);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${at(kind)};`,
  );
  writeFileSync(
    at("nginx.conf"),
    `daemon off; pid ${at("pid")}; events {} http { access_log ${at("log")}; error_log ${at("log")}; ${temporary.join("")} ${site} }`,
  );
  return spawn("nginx", ["-e", at("log"), "-c", at("nginx.conf")], { stdio: "inherit" });
}

/** With a certificate of its own, so that it asks no authority for one. */
function startCaddy(at: At, port: number, upstream: string) {
  const site = readFileSync("deploy/Caddyfile", "utf8")
    .replace(" {", `:${port} {\nbind 127.0.0.1\ntls ${at("fullchain.pem")} ${at("privkey.pem")}`)
    .replace("127.0.0.1:8080", upstream);
  writeFileSync(at("Caddyfile"), `{\nadmin off\nauto_https off\n}\n${site}`);
  return spawn("caddy", ["run", "--config", at("Caddyfile")], {
    env: { PATH: process.env.PATH, HOME: at("") },
    stdio: ["ignore", "ignore", openSync(at("log"), "a")],
  });
}

for (const [name, start] of Object.entries({ nginx: startNginx, caddy: startCaddy }))
  describe.skipIf(!findProgram(name) || !findProgram("openssl"))(`behind the shipped file for ${name}`, () =>
    behind(start),
  );

function behind(start: typeof startNginx) {
  const folder = mkdtempSync(join(tmpdir(), "assay-proxy-"));
  const at = (name: string) => join(folder, name);
  let server: Server;
  let lab: TestLab;
  let port: number;
  let stopProxy: () => Promise<unknown>;

  async function call(method: string, path: string, headers: object = {}, body?: string) {
    const tls = { ca: readFileSync(at("fullchain.pem")), servername: "lims.example.com" };
    const [response] = await once(
      request({
        host: "127.0.0.1",
        port,
        method,
        path,
        headers: { host: "lims.example.com", ...headers },
        ...tls,
      }).end(body),
      "response",
    );
    return {
      status: response.statusCode,
      headers: response.headers,
      bytes: Buffer.concat(await response.toArray()),
    };
  }

  beforeAll(async () => {
    // The worst case, in which a caller on the LAN counts as a proxy.
    server = await startServer({
      ...SERVER_DEFAULTS,
      data: at("data"),
      trustProxy: ["loopback", "uniquelocal"],
    });
    lab = await newLab(server.services, () => server.url);
    port = await freePort();

    const certificate =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lims.example.com -addext subjectAltName=DNS:lims.example.com";
    execFileSync(
      "openssl",
      [...certificate.split(" "), "-keyout", at("privkey.pem"), "-out", at("fullchain.pem")],
      { stdio: "ignore" },
    );
    chmodSync(folder, 0o755);
    const proxy = start(at, port, server.url);
    const ended = once(proxy, "close");
    stopProxy = () => Promise.all([proxy.kill(), ended]);
    await vi.waitFor(() => call("GET", "/healthz"), 30_000);
  });
  afterAll(async () => {
    await Promise.all([stopProxy?.(), server?.close()]);
    rmSync(folder, { recursive: true });
  });

  test("a signed read is compressed, and its ETag still serves for If-Match", async () => {
    const path = `/v0/labs/sample/${await lab.newSample()}`;
    const read = await call("GET", path, {
      ...signedHeaders(lab.key, "GET", path, []),
      "accept-encoding": "gzip",
    });
    expect(JSON.parse(String(gunzipSync(read.bytes))).sample.name).toBe("Flower");

    const headers = {
      ...signedHeaders(lab.key, "PATCH", path, [["notes", "x"]]),
      "content-type": "application/x-www-form-urlencoded",
      "if-match": read.headers.etag,
    };
    const edit = async () => (await call("PATCH", path, headers, "notes=x")).status;
    expect([await edit(), await edit()]).toEqual([200, 412]);
  });

  test("a caller cannot claim the address that a key is limited to", async () => {
    const statusFor = async (range: string) => {
      const { key } = await lab.newKey({ signing: false, allow_from: [range] });
      const headers = { "x-service-apikey": key.api_key, "x-forwarded-for": "203.0.113.7" };
      return (await call("GET", "/v0/labs/samples", headers)).status;
    };
    expect([await statusFor("203.0.113.0/24"), await statusFor("127.0.0.0/8")]).toEqual([401, 200]);
  });

  test("with Assay down, no secret address is logged", async () => {
    expect((await call("GET", "/c/secret")).status).toBe(404);
    await server.close();
    server = undefined as never;
    for (const path of ["/c/secret", "//c/secret/coa.pdf", "/files/secret/a.pdf", "/readyz"]) {
      expect((await call("GET", path)).status).toBe(502);
    }
    const log = readFileSync(at("log"), "utf8");
    expect([log.includes("/readyz"), log.includes("secret")]).toEqual([start === startNginx, false]);
  });
}

test.skipIf(!findProgram("systemd-analyze"))("systemd knows every setting of the shipped unit", () => {
  const { status, stderr } = spawnSync("systemd-analyze", ["verify", "deploy/assay.service"], {
    encoding: "utf8",
  });
  expect([status, stderr.split("\n").filter((line) => line.includes("assay.service"))]).toEqual([0, []]);
});
