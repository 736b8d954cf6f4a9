import type { ServerResponse } from "node:http";
import type { FastifyInstance } from "fastify";

/** How long a shutdown waits for requests before it cuts their connections. */
const GRACE_MS = 25_000;

/** Returns a function that stops listening, and resolves once in-flight requests are answered. */
export function prepareToDrain(app: FastifyInstance): () => Promise<void> {
  const { server } = app;
  const answering = new Set<ServerResponse>();
  server.on("request", (_request, response) =>
    answering.add(response.once("close", () => answering.delete(response))),
  );

  // Node treats a connection as idle while its last response is still being sent, and would truncate it.
  const closeIdle = server.closeIdleConnections.bind(server);
  server.closeIdleConnections = () => {
    if (![...answering].some((response) => response.writableEnded)) closeIdle();
  };

  return async () => {
    // A connection that is busy now would otherwise be kept alive for a minute after its answer.
    const sweep = setInterval(() => server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
    await app.close();
    clearInterval(sweep);
    clearTimeout(deadline);
  };
}
