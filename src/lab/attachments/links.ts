import { timingSafeEqual } from "node:crypto";
import { historyId } from "../../platform/database/store-settings.ts";
import type { Store } from "../../platform/store.ts";

const LIFETIME_SECONDS = 3600;
/**
 * Expiry times are rounded to this step, so that responses within it are identical and browsers can cache
 * files.
 */
const STEP_SECONDS = 60;

/**
 * What a link leads to. It names a record, not bytes, so each download can check that it may still be seen. With
 * `clientId`, a picture comes without its metadata, and an order's files only while the order is that client's.
 * A `shared` picture is for anyone, and has no metadata either.
 */
export type LinkTarget = { labId: number } & (
  | { kind: "lab_file"; fileId: string; clientId?: number; shared?: true }
  | { kind: "order_file"; orderId: string; fileId: string; clientId?: number }
  | { kind: "sample_file"; sampleId: string; fileId: string; clientId?: number; archive?: true }
  | { kind: "batch_file" | "instrument_file" | "lot_file"; id: number; fileId: string }
  | { kind: "source_file"; sourceId: number; index: number }
  | { kind: "draft_certificate"; sampleId: string; revision: number }
  /** With `archive`, the lab's own record of it, which opens whether or not the version is released. */
  | { kind: "certificate"; sampleId: string; version: number; archive?: true }
);

export function clientOf(target: LinkTarget): number | null {
  return ("clientId" in target && target.clientId) || null;
}

/** Builds every URL that the service gives out. */
export interface Links {
  origin(): string;
  /** Whether the origin is one to print for ever, and not merely the address listened on. */
  readonly isPublic: boolean;
  file(target: LinkTarget, filename: string): string;
  /** Null for a token that is not ours or has expired. */
  readToken(token: string): LinkTarget | null;
  publicPage(token: string): string;
}

/** Links to the same file differ only when this number does. */
export function linkStep(): number {
  return Math.floor(Date.now() / 1000 / STEP_SECONDS);
}

export async function openLinks(
  { database, vault }: Store,
  origin: () => string,
  isPublic: boolean,
): Promise<Links> {
  const salt = await historyId(database.read);
  const sign = (claim: string): string => vault.hash("link", salt + claim).slice(0, 32);
  return {
    origin,
    isPublic,
    file(target, filename) {
      const expires = linkStep() * STEP_SECONDS + LIFETIME_SECONDS;
      const claim = Buffer.from(JSON.stringify([expires, target])).toString("base64url");
      return `${origin()}/files/${claim}.${sign(claim)}/${encodeURIComponent(filename)}`;
    },
    readToken(token) {
      const [, claim, signature] = /^([\w-]+)\.([0-9a-f]{32})$/.exec(token) ?? [];
      if (!claim || !signature || !timingSafeEqual(Buffer.from(signature), Buffer.from(sign(claim))))
        return null;
      const [expires, target]: [number, LinkTarget] = JSON.parse(Buffer.from(claim, "base64url").toString());
      return expires > Date.now() / 1000 ? target : null;
    },
    publicPage: (token) => `${origin()}/c/${token}`,
  };
}
