import type { FileStore } from "../../platform/files/file-store.ts";
import { isOutage } from "../../platform/outage.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { withoutMetadata } from "../attachments/without-metadata.ts";
import type { FrozenFile, Snapshot } from "../samples/snapshot.ts";
import { signatureFiles } from "./document/signing.ts";
import { present } from "./document/wording.ts";
import { discard, type Parcel, pack } from "./pdf/parcel.ts";
import { type PackedRenderJob, RenderFailure } from "./pdf/render-job.ts";
import type { Renderer } from "./pdf/renderer.ts";
import { createSignatureFetcher } from "./signatures.ts";

export interface Printed {
  pdf: Buffer;
  /** Messages for the lab about anything that had to be left out of the certificate. */
  problems: string[];
}

type Printer = (
  of: { lab_id: number; id: string; revision: number | null },
  snapshot: Snapshot,
  results: Results,
) => Promise<Printed>;

/** Loads the files that a certificate shows, less their metadata, and sends it to the rendering process. */
export function createPrinter(renderer: Renderer, store: FileStore, outbound: Outbound): Printer {
  const fetchSignatures = createSignatureFetcher(outbound);

  return async ({ lab_id, id, revision }, snapshot, results) => {
    const { images, problems } = await fetchSignatures(`${lab_id} ${id} ${revision}`, snapshot, results);
    const files = new Map<string, Parcel>();
    async function prepare(): Promise<PackedRenderJob> {
      for (const file of filesShown(snapshot, results)) {
        if (files.has(file.sha256)) continue;
        files.set(file.sha256, await pack(withoutMetadata(await readFile(store, file))));
      }
      for (const { sha256, bytes } of images.values()) {
        if (!files.has(sha256)) files.set(sha256, withoutMetadata(bytes));
      }
      const fetchedSignatures = new Map([...images].map(([url, { sha256 }]) => [url, sha256]));
      return { snapshot, results, fetchedSignatures, files };
    }
    const { pdf, warnings } = await renderer
      .render(prepare, lab_id)
      .finally(() => Promise.all([...files.values()].map(discard)));
    return { pdf: Buffer.from(pdf.buffer, pdf.byteOffset, pdf.length), problems: [...problems, ...warnings] };
  };
}

function filesShown(snapshot: Snapshot, results: Results): FrozenFile[] {
  return present([
    snapshot.logo,
    snapshot.accreditation_mark,
    snapshot.photo,
    ...signatureFiles(snapshot, results),
    ...snapshot.additions,
  ]);
}

function readFile(store: FileStore, { sha256, filename }: FrozenFile): Promise<Buffer> {
  return store.read(sha256).catch((cause: unknown) => {
    if (isOutage(cause)) throw cause;
    const message = `The file ${JSON.stringify(filename)} is missing from the file store, or damaged there.`;
    throw new RenderFailure(message, { cause });
  });
}
