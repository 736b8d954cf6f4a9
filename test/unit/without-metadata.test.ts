import fc from "fast-check";
import { imageMeta } from "image-meta";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { withoutMetadata } from "../../src/lab/attachments/without-metadata.ts";
import { PRIVATE, taggedJpeg, taggedPng } from "../support/metadata.ts";
import { segment } from "../support/photo.ts";
import { jpeg, pdfSaying, png } from "../support/uploads.ts";

test.each([
  ["a JPEG", jpeg(), taggedJpeg],
  ["a progressive JPEG", jpeg("progressive"), taggedJpeg],
  ["a PNG", png(), taggedPng],
])("%s loses its metadata and nothing else", (_kind, plain, tagged) => {
  expect(withoutMetadata(tagged(plain))).toEqual(plain);
  const turned = withoutMetadata(tagged(plain, 6));
  expect(turned.includes(PRIVATE)).toBe(false);
  expect(withoutMetadata(turned)).toEqual(turned);
});

test("a turned picture stays readable, and turned", () => {
  expect(imageMeta(withoutMetadata(taggedJpeg(jpeg(), 6))).orientation).toBe(6);
  expect(PNG.sync.read(withoutMetadata(taggedPng(png(), 6))).data).toEqual(PNG.sync.read(png()).data);
});

test("a JPEG keeps its colors, and loses its thumbnail", () => {
  const opening = (thumbnail: string) =>
    Buffer.concat([
      jpeg().subarray(0, 2),
      segment(0xe0, Buffer.from(`JFIF\0\x01\x02\0\0\x01\0\x01${thumbnail}`)),
      segment(0xe2, Buffer.from("ICC_PROFILE\0\x01\x01profile")),
      segment(0xee, Buffer.from("Adobe\0\x64\0\0\0\0\x01")),
      jpeg().subarray(2),
    ]);
  expect(withoutMetadata(opening("\x01\x01RGB"))).toEqual(opening("\0\0"));
});

test("another file is left alone", async () => {
  const pdf = await pdfSaying(PRIVATE);
  expect(withoutMetadata(pdf)).toBe(pdf);
});

test("a damaged picture never throws or grows", () => {
  const damage = fc.array(fc.tuple(fc.integer({ min: 2, max: 120 }), fc.nat(255)));
  const pictures = fc.constantFrom(taggedJpeg(jpeg(), 6), taggedPng(png(), 6));
  fc.assert(
    fc.property(pictures, damage, fc.nat(2000), (picture, changes, length) => {
      const bytes = Buffer.from(picture.subarray(0, length));
      for (const [at, value] of changes) bytes[at] = value;
      return withoutMetadata(bytes).length <= bytes.length;
    }),
    { seed: 5, numRuns: 2000 },
  );
});
