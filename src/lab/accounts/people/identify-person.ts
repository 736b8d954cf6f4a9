import type { FastifyRequest } from "fastify";
import type { Caller } from "../../../platform/actor.ts";
import { ApiError } from "../../../platform/api-error.ts";
import type { Store } from "../../../platform/store.ts";
import type { Permission } from "../../../rules/access/permissions.ts";
import { callerOf } from "./caller-of.ts";
import { readCookie } from "./cookie.ts";
import { requireSameOrigin } from "./same-origin.ts";
import { needsSecondFactor } from "./second-factor.ts";
import { findSessionHolder } from "./sessions.ts";
import { hashToken } from "./tokens.ts";

const USE_NOTED_EVERY_MS = 60_000;

/** Nothing is cached, so a new role, a removal or a revocation holds from the next request on. */
export async function identifyPerson(
  { database }: Store,
  request: FastifyRequest,
  permission: Permission,
): Promise<Caller | null> {
  const token = readCookie(request);
  if (!token) return null;
  const tokenHash = hashToken(token);
  const found = await findSessionHolder(database.read, tokenHash);
  if (!found) return null;
  if (!found.enabled) throw labDisabled();
  if (request.method !== "GET" && request.method !== "HEAD") requireSameOrigin(request);
  const caller = callerOf(found);
  requireSamePerson(request, caller);
  if (permission !== "self.manage" && needsSecondFactor(found, found)) {
    throw new ApiError(403, "second_factor_required", "Your lab requires a second factor. Set one up first.");
  }

  if (Date.now() - Date.parse(found.last_seen_at) > USE_NOTED_EVERY_MS) {
    const seen = { last_seen_at: new Date().toISOString() };
    // Not awaited: a read must not wait for a writer.
    database
      .transaction((db) => db.updateTable("sessions").set(seen).where("token_hash", "=", tokenHash).execute())
      .catch((err: unknown) => request.log.warn({ err }, "could not note a session's use"));
  }
  return caller;
}

/**
 * A browser's tabs share one cookie. Each tab sends the id of its person, so that it never acts as someone
 * else.
 */
function requireSamePerson({ headers }: FastifyRequest, { actor }: Caller): void {
  const expected = headers["x-assay-person"];
  if (expected === undefined || expected === String(actor.id)) return;
  throw new ApiError(
    409,
    "session_changed",
    "Someone else has signed in with this browser since this tab was opened.",
  );
}

export function labDisabled(): ApiError {
  return new ApiError(401, "api_access_denied", "This lab is switched off. Ask the service's operator.");
}
