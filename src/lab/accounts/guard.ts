import type { FastifyRequest } from "fastify";
import { actorKey, audienceOf, requirePermission } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { Guard } from "../../platform/http/guard.ts";
import { routeAudience } from "../../platform/http/route.ts";
import { createRateLimit } from "../../platform/http/traffic/rate-limit.ts";
import type { Services } from "../../platform/services.ts";
import { identify } from "./authenticate.ts";

const FAILURES_A_MINUTE = 100;
/**
 * If a body takes longer than this to arrive, the caller is authenticated again in case of a revocation
 * meanwhile.
 */
const SLOW_BODY_MS = 400;

/** Authenticates and authorizes a request. Checks that need only the headers run before the body is read. */
export function createGuard(services: Services, rateLimit: number): Guard {
  const requests = createRateLimit(rateLimit, "requests");
  const failures = createRateLimit(Math.min(rateLimit, FAILURES_A_MINUTE), "failed authentications");

  /** Only failures count, so that one bad integration cannot shut out the good ones at its address. */
  async function fail(error: unknown, request: FastifyRequest): Promise<never> {
    if (error instanceof ApiError && error.status === 401 && error.code !== "missing_api_key") {
      await failures.count(request.ip);
    }
    throw error;
  }

  return async (route, permission, request, reply) => {
    const arrived = Date.now();
    const identifyNow = () =>
      identify(services, request, permission, arrived).catch((error) => fail(error, request));
    const atArrival = await identifyNow();

    return async (signed) => {
      const identity = Date.now() - arrived > SLOW_BODY_MS ? await identifyNow() : atArrival;
      const { caller } = identity;
      try {
        identity.verify(signed, route.explainsSignature === true);
      } catch (error) {
        await fail(error, request);
      }
      reply.headers(await requests.count(actorKey(caller.actor)));

      const audience = routeAudience(route);
      if (audience && audience !== audienceOf(caller)) {
        const message = `This route is for a ${audience}. Use the routes under /v0/${audienceOf(caller)}s.`;
        throw new ApiError(403, "permission_denied", message);
      }
      requirePermission(caller.actor, permission);
      return caller;
    };
  };
}
