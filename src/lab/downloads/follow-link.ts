import type { Readable } from "node:stream";
import { wholeLab } from "../../platform/actor.ts";
import { openChecked } from "../../platform/files/open-checked.ts";
import type { Services } from "../../platform/services.ts";
import { isSuspendedForClient } from "../../rules/samples/release.ts";
import { getLab } from "../accounts/labs.ts";
import { type Attachment, belongsWith } from "../attachments/attachments.ts";
import { clientOf, type LinkTarget } from "../attachments/links.ts";
import { openIssued } from "../certificates/issued-file.ts";
import { batchHolder } from "../quality/batch-files.ts";
import { certificateFilename, getPublication } from "../samples/publications.ts";
import { getSampleRow, uploadedCoa } from "../samples/sample-rows.ts";
import {
  equipmentHolder,
  type FindHolder,
  labHolder,
  orderHolder,
  sampleHolder,
} from "../uploads/holders.ts";
import { findSource } from "../uploads/sources.ts";
import type { SharedCopies } from "./shared-copy.ts";

export interface Linked {
  filename: string;
  content_type: string;
  body: Buffer | Readable;
}

type Target<Kind> = Extract<LinkTarget, { kind: Kind }>;

const PDF = "application/pdf";

/** What a link leads to as things stand now. Null if that may no longer be seen. */
export async function followLink(
  services: Services,
  sharedCopyOf: SharedCopies,
  target: LinkTarget,
): Promise<Linked | null> {
  const db = services.database.read;
  const scope = { labId: target.labId, clientId: clientOf(target) };
  if (!(await getLab(db, scope)).enabled) return null;

  const attached = async (
    findHolder: FindHolder,
    fileId: string,
    maySee = (_file: Attachment) => true,
  ): Promise<Linked | null> => {
    const file = (await findHolder(db, scope)).files.find(({ id }) => id === fileId);
    if (!file || !maySee(file)) return null;
    const isShared =
      (scope.clientId !== null || "shared" in target) && file.content_type.startsWith("image/");
    const sha256 = isShared ? await sharedCopyOf(file.sha256) : file.sha256;
    return { ...file, body: await openChecked(services.files, sha256) };
  };

  switch (target.kind) {
    case "lab_file":
      return attached(labHolder(), target.fileId);
    case "order_file":
      return attached(orderHolder(target.orderId), target.fileId);
    case "batch_file":
      return attached(batchHolder(target.id), target.fileId);
    case "instrument_file":
      return attached(equipmentHolder("instrument", target.id), target.fileId);
    case "lot_file":
      return attached(equipmentHolder("lot", target.id), target.fileId);
    case "sample_file": {
      const { released_version } = await getSampleRow(db, scope, target.sampleId);
      return attached(
        sampleHolder(target.sampleId),
        target.fileId,
        (file) => target.archive === true || belongsWith(file, released_version),
      );
    }
    case "source_file": {
      const file = (await findSource(db, target.labId, target.sourceId))?.[target.index];
      if (!file) return null;
      const body = await openChecked(services.files, file.sha256);
      return { filename: file.filename, content_type: "application/octet-stream", body };
    }
    case "draft_certificate":
      return draftCertificate(services, target);
    case "certificate":
      return publishedCertificate(services, target);
  }
}

/** What became of the certificate that a dead link led to, if its reader must be warned. */
export async function fateOf(
  { database }: Services,
  target: LinkTarget,
): Promise<"withdrawn" | "suspended" | null> {
  if (target.kind !== "certificate") return null;
  const sample = await getSampleRow(database.read, wholeLab(target.labId), target.sampleId);
  if (isSuspendedForClient(sample) && sample.last_released === target.version) return "suspended";
  const { withdrawn_at } = await getPublication(database.read, sample, target.version, ["withdrawn_at"]);
  return withdrawn_at === null ? null : "withdrawn";
}

async function draftCertificate(
  { database, certificates }: Services,
  { labId, sampleId, revision }: Target<"draft_certificate">,
): Promise<Linked | null> {
  const sample = await getSampleRow(database.read, wholeLab(labId), sampleId);
  if (sample.draft_revision !== revision || uploadedCoa(sample)) return null;
  return {
    filename: certificateFilename(sampleId, null),
    content_type: PDF,
    body: await certificates.draft(sample),
  };
}

async function publishedCertificate(
  services: Services,
  { labId, sampleId, version, archive }: Target<"certificate">,
): Promise<Linked | null> {
  const { database, certificates } = services;
  const sample = { lab_id: labId, id: sampleId };
  const mayBeSeen = async (): Promise<boolean> =>
    archive || (await getSampleRow(database.read, wholeLab(labId), sampleId)).released_version === version;

  if (!(await mayBeSeen())) return null;
  const { coa_filename: filename, coa_sha256 } = await getPublication(database.read, sample, version, [
    "coa_filename",
    "coa_sha256",
  ]);
  const sha256 = coa_sha256 ?? (await certificates.published(sample, version));
  // Rendering takes a while, and the lab may have withdrawn the certificate meanwhile.
  if (!coa_sha256 && !(await mayBeSeen())) return null;
  if (!filename || !sha256) return null;
  return { filename, content_type: PDF, body: await openIssued(services, { ...sample, version }) };
}
