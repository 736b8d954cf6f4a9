import { crc32 } from "node:zlib";
import { END_OF_JPEG, jpegSegments, pngChunks } from "./picture-parts.ts";

/** A range of the file, and what takes its place, which is never longer. */
interface Cut {
  start: number;
  end: number;
  put?: Buffer | undefined;
}

/**
 * A PNG or JPEG with only what it takes to show it: its pixels, colors and orientation. Places, times, names and
 * thumbnails go, in whatever form they come. Nothing is encoded again, and any other file is returned as it is.
 */
export function withoutMetadata(bytes: Buffer): Buffer {
  const opening = bytes.toString("latin1", 0, 4);
  const cuts = opening === "\x89PNG" ? pngCuts(bytes) : opening.startsWith("\xff\xd8") ? jpegCuts(bytes) : [];
  let kept: Buffer | undefined;
  let [read, written] = [0, 0];
  for (const { start, end, put } of cuts) {
    kept ??= Buffer.alloc(bytes.length);
    written += bytes.copy(kept, written, read, start);
    written += put?.copy(kept, written) ?? 0;
    read = end;
  }
  return kept ? kept.subarray(0, written + bytes.copy(kept, written, read)) : bytes;
}

const PNG_PICTURE = new Set(
  "IHDR PLTE IDAT IEND tRNS bKGD pHYs sBIT gAMA cHRM sRGB iCCP cICP acTL fcTL fdAT".split(" "),
);

function* pngCuts(bytes: Buffer): Generator<Cut> {
  for (const { type, start, end } of pngChunks(bytes)) {
    if (type === "IEND" && end < bytes.length) yield { start: end, end: bytes.length };
    if (PNG_PICTURE.has(type)) continue;
    const exif = type === "eXIf" ? orientationAlone(bytes.subarray(start + 8, end - 4)) : undefined;
    yield { start, end, put: exif && pngChunk(type, exif) };
  }
}

function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

const [APP0, APP1, APP2, APP14] = [0xe0, 0xe1, 0xe2, 0xee];
const EXIF = "Exif\0\0";
/** JFIF's header ends with the width and height of its thumbnail. */
const JFIF_LENGTH = 14;

function* jpegCuts(bytes: Buffer): Generator<Cut> {
  for (const { type, start, end } of jpegSegments(bytes)) {
    // Phones put further pictures and videos after the end.
    if (type === END_OF_JPEG && end < bytes.length) yield { start: end, end: bytes.length };
    // From APP0 on, segments are applications' data and comments.
    if (type < APP0) continue;
    const data = bytes.subarray(start + 4, end);
    const is = (app: number, name: string) =>
      type === app && data.toString("latin1", 0, name.length) === name;
    if (is(APP2, "ICC_PROFILE\0") || is(APP14, "Adobe")) continue;
    if (is(APP0, "JFIF\0")) {
      if (data.length <= JFIF_LENGTH) continue;
      yield { start, end, put: jpegSegment(type, data.subarray(0, JFIF_LENGTH - 2), Buffer.alloc(2)) };
    } else {
      const exif = is(APP1, EXIF) ? orientationAlone(data.subarray(EXIF.length)) : undefined;
      yield { start, end, put: exif && jpegSegment(type, Buffer.from(EXIF), exif) };
    }
  }
}

function jpegSegment(type: number, ...data: Buffer[]): Buffer {
  const segment = Buffer.concat([Buffer.from([0xff, type, 0, 0]), ...data]);
  segment.writeUInt16BE(segment.length - 2, 2);
  return segment;
}

const ORIENTATION_TAG = 0x0112;
/** A TIFF header, and a directory whose one entry is the orientation. */
const UPRIGHT_EXIF = Buffer.from(
  "4d4d002a00000008" + "0001" + "011200030000000100010000" + "00000000",
  "hex",
);
const ORIENTATION_AT = 18;

/** EXIF data that says only how the picture is turned. Undefined if it is upright. */
function orientationAlone(exif: Buffer): Buffer | undefined {
  const orientation = orientationIn(exif);
  if (orientation === 1) return undefined;
  const alone = Buffer.from(UPRIGHT_EXIF);
  alone.writeUInt16BE(orientation, ORIENTATION_AT);
  return alone;
}

/** From 1, for upright, to 8. */
function orientationIn(exif: Buffer): number {
  if (exif.length < UPRIGHT_EXIF.length) return 1;
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
  const isLittleEndian = exif.toString("latin1", 0, 2) === "II";
  const directory = view.getUint32(4, isLittleEndian);
  if (directory + 2 > exif.length) return 1;
  const end = Math.min(exif.length, directory + 2 + 12 * view.getUint16(directory, isLittleEndian));
  for (let entry = directory + 2; entry + 12 <= end; entry += 12) {
    const [tag, value] = [view.getUint16(entry, isLittleEndian), view.getUint16(entry + 8, isLittleEndian)];
    if (tag === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
  }
  return 1;
}

export function pngOrientation(bytes: Buffer): number {
  for (const { type, start, end } of pngChunks(bytes)) {
    if (type === "eXIf") return orientationIn(bytes.subarray(start + 8, end - 4));
  }
  return 1;
}
