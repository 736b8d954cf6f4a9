import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { extract, pack } from "tar-stream";
import { StoreUnavailableError } from "../files/store-unavailable-error.ts";

export interface TarEntry {
  name: string;
  bytes: Buffer;
}

export class DamagedArchiveError extends Error {}

const BLOCK = 512;

export async function writeTar(
  save: (chunks: AsyncIterable<Uint8Array>) => Promise<void>,
  fill: (add: (entry: TarEntry) => Promise<void>) => Promise<void>,
): Promise<void> {
  const tar = pack();
  const add = promisify(({ name, bytes }: TarEntry, done: (error?: Error | null) => void) => {
    tar.entry({ name, mode: 0o600 }, bytes, done);
  });
  await Promise.all([save(tar as AsyncIterable<Buffer>), fill(add).then(() => tar.finalize())]).finally(() =>
    tar.destroy(),
  );
}

/** Holds one entry in memory at a time. */
export async function* readTar(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<TarEntry> {
  const tar = extract();
  try {
    // An error of the pipeline also ends the loop below.
    pipeline(chunks, tar).catch(() => {});
    for await (const entry of tar) yield { name: entry.header.name, bytes: await buffer(entry) };
  } catch (error) {
    // A disk or bucket that fails says nothing about the backup.
    const isOutage = error instanceof StoreUnavailableError || (error instanceof Error && "syscall" in error);
    throw isOutage ? error : new DamagedArchiveError();
  }
}

/** As `readTar`. Padding must be zeros too, so that no changed byte goes unnoticed. */
export async function* readTarFile(path: string): AsyncGenerator<TarEntry> {
  const file = await open(path);
  let offset = 0;
  async function requireZeros(length: number): Promise<void> {
    const found = await file.read(Buffer.alloc(length, 1), 0, length, offset);
    if (found.buffer.some(Boolean)) throw new DamagedArchiveError();
    offset += length;
  }

  try {
    for await (const entry of readTar(createReadStream(path))) {
      offset += BLOCK + entry.bytes.length;
      await requireZeros(-offset & (BLOCK - 1));
      yield entry;
    }
    await requireZeros(2 * BLOCK);
    if (offset !== (await file.stat()).size) throw new DamagedArchiveError();
  } finally {
    await file.close();
  }
}
