import { createHash } from "node:crypto";
import type { Actor } from "../../platform/actor.ts";
import { LostFileError } from "../../platform/files/digest.ts";
import type { FileStore } from "../../platform/files/file-store.ts";
import { openChecked } from "../../platform/files/open-checked.ts";
import type { ZipEntry } from "../../platform/files/zip.ts";
import { asCsv } from "../audit/csv.ts";
import { headOf, oldestFirst } from "../audit/trail.ts";
import { getRevision } from "../samples/revisions.ts";
import type { Enclosure } from "./enclosures.ts";
import type { Gathered } from "./gather.ts";

interface Parts {
  gathered: Gathered;
  pdf: Uint8Array;
  enclosures: readonly Enclosure[];
  reader: Actor;
  store: FileStore;
}

/** The archive's files, and last their sums, as `sha256sum -c` reads them. */
export async function* archiveEntries(parts: Parts): AsyncGenerator<ZipEntry> {
  const sums: string[] = [];
  async function* summed({ path, content }: ZipEntry): AsyncGenerator<Uint8Array | string> {
    const hash = createHash("sha256");
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
    sums.push(`${hash.digest("hex")}  ${path}\n`);
  }
  for await (const entry of contents(parts)) yield { path: entry.path, content: summed(entry) };
  yield { path: "SHA256SUMS", content: sums };
}

async function* contents({ gathered, pdf, enclosures, reader, store }: Parts): AsyncGenerator<ZipEntry> {
  const { db, lab, revisions, trail } = gathered;
  yield { path: "record.pdf", content: [pdf] };
  yield { path: "audit.csv", content: asCsv(reader, oldestFirst(trail), headOf(lab)) };
  for (const { sample_id: id, revision } of revisions) {
    const { submitted, results } = await getRevision(db, { lab_id: lab.id, id }, revision, [
      "submitted",
      "results",
    ]);
    yield { path: `revisions/${id}-${revision}-submitted.json`, content: [submitted] };
    yield { path: `revisions/${id}-${revision}-results.json`, content: [results] };
  }

  // One lost file must not keep the rest from an assessor, nor go unmentioned.
  const missing: string[] = [];
  for (const { path, sha256 } of enclosures) {
    const body = sha256 === null ? null : await openChecked(store, sha256).catch(nullIfLost);
    if (body) yield { path, content: Buffer.isBuffer(body) ? [body] : body };
    else
      missing.push(
        `${path}: ${sha256 ? `lost or damaged in the file store (SHA-256 ${sha256})` : "cannot be rendered"}\n`,
      );
  }
  if (missing.length > 0) yield { path: "MISSING.txt", content: missing };
}

function nullIfLost(error: unknown): null {
  if (error instanceof LostFileError) return null;
  throw error;
}
