import { posix } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { generateX25519Identity } from "age-encryption";
import { keyOf, sha256Of } from "../files/digest.ts";
import { contentOf, type Objects } from "../files/objects.ts";
import { cipherOf, decrypt, encrypt } from "./encryption.ts";

/** The stored files in a backup place. Each is kept once, for all of its backups. */
export interface FileCopies {
  has(sha256: string): Promise<boolean>;
  /** Null if the copy is missing or damaged. */
  read(sha256: string): Promise<Buffer | null>;
  /** Rejects unless the copy can be read back. */
  write(sha256: string, bytes: Buffer): Promise<void>;
}

const IDENTITY = "key.age";

/** The age identity that a place's files are encrypted to. The place keeps it under the passphrase. */
export async function identityOf(place: Objects, passphrase: string): Promise<string> {
  const stored = await place.open(IDENTITY);
  if (stored) return text(await decrypt(`${place.name}/${IDENTITY}`, stored, passphrase));
  const identity = await generateX25519Identity();
  await place.write(IDENTITY, contentOf(await buffer(await encrypt([Buffer.from(identity)], passphrase))));
  return identity;
}

export async function fileCopiesIn(place: Objects, identity: string | null): Promise<FileCopies> {
  const cipher = identity === null ? null : await cipherOf(identity);
  // A certificate's SHA-256 leads to its public page, so an encrypted place must not show it.
  const keyFor = (sha256: string) =>
    identity === null ? `files/${keyOf(sha256)}` : `files/${keyOf(sha256Of(identity + sha256))}.age`;
  const listings = new Map<string, Set<string>>();

  async function read(sha256: string): Promise<Buffer | null> {
    const stream = await place.open(keyFor(sha256));
    const stored = stream && (await buffer(stream));
    const bytes = stored && cipher ? await cipher.decrypt(stored) : stored;
    return bytes && sha256Of(bytes) === sha256 ? Buffer.from(bytes) : null;
  }

  return {
    read,
    async has(sha256) {
      const key = keyFor(sha256);
      const folder = `${posix.dirname(key)}/`;
      const names = listings.get(folder) ?? new Set(await place.list(folder));
      listings.set(folder, names);
      return names.has(posix.basename(key));
    },
    async write(sha256, bytes) {
      await place.write(keyFor(sha256), contentOf(cipher ? await cipher.encrypt(bytes) : bytes));
      if (!(await read(sha256))) throw new Error(`${place.name} does not give back what is written to it.`);
    },
  };
}
