import { hash, randomBytes } from "node:crypto";

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/**
 * Only the hash of a token or an API key is stored, so a copy of the database lets nobody in. Both are too random to
 * guess, so a fast hash protects them as well as a slow one.
 */
export function hashToken(token: string): string {
  return hash("sha256", token);
}
