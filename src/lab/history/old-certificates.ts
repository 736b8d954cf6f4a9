import type { FileStore } from "../../platform/files/file-store.ts";
import { MAX_FILE_BYTES } from "../../platform/http/request/form-limits.ts";
import { noUsage } from "../../rules/spreadsheets/files/caps.ts";
import { zipEntries } from "../../rules/spreadsheets/files/unzip.ts";
import { isCertificatePath } from "../../rules/spreadsheets/history/match-certificates.ts";
import { quote, Unreadable } from "../../rules/spreadsheets/report.ts";
import { tidyFilename } from "../uploads/filename.ts";

export interface OldCertificate {
  /** Within its folder or zip, with `/` between the parts. */
  path: string;
  /** It may stop once it has more than `MAX_FILE_BYTES`. Throws `Unreadable`. */
  read(): Promise<Buffer>;
}

export interface KeptCertificate {
  filename: string;
  /** Null in a preview. */
  sha256: string | null;
}

const MOST_FILES_IN_A_ZIP = 5000;
/** How far from its ends a PDF has its marks. */
const MARGIN = 2048;

export function certificatesInZip(zip: Buffer): OldCertificate[] {
  const entries = zipEntries(zip).filter(({ path }) => isCertificatePath(path));
  if (entries.length === 0) throw new Unreadable("The zip holds no PDF.");
  if (entries.length > MOST_FILES_IN_A_ZIP)
    throw new Unreadable(`The zip holds more than ${MOST_FILES_IN_A_ZIP} PDFs, which is the limit.`);
  const usage = noUsage();
  return entries.map(({ path, unpack }) => ({ path, read: async () => unpack(usage) }));
}

/**
 * Checks the PDF, and with `files` makes it durable. It is never parsed, as an upload is: Assay only hands it out
 * again, and a signed or locked one must stay as it was issued.
 */
export async function keepCertificate(
  { path, read }: OldCertificate,
  files?: FileStore,
): Promise<KeptCertificate> {
  const bytes = await read();
  if (bytes.length > MAX_FILE_BYTES)
    throw new Unreadable(`${quote(path)} is larger than 25 MiB.`, "large PDF");
  if (!bytes.subarray(0, MARGIN).includes("%PDF-") || !bytes.subarray(-MARGIN).includes("%%EOF"))
    throw new Unreadable(`${quote(path)} is no PDF, or is cut short. Replace or remove it.`, "no PDF");
  return { filename: tidyFilename(path, "pdf"), sha256: files ? await files.put(bytes) : null };
}
