import { execFileSync, spawnSync } from "node:child_process";
import jsQR from "jsqr";
import { PNG } from "pngjs";

export const hasPoppler = spawnSync("pdftotext", ["-v"]).error === undefined;

const poppler = (program: string, args: string[], pdf: Uint8Array) =>
  execFileSync(program, args, { input: pdf, maxBuffer: 2 ** 28 });

/** The text of each page, laid out as printed, so that a table's row is one line. */
export function pdfPages(pdf: Uint8Array) {
  const text = poppler("pdftotext", ["-layout", "-", "-"], pdf).toString();
  return text.replaceAll("\u00a0", " ").split("\f").slice(0, -1);
}

/** All the text in the order drawn, with each run of white space as one space. */
export function pdfText(pdf: Uint8Array) {
  return poppler("pdftotext", ["-raw", "-", "-"], pdf).toString().replace(/\s+/g, " ");
}

export function pdfPicture(pdf: Uint8Array, page = 1, dpi = 110) {
  return PNG.sync.read(
    poppler("pdftoppm", ["-png", "-r", `${dpi}`, "-f", `${page}`, "-l", `${page}`, "-"], pdf),
  );
}

/** What a phone reads from page one. */
export function scanQrCode(pdf: Uint8Array) {
  const { data, width, height } = pdfPicture(pdf);
  return jsQR.default(new Uint8ClampedArray(data), width, height)?.data ?? null;
}

/** How many pixels of a page have this color, give or take `tolerance`. */
export function pixelsOf(pdf: Uint8Array, page: number, color: readonly number[], tolerance = 0) {
  const { data } = pdfPicture(pdf, page, 50);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (color.every((value, part) => Math.abs(data[at + part] - value) <= tolerance)) count++;
  }
  return count;
}

export function plainPng(color: readonly number[], width = 60, height = 40) {
  const png = new PNG({ width, height });
  png.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(png);
}

export async function download(url: string) {
  const response = await fetch(url);
  if (response.headers.get("content-type") !== "application/pdf") {
    throw new Error(`Expected a PDF and got ${response.status}: ${await response.text()}`);
  }
  return Buffer.from(await response.arrayBuffer());
}
