import { PDFDocument } from "@cantoo/pdf-lib";

/** A page with one line. */
export async function madeUpPdf(text: string): Promise<Buffer> {
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText(text, { x: 60, y: 740, size: 16 });
  return Buffer.from(await pdf.save());
}
