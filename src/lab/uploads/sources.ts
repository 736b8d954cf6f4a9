import type { Generated } from "kysely";
import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, type Json, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { FileStore } from "../../platform/files/file-store.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import type { Change } from "../../platform/writer/change.ts";
import { registerFile } from "../attachments/attachments.ts";
import type { Links } from "../attachments/links.ts";
import { plainFilename } from "./filename.ts";

/** A file that results were read from, kept byte for byte. Only the lab sees it. */
export interface SourceFile {
  filename: string;
  sha256: string;
  size: number;
  role: "results" | "preparation";
}

declare module "../../platform/database/tables.ts" {
  interface Tables {
    /** The files of one import. */
    sources: { id: Generated<number>; lab_id: number; batch_id: number | null; files: Json<SourceFile[]> };
  }
}

export const sourceFileSchema = z
  .object({
    filename: z.string(),
    sha256: z.string(),
    size: z.int(),
    role: z.enum(["results", "preparation"]),
    url: z.string().describe("Needs no key, and expires after an hour"),
  })
  .meta({ id: "SourceFile" });

/** Makes the bytes durable, before the lab is locked. */
export async function storeSourceFiles(store: FileStore, uploads: readonly Upload[]): Promise<SourceFile[]> {
  for (const { path, sha256 } of uploads) await store.putFile(path, sha256);
  return uploads.map(({ field, filename, sha256, size }) => ({
    filename: plainFilename(filename),
    sha256,
    size,
    role: field === "preparation" ? "preparation" : "results",
  }));
}

/** Gives the id by which revisions name these files. */
export async function recordSource(
  change: Change,
  files: SourceFile[],
  batchId: number | null,
): Promise<number> {
  const { id } = await change.db
    .insertInto("sources")
    .values({ lab_id: change.labId, batch_id: batchId, files: toJson(files) })
    .returning("id")
    .executeTakeFirstOrThrow();
  for (const file of files) {
    await registerFile(change.db, change.labId, file.sha256);
    const changes = { [file.role]: { from: null, to: file.filename } };
    change.audit({
      action: "source.file_uploaded",
      id,
      subject: { name: file.filename },
      changes,
      details: { ...file, batch_id: batchId },
    });
  }
  return id;
}

export async function findSource(db: Db, labId: number, id: number): Promise<SourceFile[] | undefined> {
  const row = await ofLab(db, labId)
    .selectFrom("sources")
    .select("files")
    .where("id", "=", id)
    .executeTakeFirst();
  return row && fromJson(row.files);
}

/** Returns an import's files with download links, or none for results that came from no file. */
export async function sourceFilesOf(
  db: Db,
  links: Links,
  labId: number,
  sourceId: number | null,
): Promise<z.output<typeof sourceFileSchema>[]> {
  if (sourceId === null) return [];
  return ((await findSource(db, labId, sourceId)) ?? []).map((file, index) => ({
    ...file,
    url: links.file({ labId, kind: "source_file", sourceId, index }, file.filename),
  }));
}

/** The files of every import that was made for an analytical batch, oldest first. */
export async function sourceFilesOfBatch(
  db: Db,
  links: Links,
  labId: number,
  batchId: number,
): Promise<z.output<typeof sourceFileSchema>[]> {
  const ofBatch = ofLab(db, labId).selectFrom("sources").select("id").where("batch_id", "=", batchId);
  const sources = await ofBatch.orderBy("id").execute();
  return (await Promise.all(sources.map(({ id }) => sourceFilesOf(db, links, labId, id)))).flat();
}
