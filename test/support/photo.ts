import { pdfPicture } from "./pdf.ts";

export const PHOTO_CORNER = [64, 64, 64];

export function segment(marker: number, content: ArrayLike<number>) {
  const length = content.length + 2;
  return Buffer.concat([
    Buffer.from([0xff, marker, length >> 8, length & 255]),
    Buffer.from(content as number[]),
  ]);
}

/** A grey color JPEG with a darker top left quarter, as a camera would store it. Sides are multiples of 8. */
export function photo(width: number, height: number, { orientation = 1, size = 0 } = {}): Buffer {
  // A block is flat, so it holds only its change from the one before: "0" for none, "10" and four bits for ∓8.
  // "0" then ends it, and the two blocks of color never change.
  let bits = "";
  let wasDark = false;
  for (let y = 0; y < height; y += 8) {
    for (let x = 0; x < width; x += 8) {
      const isDark = x < width / 2 && y < height / 2;
      const step = isDark ? "100111" : "101000";
      bits += `${isDark === wasDark ? "0" : step}00000`;
      wasDark = isDark;
    }
  }
  const scan = (bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, "1"), 2));
  const exif = Buffer.from(
    `457869660000 4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`.replaceAll(" ", ""),
    "hex",
  );
  const parts = [
    Buffer.from([0xff, 0xd8]),
    segment(0xe1, exif),
    segment(0xdb, [0, ...Array(64).fill(64)]),
    segment(0xc0, [8, height >> 8, height & 255, width >> 8, width & 255, 3, 1, 17, 0, 2, 17, 0, 3, 17, 0]),
    segment(0xc4, [0x00, 1, 1, ...Array(14).fill(0), 0, 4]),
    segment(0xc4, [0x10, 1, ...Array(15).fill(0), 0]),
    segment(0xda, [3, 1, 0, 2, 0, 3, 0, 0, 63, 0]),
    Buffer.from(scan),
    Buffer.from([0xff, 0xd9]),
  ];
  // Padded with zeros after its end, where phones put their extras.
  return Buffer.concat(parts, Math.max(size, Buffer.concat(parts).length));
}

/** The shape of a photo's dark quarter on a page, and where it lies: "wide top left". */
export function cornerOf(pdf: Uint8Array, page: number): string {
  const { data, width, height } = pdfPicture(pdf, page, 20);
  const dark = Array.from({ length: width * height }, (_, at) => at).filter((at) =>
    [at, at + 1, at + width].every((near) => Math.abs(data[4 * near] - PHOTO_CORNER[0]) <= 1),
  );
  const [first, last] = [dark[0], dark.at(-1) as number].map((at) => ({
    x: at % width,
    y: Math.floor(at / width),
  }));
  return [
    last.x - first.x > last.y - first.y ? "wide" : "tall",
    first.y + last.y < height ? "top" : "bottom",
    first.x + last.x < width ? "left" : "right",
  ].join(" ");
}
