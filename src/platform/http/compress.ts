import type { Readable } from "node:stream";
import { constants, crc32, deflateRawSync } from "node:zlib";
import { negotiate } from "@fastify/accept-negotiator";
import type { FastifyReply, FastifyRequest } from "fastify";

/** Less fits one packet, and more would keep other requests waiting. */
const BYTES = { least: 1400, most: 2 * 1024 * 1024 };
const MOST_ADDRESSES = 500;
const ADDRESS = /https?:\/\/[^"]*/gi;
/** How far back the compressor looks. */
const WINDOW = 32 * 1024;
const GZIP_HEADER = Buffer.from("1f8b08000000000000ff", "hex");

/** A JSON answer in gzip, if the caller takes that and it is worth it. */
export function compressed(
  json: string | Buffer | Readable,
  request: FastifyRequest,
  reply: FastifyReply,
): unknown {
  if (typeof json !== "string" && !Buffer.isBuffer(json)) return json;
  if (json.length < BYTES.least || json.length > BYTES.most) return json;
  reply.header("vary", "accept-encoding");
  const packed =
    negotiate(request.headers["accept-encoding"] ?? "", ["gzip"]) && gzipAroundAddresses(Buffer.from(json));
  if (!packed) return json;
  reply.header("content-encoding", "gzip");
  return packed;
}

/**
 * Addresses hold tokens. If one were compressed together with text that somebody chose, the size would tell how
 * much of it they had guessed (BREACH). So each is copied as it is, and the compressor sees zeros in its place.
 * Null if there are too many.
 */
export function gzipAroundAddresses(json: Buffer): Buffer | null {
  const addresses = [...json.toString("latin1").matchAll(ADDRESS)];
  if (addresses.length > MOST_ADDRESSES) return null;
  const masked = Buffer.from(json);
  const blocks = [GZIP_HEADER];
  let done = 0;
  const deflateTo = (end: number, finishFlush: number) =>
    deflateRawSync(masked.subarray(done, end), {
      dictionary: masked.subarray(Math.max(0, done - WINDOW), done),
      finishFlush,
    });
  for (const { index, 0: address } of addresses) {
    const end = index + address.length;
    blocks.push(
      deflateTo(index, constants.Z_SYNC_FLUSH),
      deflateRawSync(json.subarray(index, end), { level: 0, finishFlush: constants.Z_SYNC_FLUSH }),
    );
    masked.fill(0, index, end);
    done = end;
  }
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(crc32(json));
  trailer.writeUInt32LE(json.length, 4);
  return Buffer.concat([...blocks, deflateTo(json.length, constants.Z_FINISH), trailer]);
}
