import type { Results } from "../../../rules/results/lab-data.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { FetchedSignatures } from "../document/signing.ts";
import type { Parcel } from "./parcel.ts";

/** Everything needed to render a PDF. The same job and fonts give the same bytes. */
export interface RenderJob {
  snapshot: Snapshot;
  results: Results;
  fetchedSignatures: FetchedSignatures;
  /** The logo, photo, signatures and additions, by SHA-256. */
  files: ReadonlyMap<string, Uint8Array>;
}

export type PackedRenderJob = Omit<RenderJob, "files"> & { files: ReadonlyMap<string, Parcel> };

/** Text to check for missing glyphs. Rendering it gives warnings and an empty PDF. */
export interface Proof {
  text: string;
}

/** A plain document of headed tables, which `dossier.typ` lays out. */
export interface Dossier {
  title: string;
  subtitle: string;
  notice: string;
  sections: Section[];
}

interface Section {
  title: string;
  /** With none, the section says that nothing is recorded. */
  tables: Table[];
}

export interface Table {
  title: string | null;
  /** Each with its share of the width. Where no column has a heading, the first holds labels. */
  columns: [heading: string, share: number][];
  rows: string[][];
}

export interface RenderedPdf {
  pdf: Uint8Array;
  /** Messages for the lab about anything that had to be left out. */
  warnings: string[];
}

/** The job cannot be rendered. The message says why, and is safe to show to the lab. */
export class RenderFailure extends Error {}
