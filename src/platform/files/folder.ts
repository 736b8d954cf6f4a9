import { open, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { makeFolderDurably, writeDurably } from "./durable.ts";
import type { Objects } from "./objects.ts";
import { removeAbandoned } from "./scratch.ts";
import { StoreUnavailableError } from "./store-unavailable-error.ts";

export async function openFolder(folder: string, { readOnly = false } = {}): Promise<Objects> {
  const root = resolve(folder);
  const incoming = join(root, "incoming");
  if (!readOnly) {
    await makeFolderDurably(incoming);
    await removeAbandoned(incoming);
  }

  return {
    name: root,
    list: async (folder) => (await unlessMissing(readdir(join(root, folder)))) ?? [],
    async write(key, content) {
      const path = join(root, key);
      try {
        await makeFolderDurably(dirname(path));
        await writeDurably(path, (file) => writeFile(file, content.chunks()), incoming);
      } catch (error) {
        if (!hasCode(error, "ENOSPC", "EDQUOT")) throw error;
        throw new StoreUnavailableError(`The disk that holds ${root} is full.`, { cause: error });
      }
    },
    open: async (key) => (await unlessMissing(open(join(root, key))))?.createReadStream() ?? null,
    remove: (key) => rm(join(root, key), { force: true }),
  };
}

function unlessMissing<T>(work: Promise<T>): Promise<T | null> {
  return work.catch((error: unknown) => (hasCode(error, "ENOENT") ? null : Promise.reject(error)));
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
