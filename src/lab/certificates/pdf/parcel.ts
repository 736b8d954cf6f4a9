import { readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { scratchPath } from "../../../platform/files/scratch.ts";

/**
 * Bytes sent to or from the rendering process. IPC copies a message twice on each side, so large ones go by
 * file.
 */
export type Parcel = Uint8Array | { path: string };

const MOST_IN_MESSAGE = 512 * 1024;

export async function pack(bytes: Uint8Array): Promise<Parcel> {
  if (bytes.length <= MOST_IN_MESSAGE) return bytes;
  const parcel = { path: scratchPath(tmpdir(), "assay-rendering") };
  await writeFile(parcel.path, bytes, { flag: "wx", mode: 0o600 }).catch(async (error: unknown) => {
    await discard(parcel);
    throw error;
  });
  return parcel;
}

export async function unpack(parcel: Parcel): Promise<Uint8Array> {
  return "path" in parcel ? readFile(parcel.path).finally(() => discard(parcel)) : parcel;
}

export async function discard(parcel: Parcel): Promise<void> {
  if ("path" in parcel) await rm(parcel.path, { force: true });
}
