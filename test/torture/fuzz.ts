import assert from "node:assert/strict";
import { Agent, request } from "node:http";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { checkAnswer } from "../support/documented.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { exampleOf, OPERATIONS, type Operation, pathsOf, requiredFields } from "../support/operations.ts";
import { signedHeaders } from "../support/sign.ts";
import { createStage } from "../support/stage.ts";
import { png } from "../support/uploads.ts";
import { junk, mutateBytes, mutateJson } from "./mutate.ts";
import { pick, type Random } from "./random.ts";

const HANG_MS = 30_000;
const CONNECTIONS = 8;
const FORM = "application/x-www-form-urlencoded";

interface Sent {
  method: string;
  path: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** Sends mutated requests, then input past each limit, to a server that is held to a 512 MB heap. */
export async function fuzz(random: Random, count: number, databaseUrl?: string): Promise<string> {
  const stage = await createStage(databaseUrl, { NODE_OPTIONS: "--max-old-space-size=512" });
  const agent = new Agent({ keepAlive: true });
  try {
    await stage.start();
    const lab = await stage.newLab();
    const makeRequest = await requestMaker(random, lab);
    const statuses: Record<number, number> = {};
    let left = count;

    async function work() {
      while (left-- > 0) {
        const sent = makeRequest();
        try {
          const { status, text, isJson } = await send(agent, stage.urlOf(0), sent);
          assert(status < 500, text);
          if (isJson || status !== 200) checkAnswer(sent.method, sent.path, status, JSON.parse(text));
          statuses[status] = (statuses[status] ?? 0) + 1;
        } catch (cause) {
          left = 0;
          const shown = JSON.stringify({ ...sent, body: sent.body.toString("latin1").slice(0, 3000) });
          throw new Error(`${shown}\n${stage.servers[0].output.stderr}`, { cause });
        }
      }
    }
    await Promise.all(Array.from({ length: CONNECTIONS }, work));
    assert.equal(stage.servers[0].output.stderr, "");

    const slowest = await exceedLimits(await stage.newLab());
    return `${count} requests gave ${JSON.stringify(statuses)}; the slowest refusal past a limit took ${slowest} ms`;
  } finally {
    agent.destroy();
    await stage.remove();
  }
}

async function requestMaker(random: Random, lab: TestLab): Promise<() => Sent> {
  const orders = await Promise.all(
    Array.from({ length: 20 }, () => lab.newOrder([{ units_per_serving: "2" }], { status_id: 3 })),
  );
  const unsigned = {
    lab: await lab.newKey({ signing: false }),
    client: await lab.newKey({ signing: false }, lab.client.id),
  };
  const assays = Object.entries(fullPanel().categories).map(([name, assay]) => ({
    [name]: { ...assay, compounds: assay.compounds.slice(0, 4) },
  }));
  const submissions = OPERATIONS.filter(({ fields }) => fields.test_results);
  const files = [png(), Buffer.from(`sample,analyte,result,units\n${orders[0].samples[0].id},Lead,1,ppb\n`)];

  function fieldsFor(operation: Operation): [string, string][] {
    const known = {
      test_results: { categories: pick(random, assays), skip_coa: true },
      order: {
        client_id: lab.client.id,
        samples: [{ name: "Fuzzed", type_id: 1, batch_size: 1, test_package_ids: [] }],
      },
      limits: [{ category: "metals", name: "lead", units: "ppb", limit: "500" }],
    };
    const fields = Object.entries(requiredFields(operation, known)).map(([name, value]): [string, string] => {
      if (typeof value !== "object") return [name, random() < 0.3 ? junk(random) : String(value)];
      const once = mutateJson(random, value);
      return [name, JSON.stringify(random() < 0.5 ? once : mutateJson(random, once))];
    });
    const optional = Object.keys(operation.fields).filter((name) => !operation.required.includes(name));
    while (optional.length > 0 && random() < 0.5) {
      const name = pick(random, optional);
      fields.push([name, random() < 0.6 ? junk(random) : exampleOf(operation.fields[name])]);
    }
    if (random() < 0.05) fields.push([junk(random), junk(random)]);
    return fields;
  }

  return () => {
    const operation = pick(random, random() < 0.4 ? submissions : OPERATIONS);
    const { method, template } = operation;
    const order = pick(random, orders);
    const idFor = (name: string, schema) => {
      if (random() < 0.1) return [encodeURIComponent(junk(random))];
      if (schema.type === "integer") return [1 + Math.floor(random() * 3)];
      return [name === "sample_id" ? order.samples[0].id : order.id];
    };
    let path = pick(random, pathsOf(operation, idFor));
    const fields = fieldsFor(operation);
    const side = template.startsWith("/v0/clients/") ? "client" : "lab";
    const damage = pick(random, ["none", "none", "none", "bytes", "header"]);
    // Damaged bytes go unsigned, or the signature would stop them all at the door.
    const headers =
      damage === "bytes"
        ? { "x-service-apikey": unsigned[side].key.api_key }
        : signedHeaders((side === "lab" ? lab : lab.client).key, method, path, fields);

    let body: Buffer = Buffer.from(String(new URLSearchParams(fields)));
    headers["content-type"] = FORM;
    if (method !== "GET" && (operation.takesFile || random() < 0.3)) {
      body = multipart(fields, operation.takesFile ? pick(random, files) : null);
      headers["content-type"] = "multipart/form-data; boundary=cut-here";
    }
    if (damage === "bytes") body = mutateBytes(random, body);
    if (damage === "header") {
      const name = pick(random, [
        ...Object.keys(headers),
        "idempotency-key",
        "if-match",
        "cookie",
        "x-request-id",
      ]);
      headers[name] = printable(
        mutateBytes(random, Buffer.from(headers[name] ?? `assay_session=${junk(random)}`)),
      );
    }
    if (method === "GET") [path, body] = [`${path}?${printable(body).replaceAll(" ", "+")}`, Buffer.alloc(0)];
    return { method, path, headers, body };
  };
}

/** Node's client will not send control characters in a header or path. */
const printable = (bytes: Buffer) =>
  Buffer.from(bytes.filter((byte) => byte >= 32 && byte !== 127)).toString("latin1");

function multipart(fields: [string, string][], file: Uint8Array | null): Buffer {
  const head = (disposition: string) =>
    `--cut-here\r\ncontent-disposition: form-data; ${disposition}\r\n\r\n`;
  const parts: (string | Uint8Array)[] = fields.map(
    ([name, value]) => `${head(`name="${name}"`)}${value}\r\n`,
  );
  if (file) parts.push(head('name="file"; filename="fuzzed"'), file, "\r\n");
  return Buffer.concat([...parts, "--cut-here--\r\n"].map((part) => Buffer.from(part)));
}

function send(agent: Agent, url: string, { method, path, headers, body }: Sent) {
  return new Promise<{ status: number; text: string; isJson: boolean }>((resolve, reject) => {
    const options = {
      agent,
      method,
      path,
      headers: { ...headers, "content-length": body.length },
      signal: AbortSignal.timeout(HANG_MS),
    };
    const outgoing = request(url, options, async (response) => {
      const chunks = await response.toArray().catch(reject);
      const isJson = response.headers["content-type"]?.includes("json") ?? false;
      resolve({ status: response.statusCode ?? 0, text: Buffer.concat(chunks || []).toString(), isJson });
    });
    outgoing.on("error", reject).end(body);
  });
}

/** Gives the time that the slowest refusal took. */
async function exceedLimits(lab: TestLab): Promise<number> {
  const id = await lab.newSample();
  const { key } = await lab.newKey({ signing: false });
  const sample = `/v0/labs/sample/${id}`;
  const results = (test_results: unknown) => () => lab.post(`${sample}/test_results`, { test_results });
  const order = (samples: unknown[]) => () =>
    lab.post("/v0/labs/order", { order: { client_id: lab.client.id, samples } });
  const metals = (compounds: unknown[]) => ({ categories: { metals: { ...lead(1).metals, compounds } } });
  const huge = { file: { filename: "huge.pdf", bytes: Buffer.alloc(100 * 1024 * 1024) } };
  const headers = { "x-service-apikey": key.api_key, "x-service-signature": "" };

  const cases: [string, () => Promise<any>][] = [
    ["request_too_large", () => lab.post(`${sample}/coa`, {}, { files: huge, headers })],
    ["request_too_large", () => lab.patch(sample, { notes: "x".repeat(3_000_000) })],
    ["request_too_large", () => lab.patch(sample, Array(501).fill(["notes", "x"]))],
    ["invalid_data", results(metals(Array(2001).fill({ name: "lead", value: "1" })))],
    ["invalid_data", results(metals(Array(200_000).fill({})))],
    ["invalid_data", results("[".repeat(300_000) + "]".repeat(300_000))],
    ["conversion_error", results(metals([{ name: "lead", value: "1".repeat(1_000_000) }]))],
    ["conversion_error", results(metals([{ name: "lead", value: "1e-999999999" }]))],
    ["invalid_request", order(Array(200_000).fill({}))],
    ["invalid_request", order([{ name: "x", type_id: 1, test_package_ids: Array(150_000).fill("") }])],
    ["invalid_request", () => lab.patch(sample, { metadata: `"${"x".repeat(65_536)}"` })],
  ];
  let slowest = 0;
  for (const [code, send] of cases) {
    const began = performance.now();
    assert.equal((await send()).body.error_code, code, String(send));
    slowest = Math.max(slowest, Math.round(performance.now() - began));
  }
  assert.deepEqual((await lab.ok.get(`${sample}/revisions`)).revisions, []);
  return slowest;
}
