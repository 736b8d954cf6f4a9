import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders & Record<string, string>;
  body: string;
}

/** A loopback server that notes every request, and closes when the test ends. */
export async function startReceiver(
  answer: (response: ServerResponse, request: Received, count: number) => unknown = (r) => r.end(),
) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const entry = { method: request.method, url: request.url, headers: request.headers, body: String(body) };
    received.push(entry as Received);
    answer(response, entry as Received, received.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, received, close };
}
