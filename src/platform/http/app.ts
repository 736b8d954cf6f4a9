import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import multipart from "@fastify/multipart";
import fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyRequest,
  type HTTPMethods,
  LogController,
} from "fastify";
import { ApiError, invalidRequest, tooLarge } from "../api-error.ts";
import type { Services } from "../services.ts";
import type { TrafficOptions } from "./bind-routes.ts";
import { errorEnvelope, JSON_TYPE } from "./envelope.ts";
import type { Metrics } from "./metrics.ts";
import { sendError } from "./send-error.ts";

export interface AppOptions extends TrafficOptions {
  /** The proxies whose `X-Forwarded-For` is believed, as addresses or ranges. */
  trustProxy: readonly string[];
}

const METHODS: HTTPMethods[] = ["GET", "POST", "PATCH", "DELETE"];
const SLOWEST_UPLOAD_MS = 10 * 60_000;
const IDLE_SOCKET_MS = 120_000;
const MAX_CONNECTIONS = 4096;

/** A server without routes: its time limits, request ids, logging and ways to fail. */
export function createApp(services: Services, options: AppOptions, metrics: Metrics | null): FastifyInstance {
  const app = fastify({
    loggerInstance: services.log as FastifyBaseLogger,
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: ({ headers }) => requestId(headers["x-request-id"]),
    trustProxy: options.trustProxy.length > 0 && [...options.trustProxy],
    routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true, maxParamLength: 4096 },
    exposeHeadRoutes: true,
    // Requests on open connections are still answered while the server shuts down.
    return503OnClosing: false,
    requestTimeout: SLOWEST_UPLOAD_MS,
    connectionTimeout: IDLE_SOCKET_MS,
    http: { headersTimeout: options.stallSeconds * 1000, connectionsCheckingInterval: 1000 },
    frameworkErrors: (error, request, reply) =>
      sendError(error, request, reply.header("x-request-id", request.id)),
    clientErrorHandler: refuseConnection,
  });
  app.server.maxConnections = MAX_CONNECTIONS;

  // A route reads its own body, and only once its caller is known.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _body, done) => done(null));
  void app.register(multipart);

  app.addHook("onRequest", (request, reply, done) => {
    reply.headers({
      "x-request-id": request.id,
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    done();
  });
  app.addHook("onResponse", (request, reply, done) => {
    // Logs the route's pattern instead of the URL, which may hold a link's token or a client's search.
    const { method, ip, routeOptions } = request;
    const route = routeOptions.url ?? "unknown";
    request.log.info(
      { method, route, status: reply.statusCode, ms: Math.round(reply.elapsedTime), ip },
      "answered",
    );
    metrics?.observe(method, route, reply.statusCode, reply.elapsedTime / 1000);
    done();
  });

  app.setErrorHandler(sendError);
  app.setNotFoundHandler((request, reply) => sendError(noSuchRoute(app, request), request, reply));
  return app;
}

function requestId(given: string | string[] | undefined): string {
  return typeof given === "string" && /^[\w.-]{8,64}$/.test(given) ? given : randomUUID();
}

function noSuchRoute(app: FastifyInstance, { url, method: sent }: FastifyRequest): ApiError {
  const allow = METHODS.filter((method) => app.findRoute({ method, url }));
  if (allow.length === 0 || allow.includes(sent as HTTPMethods)) {
    return new ApiError(404, "not_found", "There is no such route. /docs lists them all.");
  }
  const headers = { allow: allow.join(", ") };
  return new ApiError(405, "method_not_allowed", `This route takes ${allow.join(" or ")}.`, { headers });
}

/** Answers a request that Node could not parse, in the usual error envelope. */
function refuseConnection(error: NodeJS.ErrnoException, socket: Socket): void {
  if (error.code === "ECONNRESET" || !socket.writable) return void socket.destroy();
  const refusal = unreadable(error.code);
  const body = errorEnvelope(refusal);
  const head = [
    `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}`,
    `content-type: ${JSON_TYPE}`,
    `content-length: ${Buffer.byteLength(body)}`,
    "connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}

function unreadable(code: string | undefined): ApiError {
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") {
    return new ApiError(408, "request_timeout", "The request took too long to arrive. Send it again.");
  }
  if (code === "HPE_HEADER_OVERFLOW") return tooLarge("The URL and headers may hold 16 KiB at most.");
  return invalidRequest("This is not a well-formed HTTP request. Check its URL and headers.");
}
