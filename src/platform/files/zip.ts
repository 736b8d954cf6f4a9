import { setImmediate as nextTurn } from "node:timers/promises";
import { Zip, ZipDeflate } from "fflate";

type Chunk = Uint8Array | string;

export interface ZipEntry {
  path: string;
  /** A timestamp; now by default. */
  modified?: string;
  content: Iterable<Chunk> | AsyncIterable<Chunk>;
}

/** Compressing blocks, so this much is done between the turns of other requests. */
const STEP_BYTES = 64 * 1024;

/** A zip archive of under 4 GiB. An entry is read only when the reader is ready for it. */
export async function* zipped(
  entries: Iterable<ZipEntry> | AsyncIterable<ZipEntry>,
): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  for await (const { path, modified, content } of entries) {
    // A PDF is compressed already, and doing so again takes ten times as long as copying it.
    const file = new ZipDeflate(path, { level: path.endsWith(".pdf") ? 0 : 1 });
    if (modified) file.mtime = modified;
    zip.add(file);
    for await (const chunk of content) {
      const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
      for (let start = 0; start < bytes.length; start += STEP_BYTES) {
        file.push(bytes.subarray(start, start + STEP_BYTES));
        yield* ready.splice(0);
        await nextTurn();
      }
    }
    file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
