import { type FileStore, fileStoreOn } from "./file-store.ts";
import { openFolder } from "./folder.ts";
import type { Objects } from "./objects.ts";
import { parseS3Location } from "./s3-location.ts";

export const isBucket = (location: string): boolean => location.startsWith("s3://");

/** `location` is a folder, which is made if need be, or `s3://bucket[/prefix]`. */
export async function openObjects(location: string, options?: { readOnly: boolean }): Promise<Objects> {
  if (isBucket(location)) {
    const { openBucket } = await import("./bucket.ts");
    return openBucket(parseS3Location(location, process.env));
  }
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(location)) {
    throw new Error("Files are kept in a folder or in s3://bucket[/prefix]; no other kind of address works.");
  }
  return openFolder(location, options);
}

export async function openFileStore(location: string): Promise<FileStore> {
  return fileStoreOn(await openObjects(location));
}
