import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { type Key, signedHeaders } from "../test/support/sign.ts";
import { percentile } from "./figures.ts";

export interface Call {
  key: Key;
  method: "GET" | "POST" | "PATCH";
  path: string;
  fields?: Record<string, string>;
  /** Sent with a new `Idempotency-Key` each time, as the typed client does. */
  idempotent?: boolean;
}

export interface Measurement {
  /** Answers a second. */
  rate: number;
  p50: number;
  p99: number;
  /** The share of one core that the generator itself took. */
  generatorLoad: number;
}

const KEY_PLACE = "#".repeat(randomUUID().length);

/** Signed and serialised ahead, so that the generator only copies bytes. Good for 30 seconds. */
function serialise({ key, method, path, fields = {}, idempotent }: Call): Buffer {
  const form = String(new URLSearchParams(fields));
  const body = method === "GET" ? "" : form;
  const headers = {
    host: "bench",
    ...signedHeaders(key, method, path, Object.entries(fields)),
    ...(idempotent && { "idempotency-key": KEY_PLACE }),
    ...(body && { "content-type": "application/x-www-form-urlencoded", "content-length": body.length }),
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(
    `${method} ${path}${form && !body ? `?${form}` : ""} HTTP/1.1\r\n${lines.join("")}\r\n${body}`,
  );
}

/** One connection for each list of calls, which it sends in turn, each after the last one's answer. */
export async function drive(url: string, connections: Call[][], seconds: number): Promise<Measurement> {
  const scripts = connections.map((calls) => calls.map(serialise));
  const latencies: number[] = [];
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  await Promise.all(
    scripts.map((script) => converse(Number(new URL(url).port), script, began + seconds * 1000, latencies)),
  );

  const elapsed = performance.now() - began;
  const { user, system } = process.cpuUsage(cpu);
  return {
    rate: (latencies.length / elapsed) * 1000,
    p50: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
    generatorLoad: (user + system) / 1000 / elapsed,
  };
}

async function converse(port: number, script: Buffer[], until: number, latencies: number[]): Promise<void> {
  let [sent, sentAt, missing] = [0, 0, 0];
  const keysAt = script.map((request) => request.indexOf(KEY_PLACE));

  function next(): void {
    sentAt = performance.now();
    const place = sent++ % script.length;
    const [request = Buffer.alloc(0), keyAt = -1] = [script[place], keysAt[place]];
    if (keyAt >= 0) request.write(randomUUID(), keyAt);
    if (sentAt >= until) socket.end();
    else socket.write(request);
  }

  function take(length: number, buffer: Uint8Array): boolean {
    if (missing === 0) {
      const start = Buffer.from(buffer.buffer, buffer.byteOffset, Math.min(length, 2048)).toString("latin1");
      const size = /\r\ncontent-length: (\d+)/i.exec(start)?.[1];
      if (!size || !start.startsWith("HTTP/1.1 200")) socket.destroy(new Error(`Not a success: ${start}`));
      missing = start.indexOf("\r\n\r\n") + 4 + Number(size);
    }
    missing -= length;
    if (missing === 0) {
      latencies.push(performance.now() - sentAt);
      next();
    }
    return true;
  }

  const onread = { buffer: Buffer.allocUnsafe(256 * 1024), callback: take };
  const socket = connect({ host: "127.0.0.1", port, noDelay: true, onread }, next);
  await once(socket, "close");
}

export async function fetchText(url: string, { key, method, path, fields = {} }: Call): Promise<string> {
  const form = new URLSearchParams(fields);
  const headers = signedHeaders(key, method, path, [...form]);
  const response = await (method === "GET"
    ? fetch(`${url}${path}?${form}`, { headers })
    : fetch(url + path, { method, headers, body: form }));
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.text();
}

/** Calls the routes below `/v0/labs`, and parses their answers. */
export function labApi(url: string, key: Key) {
  return async (method: Call["method"], path: string, fields: Record<string, string> = {}) =>
    JSON.parse(await fetchText(url, { key, method, path: `/v0/labs/${path}`, fields }));
}
