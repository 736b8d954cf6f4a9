import { RateLimiterMemory } from "rate-limiter-flexible";
import { ApiError } from "../../api-error.ts";

interface RateLimit {
  /** Counts one request and gives its `RateLimit` headers, or refuses it with 429. */
  count(key: string): Promise<Record<string, string>>;
  /** Takes back one count. */
  refund(key: string): Promise<unknown>;
}

/** A fixed window for each key, on this server alone. A limit of 0 counts nothing. */
export function createRateLimit(limit: number, what: string, windowSeconds = 60): RateLimit {
  const limiter = new RateLimiterMemory({ points: limit, duration: windowSeconds });
  return {
    refund: (key) => limiter.reward(key),
    async count(key): Promise<Record<string, string>> {
      if (limit === 0) return {};
      const { consumedPoints, remainingPoints, msBeforeNext } = await limiter.penalty(key);
      const reset = String(Math.ceil(msBeforeNext / 1000));
      const headers = {
        "ratelimit-limit": String(limit),
        "ratelimit-remaining": String(remainingPoints),
        "ratelimit-reset": reset,
      };
      if (consumedPoints <= limit) return headers;
      const message = `The limit is ${limit} ${what} in ${windowSeconds} seconds. Try again in ${reset} seconds.`;
      throw new ApiError(429, "rate_limited", message, { headers: { ...headers, "retry-after": reset } });
    },
  };
}
