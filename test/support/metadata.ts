import { crc32 } from "node:zlib";
import { segment } from "./photo.ts";

/** Stands for a place, a time or a name. */
export const PRIVATE = "GPS 45.5N 122.6W";

/** Little-endian, as most phones write it: a description, then the orientation. */
function exif(orientation: number) {
  const entries = `0200 0e01 0200 10000000 26000000 1201 0300 01000000 0${orientation}000000 00000000`;
  return Buffer.concat([
    Buffer.from(`49492a00 08000000 ${entries}`.replaceAll(" ", ""), "hex"),
    Buffer.from(PRIVATE),
  ]);
}

/** With `PRIVATE` in each place where a JPEG can hold it. */
export function taggedJpeg(plain: Buffer, orientation = 1) {
  const text = (marker: number, heading: string) => segment(marker, Buffer.from(heading + PRIVATE));
  return Buffer.concat([
    plain.subarray(0, 2),
    segment(0xe1, Buffer.concat([Buffer.from("Exif\0\0"), exif(orientation)])),
    text(0xe1, "http://ns.adobe.com/xap/1.0/\0"),
    text(0xe2, "MPF\0"),
    text(0xed, "Photoshop 3.0\0"),
    plain.subarray(2, -2),
    text(0xfe, ""),
    plain.subarray(-2),
    Buffer.from(PRIVATE),
  ]);
}

/** The same for a PNG. */
export function taggedPng(plain: Buffer, orientation = 1) {
  function chunk(type: string, data: Buffer) {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    whole.writeUInt32BE(data.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  }
  return Buffer.concat([
    plain.subarray(0, 33),
    chunk("eXIf", exif(orientation)),
    chunk("iTXt", Buffer.from(`XML:com.adobe.xmp\0\0\0\0\0${PRIVATE}`)),
    plain.subarray(33, -12),
    chunk("tEXt", Buffer.from(`Comment\0${PRIVATE}`)),
    plain.subarray(-12),
    Buffer.from(PRIVATE),
  ]);
}
