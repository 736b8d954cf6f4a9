import { degrees, PDFDict, PDFDocument, PDFName, type PDFPage, PDFRawStream } from "@cantoo/pdf-lib";
import { withoutMetadata } from "../../attachments/without-metadata.ts";

/**
 * The height, in points, of the strip added at the foot of each appended PDF page. The page is copied whole,
 * with its size and annotations. The template renders a transparent overlay for it with the certificate's id,
 * the page number and a draft's watermark. A certificate with a heading adds a second strip, at the top.
 */
const STRIP = 30;

interface Sheet {
  width: number;
  height: number;
  strip: number;
}

export function openPdf(bytes: Uint8Array): Promise<PDFDocument> {
  return PDFDocument.load(bytes, { updateMetadata: false });
}

export function sheetsFor(addition: PDFDocument, isHeaded: boolean): Sheet[] {
  const added = isHeaded ? 2 * STRIP : STRIP;
  return addition.getPages().map((page) => {
    const { width, height } = visibleBox(page);
    return quarterTurns(page) % 2 === 0
      ? { width, height: height + added, strip: STRIP }
      : { width: height, height: width + added, strip: STRIP };
  });
}

/**
 * Places each appended page under its overlay. The certificate ends with one page for each page of
 * `additions`; null marks an image, which the template has already rendered.
 */
export async function appendAdditions(
  document: PDFDocument,
  additions: readonly (PDFDocument | null)[],
  isHeaded: boolean,
): Promise<void> {
  const pages: (PDFPage | null)[] = [];
  for (const addition of additions) {
    if (addition) dropMetadata(addition);
    pages.push(...(addition ? await document.copyPages(addition, addition.getPageIndices()) : [null]));
  }
  const first = document.getPageCount() - pages.length;
  for (const [at, page] of pages.entries()) {
    if (!page) continue;
    const sheet = await document.embedPage(document.getPage(first + at));
    await sheet.embed();
    const { x, y } = addStrips(page, isHeaded ? STRIP : 0);
    page.drawPage(sheet, { x, y, rotate: degrees(90 * quarterTurns(page)) });
    document.removePage(first + at);
    document.insertPage(first + at, page);
  }
}

/** A photo that was saved as a PDF keeps its EXIF data, and a page or a picture can have XMP data beside it. */
function dropMetadata({ context }: PDFDocument): void {
  for (const [ref, object] of context.enumerateIndirectObjects()) {
    const dict = object instanceof PDFRawStream ? object.dict : object;
    if (dict instanceof PDFDict) dict.delete(PDFName.of("Metadata"));
    if (
      !(object instanceof PDFRawStream) ||
      !String(object.dict.lookup(PDFName.of("Filter"))).includes("DCTDecode")
    )
      continue;
    const { buffer, byteOffset, length } = object.contents;
    context.assign(
      ref,
      PDFRawStream.of(object.dict, withoutMetadata(Buffer.from(buffer, byteOffset, length))),
    );
  }
}

/** Extends the edges that are displayed at the bottom and top, and returns the corner displayed at the bottom left. */
function addStrips(page: PDFPage, top: number): { x: number; y: number } {
  const turns = quarterTurns(page);
  const box = visibleBox(page);
  const x = box.x - ([0, top, 0, STRIP][turns] ?? 0);
  const y = box.y - ([STRIP, 0, top, 0][turns] ?? 0);
  const width = box.width + (turns % 2 === 1 ? STRIP + top : 0);
  const height = box.height + (turns % 2 === 0 ? STRIP + top : 0);
  page.setMediaBox(x, y, width, height);
  page.setCropBox(x, y, width, height);
  return { x: turns === 1 || turns === 2 ? x + width : x, y: turns >= 2 ? y + height : y };
}

/** What a reader sees: the crop box within the media box. Either may name any two opposite corners. */
function visibleBox(page: PDFPage): { x: number; y: number; width: number; height: number } {
  const boxes = [page.getMediaBox(), page.getCropBox()];
  const x = Math.max(...boxes.map((box) => Math.min(box.x, box.x + box.width)));
  const y = Math.max(...boxes.map((box) => Math.min(box.y, box.y + box.height)));
  const right = Math.min(...boxes.map((box) => Math.max(box.x, box.x + box.width)));
  const top = Math.min(...boxes.map((box) => Math.max(box.y, box.y + box.height)));
  return { x, y, width: right - x, height: top - y };
}

function quarterTurns(page: PDFPage): number {
  return ((Math.round(page.getRotation().angle / 90) % 4) + 4) % 4;
}
