import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { checked, keyOf, readChecked } from "./digest.ts";
import { contentOf, type Objects } from "./objects.ts";

/** Bytes kept under their SHA-256. Nothing is overwritten or deleted, so attachments can share a file. */
export interface FileStore extends Pick<Objects, "name"> {
  holdsFiles(): Promise<boolean>;
  /** Resolves with the SHA-256 once the bytes are durable. A damaged existing copy is replaced. */
  put(bytes: Uint8Array): Promise<string>;
  /** As `put`, streaming from a local file whose SHA-256 is already known. */
  putFile(path: string, sha256: string): Promise<void>;
  /** Null if the store has no such file. */
  open(sha256: string): Promise<Readable | null>;
  /** The whole file, checked against its name. Rejects if it is missing or altered. */
  read(sha256: string): Promise<Buffer>;
  /** The id of the database whose files these are. */
  owner(): Promise<string | null>;
  /** Rejects unless the id can be read back. */
  setOwner(id: string): Promise<void>;
}

const OWNER_KEY = "assay-store-id";

export function fileStoreOn(objects: Objects): FileStore {
  const open = async (sha256: string) => objects.open(keyOf(sha256));
  async function owner(): Promise<string | null> {
    const stream = await objects.open(OWNER_KEY);
    return /^[0-9a-f-]{36}$/m.exec(stream ? await text(stream) : "")?.[0] ?? null;
  }

  return {
    name: objects.name,
    holdsFiles: async () => (await objects.list("")).some((name) => /^[0-9a-f]{2}$/.test(name)),
    owner,
    async setOwner(id) {
      await objects.write(OWNER_KEY, contentOf(Buffer.from(`${id}\n`)));
      if ((await owner()) === id) return;
      throw new Error(
        `The file store ${objects.name} does not give back what is written to it. Check its address.`,
      );
    },
    async put(bytes) {
      const content = contentOf(bytes);
      await objects.write(keyOf(content.sha256), content);
      return content.sha256;
    },
    async putFile(path, sha256) {
      const { size } = await stat(path);
      async function* chunks() {
        yield* checked(createReadStream(path), sha256);
      }
      await objects.write(keyOf(sha256), { size, sha256, chunks });
    },
    open,
    read: async (sha256) => readChecked(await open(sha256), sha256),
  };
}
