/** A chunk of a PNG or a segment of a JPEG, with its heading. */
export interface Part<Type> {
  type: Type;
  start: number;
  end: number;
}

export const END_OF_JPEG = 0xd9;

/** Ends with IEND, unless the file stops short. */
export function* pngChunks(bytes: Buffer): Generator<Part<string>> {
  for (let start = 8; start + 12 <= bytes.length; ) {
    const type = bytes.toString("latin1", start + 4, start + 8);
    const end = start + 12 + bytes.readUInt32BE(start);
    if (end > bytes.length) return;
    yield { type, start, end };
    if (type === "IEND") return;
    start = end;
  }
}

/** Ends with `END_OF_JPEG`, unless the file stops short. The picture's data lies between segments. */
export function* jpegSegments(bytes: Buffer): Generator<Part<number>> {
  for (let start = nextMarker(bytes, 2); start + 2 <= bytes.length; ) {
    const type = bytes.readUInt8(start + 1);
    if (type === END_OF_JPEG) return yield { type, start, end: start + 2 };
    if (start + 4 > bytes.length) return;
    // Skipping by length steps over an embedded thumbnail, which has an end marker of its own.
    const end = start + 2 + bytes.readUInt16BE(start + 2);
    if (end > bytes.length) return;
    yield { type, start, end };
    start = nextMarker(bytes, end);
  }
}

function nextMarker(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && (bytes[at] !== 0xff || hasNoSegment(bytes[at + 1] ?? 0))) at++;
  return at;
}

/** An escaped 0xff in the picture's data, padding, or a restart marker. */
function hasNoSegment(marker: number): boolean {
  return marker === 0x00 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd7);
}
