import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import type { Extent } from "./extent.ts";
import { clientOf, type Links, type LinkTarget } from "./links.ts";

const KINDS = [
  "coa",
  "coa_addition",
  "image",
  "document",
  "attachment",
  "logo",
  "signature",
  "accreditation_mark",
] as const;

/** An uploaded file, as listed in the `files` of the record that it belongs to. */
export interface Attachment extends Extent {
  id: string;
  kind: (typeof KINDS)[number];
  /** A CoA or an addition until it is published. A published CoA moves to its publication. */
  draft: boolean;
  /** The version that published an addition. Releases up to 0.17.0 did not note it. */
  version?: number;
  filename: string;
  sha256: string;
  content_type: string;
  size: number;
  date_created: string;
  /** The `actorKey` of whoever uploaded it. */
  uploaded_by: string;
  signatory_name?: string;
  /** Whose signature it is. */
  person_id?: number | undefined;
  /** Of an uploaded certificate: what the sample said when it came, so that a later change is noticed. */
  made_for?: {
    details: string;
    received: string | null;
    results: string;
    /** With no draft at the upload: the latest revision then. The one submission that follows is what it was made for. */
    awaitsResultsAfter?: number;
  };
}

/** No answer or link that is a client's ever has such a file. */
export function isPrivate({ kind }: Pick<Attachment, "kind">): boolean {
  return kind === "attachment";
}

/** False for a published addition that came after this version, or where there is none. */
export function belongsWith(file: Attachment, version: number | null): boolean {
  return file.kind !== "coa_addition" || file.draft || (file.version ?? 1) <= (version ?? 0);
}

export const fileSchema = z
  .object({
    id: z.string().optional().describe("Absent on a generated or published certificate"),
    filename: z.string(),
    sha256: z.string().nullable().describe("Null until a generated file has been rendered"),
    url: z.string().describe("Needs no key, and expires after an hour"),
  })
  .meta({ id: "File" });

export const attachmentSchema = z
  .object({
    id: z.string(),
    kind: z.enum(KINDS),
    draft: z.boolean(),
    filename: z.string(),
    sha256: z.string(),
    url: fileSchema.shape.url,
    content_type: z.string(),
    size: z.int(),
    date_created: z.string(),
    signatory_name: z.string().optional(),
    person_id: z.int().optional().describe("Whose signature it is. Without one, only a key can sign with it"),
  })
  .meta({ id: "Attachment" });

export function attachmentView(
  file: Attachment,
  links: Links,
  target: LinkTarget,
): z.output<typeof attachmentSchema> {
  const { id, kind, draft, filename, content_type, date_created, signatory_name, person_id } = file;
  const { sha256, size } = (clientOf(target) && file.shared) || file;
  const url = links.file(target, filename);
  return {
    id,
    kind,
    draft,
    filename,
    sha256,
    url,
    content_type,
    size,
    date_created,
    signatory_name,
    person_id,
  };
}

/**
 * Call this in every transaction that first refers to a file. Its bytes must already be in the file store.
 */
export async function registerFile(db: Db, labId: number, sha256: string): Promise<void> {
  await db
    .insertInto("stored_files")
    .values({ lab_id: labId, sha256 })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
