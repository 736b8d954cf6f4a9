import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { sha256Of } from "./digest.ts";

/** A folder or a bucket. */
export interface Objects {
  /** For messages. */
  readonly name: string;
  /** The names directly in a folder, which is empty for the root or else ends in a slash. */
  list(folder: string): Promise<string[]>;
  /** Resolves once the content is durable. */
  write(key: string, content: Content): Promise<void>;
  open(key: string): Promise<Readable | null>;
  remove(key: string): Promise<void>;
}

export interface Content {
  size: number;
  sha256: string;
  /** Called anew for each attempt. */
  chunks(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

export function contentOf(bytes: Uint8Array): Content {
  return { size: bytes.length, sha256: sha256Of(bytes), chunks: () => [bytes] };
}

export async function contentAt(path: string): Promise<Content> {
  const [hash, file] = [createHash("sha256"), createReadStream(path)];
  for await (const chunk of file) hash.update(chunk);
  return { size: file.bytesRead, sha256: hash.digest("hex"), chunks: () => createReadStream(path) };
}
