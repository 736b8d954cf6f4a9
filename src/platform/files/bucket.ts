import { Readable } from "node:stream";
import type { Objects } from "./objects.ts";
import type { S3Location } from "./s3-location.ts";
import { askS3, S3Refusal, type S3Request } from "./s3-request.ts";

/** A download is fetched a piece at a time, so that a slow reader keeps no connection to the store waiting. */
const PIECE_BYTES = 2 * 1024 * 1024;

export async function openBucket(location: S3Location, patienceMs = 15_000): Promise<Objects> {
  const ask = (path: string, more: Partial<S3Request> = {}) => askS3(location, { path, patienceMs, ...more });
  const readPiece = (key: string, start: number) =>
    ask(location.prefix + key, { range: `bytes=${start}-${start + PIECE_BYTES - 1}` });

  async function* piecesOf(key: string, first: Buffer, size: number): AsyncGenerator<Buffer> {
    yield first;
    for (let start = first.length; start < size; start += PIECE_BYTES)
      yield (await readPiece(key, start)).body;
  }

  async function list(folder: string): Promise<string[]> {
    const prefix = location.prefix + folder;
    const query = `?list-type=2&delimiter=%2F&prefix=${encodeURIComponent(prefix)}`;
    const names: string[] = [];
    for (let page: string | null = query; page; ) {
      const xml: string = String((await ask(page)).body);
      for (const [, key = ""] of xml.matchAll(/<(?:Key|CommonPrefixes>\s*<Prefix)>([^<]*?)\/?</g))
        names.push(key.slice(prefix.length));
      const token = /<NextContinuationToken>([^<]+)/.exec(xml)?.[1];
      page = token ? `${query}&continuation-token=${encodeURIComponent(token)}` : null;
    }
    return names;
  }

  // A wrong bucket or key should stop the start, not the first upload.
  await ask(`?list-type=2&max-keys=1&prefix=${encodeURIComponent(location.prefix)}`);

  // Some stores make writers of one object queue for seconds, so they share one request instead.
  const uploads = new Map<string, Promise<unknown>>();
  return {
    name: location.name,
    list,
    remove: async (key) => void (await ask(location.prefix + key, { remove: true })),
    async write(key, content) {
      const sending =
        uploads.get(key) ?? ask(location.prefix + key, { content }).finally(() => uploads.delete(key));
      uploads.set(key, sending);
      await sending;
    },
    async open(key) {
      try {
        const { body, size } = await readPiece(key, 0);
        return Readable.from(piecesOf(key, body, size), { objectMode: false });
      } catch (error) {
        if (error instanceof S3Refusal && error.reason === "NoSuchKey") return null;
        // An empty object has no first byte.
        if (error instanceof S3Refusal && error.status === 416) return Readable.from([]);
        throw error;
      }
    },
  };
}
