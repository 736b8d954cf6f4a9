import type { FastifyRequest } from "fastify";
import { ApiError } from "../api-error.ts";
import type { LabEvent, Work } from "../writer/change.ts";

/** Rolls the work back if it would set off the event in `X-Service-Unless`, so that a person can be asked first. */
export function unlessRuledOut<T>({ headers }: FastifyRequest, work: Work<T>): Work<T> {
  const type = headers["x-service-unless"];
  if (!type) return work;
  return (change) => {
    // A client is not told what its change would do to the lab's other records.
    if (change.clientId === null) change.guard((emitted) => refuseAny(String(type), emitted));
    return work(change);
  };
}

/** An event counts whether it is the lab's or a client's news, and once if it is both. */
function refuseAny(type: string, emitted: readonly LabEvent[]): void {
  const found = emitted
    .map((event) => ("news" in event ? event.news : event))
    .flatMap((event) => (event.type === type ? { type, data: "data" in event ? event.data : null } : []));
  const events = [...new Map(found.map((event) => [JSON.stringify(event), event])).values()];
  if (events.length === 0) return;
  const message = `Nothing was changed, since that would set off the event ${type}, which this request ruled out.`;
  throw new ApiError(409, "event_refused", message, { details: { events } });
}
