import { join } from "node:path";
import { NodeCompiler } from "@myriaddreamin/typst-ts-node-compiler";
import { sha256Of } from "../../../platform/files/digest.ts";
import { type Extent, SMALL_PICTURE_PIXELS } from "../../attachments/extent.ts";
import { withoutMetadata } from "../../attachments/without-metadata.ts";
import { FORMATS } from "./formats.ts";
import { jpegSize, pngSize } from "./image-size.ts";
import { damaged, Refusal } from "./refusal.ts";

/**
 * A JPEG is embedded in a certificate as it is, whereas a PNG is decoded and compressed again for each one.
 */
const IMAGES = {
  png: { measure: pngSize, maxMegapixels: 25, typstFormat: "png" },
  jpeg: { measure: jpegSize, maxMegapixels: 52, typstFormat: "jpg" },
} as const;

const MAX_SIDE = 16_384;

/** Validates the image by rendering it with Typst, as a certificate will. */
export function checkImage(bytes: Buffer, format: keyof typeof IMAGES): Extent {
  const { measure, maxMegapixels, typstFormat } = IMAGES[format];
  const { title } = FORMATS[format];
  const size = measure(bytes);
  if (!size?.width || !size.height) throw damaged(title);
  const { width, height } = size;
  if (width * height > maxMegapixels * 1e6 || Math.max(width, height) > MAX_SIDE) {
    throw new Refusal(
      `The image has ${width} × ${height} pixels. Scale it down: the limit for a ${title} is ${maxMegapixels} megapixels, and ${MAX_SIDE} pixels a side.`,
    );
  }

  const copy = withoutMetadata(bytes);
  const shared = copy.equals(bytes) ? {} : { shared: { sha256: sha256Of(copy), size: copy.length } };
  // A certificate embeds a large JPEG without decoding it, so this check does too.
  if (format === "jpeg" && width * height > SMALL_PICTURE_PIXELS) return shared;

  const workspace = import.meta.dirname;
  const typst = NodeCompiler.create({ workspace });
  typst.mapShadow(join(workspace, "upload"), copy);
  typst.pdf({ mainFileContent: `#image("/upload", format: "${typstFormat}", width: 5cm, height: 5cm)` });
  return format === "png" ? { ...shared, pixels: width * height } : shared;
}
