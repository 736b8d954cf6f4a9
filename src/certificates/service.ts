import type { Logger } from "pino";
import type { Job } from "../background/repeat.ts";
import type { Outbound } from "../delivery/outbound.ts";
import type { FileStore } from "../storage/files/file-store.ts";
import type { SampleRow } from "../storage/tables/orders.ts";
import type { Store } from "../store.ts";

export interface Certificates {
  /** Draws the sample's draft as it stands. */
  draft(sample: SampleRow): Promise<Buffer>;
  /** The SHA-256 of a version's certificate in the file store, drawing it first if need be. Null if it has none. */
  published(sample: Pick<SampleRow, "lab_id" | "id">, version: number): Promise<string | null>;
  /** Draws published certificates that nobody has asked for yet. */
  start(): Job;
  close(): Promise<void>;
}

export interface CertificateNeeds extends Store {
  files: FileStore;
  outbound: Outbound;
  log: Logger;
  fontDirs: readonly string[];
}

export function createCertificates(_needs: CertificateNeeds): Certificates {
  const missing = (): Promise<never> => Promise.reject(new Error("Certificates cannot be drawn yet."));
  return { draft: missing, published: missing, start: () => ({ stop: async () => {} }), close: async () => {} };
}
