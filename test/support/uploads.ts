import { readFileSync } from "node:fs";
import { PDFDocument } from "@cantoo/pdf-lib";
import { PNG } from "pngjs";

export async function pdfSaying(text: string, pages = 1) {
  const document = await PDFDocument.create();
  for (let page = 0; page < pages; page++) document.addPage().drawText(text, { x: 50, y: 700 });
  return Buffer.from(await document.save());
}

export async function encryptedPdf(userPassword: string, useObjectStreams = true) {
  const document = await PDFDocument.load(await pdfSaying("Locked"));
  document.encrypt({ userPassword, ownerPassword: "owner" });
  return Buffer.from(await document.save({ useObjectStreams }));
}

/** Each shade gives other bytes. */
export function png(shade = 120, width = 40, height = 30) {
  const image = new PNG({ width, height });
  image.data.fill(Buffer.from([shade, 160, 90, 255]));
  return PNG.sync.write(image);
}

export function jpeg(kind: "baseline" | "progressive" = "baseline") {
  return readFileSync(new URL(`../fixtures/uploads/${kind}.jpg`, import.meta.url));
}

/** The extras of a request that uploads one file. */
export function sending(bytes: Uint8Array, filename: string) {
  return { files: { file: { filename, bytes } } };
}

export async function download(url: string) {
  const response = await fetch(url);
  return {
    status: response.status,
    headers: response.headers,
    bytes: Buffer.from(await response.arrayBuffer()),
  };
}
