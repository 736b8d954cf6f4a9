import { Readable } from "node:stream";
import { Decrypter, Encrypter, identityToRecipient } from "age-encryption";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** How every file in the age format begins. */
export const AGE_HEADER = "age-encryption.org/";

/** Stretching the passphrase takes 128 MiB. */
const WORK_FACTOR = 17;

export async function encrypt(chunks: Chunks, passphrase: string): Promise<AsyncIterable<Uint8Array>> {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  encrypter.setScryptWorkFactor(WORK_FACTOR);
  return encrypter.encrypt(webStreamOf(chunks));
}

/** Damage is found only as far as the stream is read. */
export async function decrypt(
  name: string,
  chunks: Chunks,
  passphrase: string | undefined,
): Promise<AsyncIterable<Uint8Array>> {
  if (!passphrase) throw new Error(`${name} is encrypted. Set ASSAY_BACKUP_PASSPHRASE.`);
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  return decrypter.decrypt(webStreamOf(chunks)).catch((cause: unknown) => {
    throw new Error(`ASSAY_BACKUP_PASSPHRASE does not open ${name}, or its start is damaged.`, { cause });
  });
}

/** For many small files, since a passphrase costs a second for each. */
export async function cipherOf(identity: string) {
  const [encrypter, decrypter] = [new Encrypter(), new Decrypter()];
  encrypter.addRecipient(await identityToRecipient(identity));
  decrypter.addIdentity(identity);
  return {
    encrypt: (bytes: Uint8Array): Promise<Uint8Array> => encrypter.encrypt(bytes),
    /** Null if the bytes are damaged. */
    decrypt: (bytes: Uint8Array): Promise<Uint8Array | null> => decrypter.decrypt(bytes).catch(() => null),
  };
}

function webStreamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  return Readable.toWeb(Readable.from(chunks)) as ReadableStream<Uint8Array>;
}
