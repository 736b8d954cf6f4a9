import { ApiError } from "../../platform/api-error.ts";
import { fromJson } from "../../platform/database/json.ts";
import { equipmentName } from "../../rules/qc/equipment-name.ts";
import type { Attachment } from "../attachments/attachments.ts";
import type { Certificates } from "../certificates/service.ts";
import { equipment } from "../methods/equipment/equipment.ts";
import { EQUIPMENT_KINDS } from "../methods/equipment/tables.ts";
import { batchName } from "../quality/batch-rows.ts";
import { getPublication, versionState } from "../samples/publications.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import { findSource } from "../uploads/sources.ts";
import type { Gathered } from "./gather.ts";

/** A stored file that goes into the archive. */
export interface Enclosure {
  path: string;
  /** What it is, and what it belongs to. */
  about: string;
  /** Null for a certificate that cannot be rendered. */
  sha256: string | null;
  /** Unknown for a certificate and its additions. */
  size?: number;
}

type Found = Omit<Enclosure, "path"> & { filename: string };

/** Short enough, at four bytes a character, for any file system. */
const MOST_CHARACTERS = 60;

const KIND_WORDS: Partial<Record<Attachment["kind"], string>> = {
  coa: "Draft certificate",
  coa_addition: "Addition",
  image: "Photo",
  document: "Document",
};

export async function enclosuresOf(gathered: Gathered, certificates: Certificates): Promise<Enclosure[]> {
  return [
    ...inFolder("certificates", await issuedFiles(gathered, certificates)),
    ...inFolder("sources", await sourceFiles(gathered)),
    ...inFolder("attachments", await attachedFiles(gathered)),
  ];
}

/** The number keeps apart files of one name, and leaves no name that means something to a file system. */
function inFolder(folder: string, files: Found[]): Enclosure[] {
  return files.map(({ filename, ...file }, index) => {
    const safe = [...filename.replace(/[<>:"/\\|?*\p{Cc}]|[. ]$/gu, "_")].slice(-MOST_CHARACTERS).join("");
    return { ...file, path: `${folder}/${String(index + 1).padStart(2, "0")}-${safe}` };
  });
}

async function issuedFiles({ db, records }: Gathered, certificates: Certificates): Promise<Found[]> {
  const found: Found[] = [];
  for (const record of records) {
    for (let version = 1; version <= record.publication_count; version++) {
      const columns = ["coa_filename", "withdrawn_at", "snapshot"] as const;
      const { coa_filename, withdrawn_at, snapshot } = await getPublication(db, record, version, columns);
      const name = `version ${version} of ${record.id}`;
      const state = versionState(record, { version, withdrawn_at });
      if (coa_filename !== null) {
        const sha256 = await certificates.published(record, version).catch((error: unknown) => {
          if (error instanceof ApiError) return null;
          throw error;
        });
        found.push({ filename: `${state}-${coa_filename}`, sha256, about: `Certificate, ${name}: ${state}` });
      }
      for (const { filename, sha256 } of readSnapshot(snapshot).additions) {
        if (!found.some((file) => file.sha256 === sha256))
          found.push({ filename, sha256, about: `Addition to ${name}` });
      }
    }
  }
  return found;
}

async function sourceFiles({ db, lab, sourceIds }: Gathered): Promise<Found[]> {
  const found: Found[] = [];
  for (const id of sourceIds) {
    for (const { role, ...file } of (await findSource(db, lab.id, id)) ?? [])
      found.push({ ...file, about: `Import ${id}: ${role}` });
  }
  return found;
}

async function attachedFiles({ db, lab, order, records, batches }: Gathered): Promise<Found[]> {
  const holders = [
    { name: `order ${order.id}`, files: order.files },
    ...records.map(({ id, files }) => ({ name: `sample ${id}`, files })),
    ...batches.map((batch) => ({ name: `batch ${batchName(batch)}`, files: batch.files })),
  ];
  const used = batches.flatMap((batch) => fromJson(batch.equipment).map(({ id }) => id));
  for (const kind of EQUIPMENT_KINDS) {
    for (const item of await equipment[kind].all(db, lab.id, used))
      holders.push({ name: `${kind} ${equipmentName(item)}`, files: item.files });
  }
  return holders.flatMap(({ name, files }) =>
    fromJson(files)
      // A published addition is with its certificate.
      .filter(({ kind, draft }) => kind !== "coa_addition" || draft)
      .map(({ kind, filename, sha256, size }) => ({
        filename,
        sha256,
        size,
        about: `${KIND_WORDS[kind] ?? "Private file"} of ${name}`,
      })),
  );
}
