// Runs in the sandbox that `inspectUpload` makes for each file.
import { readFile } from "node:fs/promises";
import type { Extent } from "../../attachments/extent.ts";
import { FORMATS, type Format } from "./formats.ts";
import { damaged, Refusal } from "./refusal.ts";

interface Inspection {
  path: string;
  format: Exclude<Format, "text">;
}

type Finding = Extent | { refusal: string };

async function loadCheck(format: Inspection["format"]): Promise<(bytes: Buffer) => Extent | Promise<Extent>> {
  if (format === "pdf") return (await import("./check-pdf.ts")).checkPdf;
  if (format === "xlsx") return (await import("./check-workbook.ts")).checkWorkbook;
  const { checkImage } = await import("./check-image.ts");
  return (bytes) => checkImage(bytes, format);
}

export async function work({ path, format }: Inspection): Promise<Finding> {
  // A failure to load either is the server's fault, and must not be blamed on the file.
  const [check, bytes] = await Promise.all([loadCheck(format), readFile(path)]);
  try {
    return await check(bytes);
  } catch (error) {
    return { refusal: (error instanceof Refusal ? error : damaged(FORMATS[format].title)).message };
  }
}
