import { END_OF_JPEG, jpegSegments, pngChunks } from "../../attachments/picture-parts.ts";

interface ImageSize {
  width: number;
  height: number;
}

/** Far more than any camera writes. The server walks them all to take out metadata, and must not be held up. */
const MAX_PARTS = 100_000;

/** Walks every chunk, since decoders forgive a missing end. Null if the file stops short. */
export function pngSize(bytes: Buffer): ImageSize | null {
  let parts = 0;
  for (const { type } of pngChunks(bytes)) {
    if (++parts > MAX_PARTS) return null;
    if (type === "IEND") return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
  }
  return null;
}

/** Baseline, extended and progressive: the kinds that every PDF viewer shows, if they have 8 bits. */
const COMMON_FRAMES = new Set([0xc0, 0xc1, 0xc2]);
const FRAME_HEADERS = new Set([0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]);

/** Walks every segment, since decoders paint the rest of a cut-off JPEG gray. Null if it stops short or is of a rare kind. */
export function jpegSize(bytes: Buffer): ImageSize | null {
  let size: ImageSize | null = null;
  let parts = 0;
  for (const { type, start, end } of jpegSegments(bytes)) {
    if (++parts > MAX_PARTS) return null;
    if (type === END_OF_JPEG) return size;
    if (!FRAME_HEADERS.has(type)) continue;
    if (!COMMON_FRAMES.has(type) || start + 9 > end || bytes.readUInt8(start + 4) !== 8) return null;
    size ??= { width: bytes.readUInt16BE(start + 7), height: bytes.readUInt16BE(start + 5) };
  }
  return null;
}
