import type { FastifyRequest } from "fastify";
import { ApiError } from "../api-error.ts";
import type { Work } from "../writer/change.ts";

/** Rolls the work back if it would set off the event in `X-Service-Unless`, so that a person can be asked first. */
export function unlessRuledOut<T>({ headers }: FastifyRequest, work: Work<T>): Work<T> {
  const type = headers["x-service-unless"];
  if (!type) return work;
  return async (change) => {
    const answer = await work(change);
    // A client is not told what its change would do to the lab's other records.
    if (change.clientId !== null) return answer;
    await change.settle();
    const events = change.emitted().filter((event) => event.type === type);
    if (events.length === 0) return answer;
    const message = `Nothing was changed, since that would set off the event ${type}, which this request ruled out.`;
    throw new ApiError(409, "event_refused", message, {
      details: { events: events.map((event) => ({ type, data: "data" in event ? event.data : null })) },
    });
  };
}
