import type { FastifyRequest } from "fastify";
import type { Caller } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { SignedRequest } from "../../platform/http/guard.ts";
import type { Store } from "../../platform/store.ts";
import { KEY_PERMISSIONS, type Permission } from "../../rules/access/permissions.ts";
import { isInRanges } from "./address-ranges.ts";
import type { KeyRing } from "./key-ring.ts";
import { identifyPerson } from "./people/identify-person.ts";
import { verifySignature } from "./signature.ts";

const MAX_SKEW_SECONDS = 30;

const OTHER_CREDENTIALS = [
  ["as_", "an API secret"],
  ["whsec_", "a webhook secret"],
] as const;

interface Identity {
  /** Unverified until `verify` has passed. */
  caller: Caller;
  verify(request: SignedRequest, explain: boolean): void;
}

/** Runs every check that needs only the headers, in the order that the errors are documented. */
export async function identify(
  services: Store & { keys: KeyRing },
  request: FastifyRequest,
  permission: Permission,
  arrivedMs: number,
): Promise<Identity> {
  const apiKey = headerOf(request, "x-service-apikey");
  if (!apiKey) {
    const person = await identifyPerson(services, request, permission);
    if (person) return { caller: person, verify() {} };
    throw refusal(
      "missing_api_key",
      "You are not signed in. A program sends its API key in the X-Service-APIKey header.",
    );
  }

  const [, other] = OTHER_CREDENTIALS.find(([prefix]) => apiKey.startsWith(prefix)) ?? [];
  if (other)
    throw refusal("invalid_credentials_type", `That is ${other}. Send the API key, which starts with ak_.`);
  if (!KEY_PERMISSIONS.includes(permission)) {
    throw refusal("invalid_credentials_type", "This route needs a signed-in person, not an API key.");
  }

  const key = await services.keys.find(apiKey);
  if (!key)
    throw refusal("invalid_api_key", "This API key is unknown or revoked. Ask an admin for a new one.");
  if (!key.labEnabled)
    throw refusal("api_access_denied", "API access is switched off. Ask the service's operator.");
  if (key.allowFrom.length > 0 && !isInRanges(request.ip, key.allowFrom)) {
    throw refusal(
      "api_access_restricted",
      "This key cannot be used from your address. Check its address ranges.",
    );
  }

  const signature = headerOf(request, "x-service-signature");
  if (key.signing && !signature)
    throw refusal("missing_signature", "Sign the request in the X-Service-Signature header.");
  if (signature) checkTimestamp(headerOf(request, "x-service-timestamp"), arrivedMs / 1000);

  return {
    caller: key.caller,
    verify(signed, explain) {
      if (signature) verifySignature(signature, signed, { key: apiKey, secret: key.secret }, explain);
      services.keys.noteUse(key.id);
    },
  };
}

function checkTimestamp(timestamp: string, now: number): void {
  if (!timestamp)
    throw refusal("missing_timestamp", "Send the time in Unix seconds in the X-Service-Timestamp header.");
  const age = /^-?\d+(\.\d*)?$/.test(timestamp) ? now - Number(timestamp) : Number.NaN;
  if (!(age >= -MAX_SKEW_SECONDS)) {
    throw refusal(
      "invalid_timestamp",
      `Send Unix seconds, at most ${MAX_SKEW_SECONDS} ahead. It is now ${Math.floor(now)}.`,
    );
  }
  if (age > MAX_SKEW_SECONDS) {
    const message = `The request is over ${MAX_SKEW_SECONDS} seconds old. Sign it anew, and check your clock.`;
    throw new ApiError(400, "request_too_old", message);
  }
}

function headerOf(request: FastifyRequest, name: string): string {
  const value = request.headers[name];
  return typeof value === "string" ? value : "";
}

function refusal(code: string, message: string): ApiError {
  return new ApiError(401, code, message);
}
