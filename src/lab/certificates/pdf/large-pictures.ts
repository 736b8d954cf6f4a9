import { concatTransformationMatrix, drawObject, PDFDocument, PDFName, PDFRawStream } from "@cantoo/pdf-lib";
import { imageMeta } from "image-meta";
import { sha256Of } from "../../../platform/files/digest.ts";
import { pngOrientation } from "../../attachments/without-metadata.ts";
import type { Typst } from "./typst.ts";

// Typst decodes every picture of a document and holds them all in memory: 150 MB for one phone photo. So it
// gets a placeholder for each large one: a PDF page whose image holds a name instead of data. The data is put
// back after rendering.

/** The real image data, by placeholder name. */
export type HeldBack = Map<string, Uint8Array>;

const SIDE_POINTS = 600;
const NAME_LENGTH = 64;

/** For each EXIF orientation, the matrix that stands a picture upright in the unit square. */
const UPRIGHT = [
  [1, 0, 0, 1, 0, 0],
  [-1, 0, 0, 1, 1, 0],
  [-1, 0, 0, -1, 1, 1],
  [1, 0, 0, -1, 0, 1],
  [0, -1, -1, 0, 1, 1],
  [0, -1, 1, 0, 0, 1],
  [0, 1, 1, 0, 0, 0],
  [0, 1, -1, 0, 1, 0],
] as const;

export async function standInFor(picture: Uint8Array, typst: Typst, held: HeldBack): Promise<Uint8Array> {
  const document = await pictureAsPdf(picture, typst);
  replaceImages(document, (data) => {
    const name = sha256Of(data);
    held.set(name, data);
    return Buffer.from(name);
  });
  return document.save();
}

export function putBack(document: PDFDocument, held: HeldBack): void {
  replaceImages(
    document,
    (data) => (data.length === NAME_LENGTH && held.get(Buffer.from(data).toString())) || data,
  );
}

function replaceImages({ context }: PDFDocument, replace: (data: Uint8Array) => Uint8Array): void {
  for (const [ref, object] of context.enumerateIndirectObjects()) {
    if (!(object instanceof PDFRawStream) || object.dict.get(PDFName.of("Subtype")) !== PDFName.of("Image"))
      continue;
    context.assign(ref, PDFRawStream.of(object.dict, replace(object.contents)));
  }
}

/** One page, in the picture's shape. */
async function pictureAsPdf(bytes: Uint8Array, typst: Typst): Promise<PDFDocument> {
  const { type, width = 0, height = 0, orientation = 1 } = imageMeta(bytes);
  const turn =
    type === "png" ? pngOrientation(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)) : orientation;
  const [a, b, c, d, e, f] = UPRIGHT[turn - 1] ?? UPRIGHT[0];
  const { width: w, height: h } = a === 0 ? fitted(height, width) : fitted(width, height);
  if (type === "png") {
    const pdf = typst.render(
      "picture.typ",
      { width: w, height: h },
      { files: new Map([["picture", bytes]]) },
    );
    typst.forget({ all: true });
    return PDFDocument.load(pdf, { updateMetadata: false });
  }

  // A PDF embeds a JPEG as it is, so it is never decoded.
  const document = await PDFDocument.create({ updateMetadata: false });
  const image = await document.embedJpg(bytes);
  await image.embed();
  keepColorProfile(document.context.lookup(image.ref) as PDFRawStream);
  const page = document.addPage([w, h]);
  page.node.setXObject(PDFName.of("Picture"), image.ref);
  page.pushOperators(
    concatTransformationMatrix(a * w, b * h, c * w, d * h, e * w, f * h),
    drawObject("Picture"),
  );
  return document;
}

function fitted(width: number, height: number): { width: number; height: number } {
  const scale = SIDE_POINTS / Math.max(width, height);
  return { width: width * scale, height: height * scale };
}

/**
 * Phones use a wider color space than PDF assumes, so this keeps the ICC profile, which fits one JPEG
 * segment.
 */
function keepColorProfile({ contents, dict }: PDFRawStream): void {
  const jpeg = Buffer.from(contents.buffer, contents.byteOffset, contents.length);
  const heading = "ICC_PROFILE\0\x01\x01";
  const at = jpeg.indexOf(heading);
  if (at < 4 || dict.get(PDFName.of("ColorSpace")) !== PDFName.of("DeviceRGB")) return;
  const profile = jpeg.subarray(at + heading.length, at - 2 + jpeg.readUInt16BE(at - 2));
  const stream = dict.context.register(dict.context.flateStream(profile, { N: 3 }));
  dict.set(PDFName.of("ColorSpace"), dict.context.obj(["ICCBased", stream]));
}
