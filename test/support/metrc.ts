import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Answer, Refusal, ROUTES, type RouteName } from "./metrc/routes.ts";
import { createState, type MetrcSettings } from "./metrc/state.ts";

/** `lost_answer` and `no_answer` do the work first; the others do none. */
export type Fault = "busy" | "crash" | "own_fault" | "not_json" | "dropped" | "lost_answer" | "no_answer";

const RETRY_AFTER_SECONDS = 3;

const FAULTS: Partial<Record<Fault, Answer>> = {
  busy: { status: 429, headers: { "retry-after": String(RETRY_AFTER_SECONDS) } },
  crash: { status: 500, body: { Message: "An error has occurred." } },
  own_fault: { status: 400, body: { Message: "A component failed to load." } },
  not_json: { status: 502, body: Buffer.from("<html>Bad gateway</html>") },
};

/**
 * A stand-in for Metrc on loopback, built from its documentation. Like the real one it records a repeated
 * request again. Close it when done. `settings` may be changed while it runs.
 */
export async function startMetrc(given: Partial<MetrcSettings> = {}) {
  const state = createState(given);
  const calls: { route: RouteName | undefined; at: number }[] = [];
  const faults: { route: RouteName; fault: Fault | Answer | (() => unknown) }[] = [];

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const url = new URL(request.url ?? "", "http://metrc");
    const line = `${request.method} ${url.pathname}`;
    const name = (Object.keys(ROUTES) as RouteName[]).find((each) => ROUTES[each].pattern.test(line));
    calls.push({ route: name, at: Date.now() });

    const at = faults.findIndex(({ route }) => route === name);
    const fault = at < 0 ? undefined : faults.splice(at, 1)[0].fault;
    if (typeof fault === "function") await fault();
    if (fault === "dropped") return void response.destroy();
    const given = typeof fault === "string" ? FAULTS[fault] : typeof fault === "object" ? fault : undefined;
    const answer = given ?? answerTo(name, line, request, url, body);
    if (fault === "lost_answer") return void response.destroy();
    if (fault === "no_answer") return;

    const isJson = answer.body !== undefined && !Buffer.isBuffer(answer.body);
    response.writeHead(answer.status, {
      ...(isJson && { "content-type": "application/json" }),
      ...answer.headers,
    });
    response.end(isJson ? JSON.stringify(answer.body) : answer.body);
  }

  function answerTo(
    name: RouteName | undefined,
    line: string,
    request: IncomingMessage,
    url: URL,
    body: string,
  ): Answer {
    const { vendor_key, user_key, license } = state.settings;
    if (request.headers.authorization !== `Basic ${btoa(`${vendor_key}:${user_key}`)}`) {
      return { status: 401, body: { Message: "Not authorized." } };
    }
    if (!name) return { status: 404 };
    if (state.settings.denied.includes(name)) return { status: 401 };
    const route = ROUTES[name];
    const sentLicense = url.searchParams.get("licenseNumber");
    if (route.licensed && sentLicense !== license) return { status: 401 };
    if (!route.licensed && sentLicense !== null)
      return { status: 400, body: { Message: "No licenseNumber here." } };
    try {
      const id = decodeURIComponent(route.pattern.exec(line)?.[1] ?? "");
      return { status: 200, body: route.answer(state, { id, query: url.searchParams, body }) };
    } catch (error) {
      if (error instanceof Refusal) return error.answer;
      throw error;
    }
  }

  const server = createServer(serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { vendor_key, user_key } = state.settings;
  return {
    ...state,
    url,
    /** The fields of PATCH /metrc. The lab's or the connection's `license_number` must be `settings.license`. */
    connection: { base_url: url, vendor_key, user_key },
    calls,
    callsTo: (route: RouteName) => calls.filter((call) => call.route === route),
    /** The next call of a route meets this fault, gets this answer, or first waits for this function. */
    failNext: (route: RouteName, fault: Fault | Answer | (() => unknown)) =>
      void faults.push({ route, fault }),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
