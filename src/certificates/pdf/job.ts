import type { Results } from "../../results/lab-data.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { FetchedSignatures } from "../document/compose.ts";

/** All that a PDF is drawn from. The same job and fonts give the same bytes. */
export interface Job {
  snapshot: Snapshot;
  results: Results;
  fetchedSignatures: FetchedSignatures;
  /** The logo, photo, signatures and additions, by SHA-256. */
  files: ReadonlyMap<string, Uint8Array>;
}

export interface DrawingWarning {
  code: "missing_glyph" | "unreadable_image" | "signature_unavailable";
  message: string;
}

export interface Drawing {
  pdf: Uint8Array;
  warnings: DrawingWarning[];
}

/** What the drawing process answers to a job. */
export type Reply = ({ drawing: Drawing } | { failure: string }) & { memoryBytes: number };
