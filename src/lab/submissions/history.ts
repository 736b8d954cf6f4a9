import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../platform/forms/paging.ts";
import { statusSchema, warningSchema } from "../../rules/results/lab-data.ts";
import { fileSchema } from "../attachments/attachments.ts";
import type { Links } from "../attachments/links.ts";
import { VERSION_STATES, versionState } from "../samples/publications.ts";
import { UNPUBLISHED } from "../samples/revisions.ts";
import type { SampleRow } from "../samples/tables.ts";
import { sourceFileSchema, sourceFilesOf } from "../uploads/sources.ts";

export const revisionSchema = z
  .object({
    revision: z.int(),
    status: statusSchema,
    date_created: z.string(),
    submitted_by: z.object({ type: z.string(), id: z.string(), name: z.string() }),
    judged_from: z
      .int()
      .nullable()
      .describe("If it only judges results again: the revision that submitted them"),
    source_files: z.array(sourceFileSchema).describe("The files that it was imported from"),
    skip_coa: z.boolean(),
    warnings: z.array(warningSchema),
    version: z.int().nullable().describe("The last version that published it"),
    date_published: z.string().nullable(),
  })
  .meta({ id: "Revision" });

export const versionSchema = z
  .object({
    version: z.int(),
    revision: z.int().nullable(),
    status: statusSchema.nullable(),
    state: z.enum(VERSION_STATES),
    date_published: z.string(),
    reason: z.string().nullable().describe("Why it was issued"),
    date_withdrawn: z.string().nullable(),
    withdrawal_reason: z.string().nullable(),
    coa: fileSchema.nullable().describe("The lab's own copy, which outlives a replacement or withdrawal"),
    coa_problems: z.array(z.string()),
  })
  .meta({ id: "Version" });

/** Newest first. */
export async function listVersions(
  db: Db,
  sample: SampleRow,
  links: Links,
): Promise<z.output<typeof versionSchema>[]> {
  const rows = await ofLab(db, sample.lab_id)
    .selectFrom("publications")
    .select(["version", "revision", "status", "date_published", "withdrawn_at", "withdrawal_reason"])
    .select(["coa_filename", "coa_sha256", "coa_problems", "reason"])
    .where("sample_id", "=", sample.id)
    .orderBy("version", "desc")
    .execute();
  return rows.map(({ version, coa_filename: filename, ...row }) => {
    const target = {
      labId: sample.lab_id,
      kind: "certificate",
      sampleId: sample.id,
      version,
      archive: true,
    } as const;
    return {
      version,
      revision: row.revision,
      status: row.status,
      state: versionState(sample, { version, ...row }),
      date_published: row.date_published,
      reason: row.reason,
      date_withdrawn: row.withdrawn_at,
      withdrawal_reason: row.withdrawal_reason,
      coa: filename === null ? null : { filename, sha256: row.coa_sha256, url: links.file(target, filename) },
      coa_problems: fromJson(row.coa_problems),
    };
  });
}

export async function lastPublicationOf(
  db: Db,
  sample: SampleRow,
  revision: number,
): Promise<{ version: number | null; date_published: string | null }> {
  const row = await ofLab(db, sample.lab_id)
    .selectFrom("publications")
    .select(["version", "date_published"])
    .where("sample_id", "=", sample.id)
    .where("revision", "=", revision)
    .orderBy("version", "desc")
    .limit(1)
    .executeTakeFirst();
  return row ?? UNPUBLISHED;
}

export async function listRevisions(
  db: Db,
  sample: SampleRow,
  page: PageQuery,
  links: Links,
): Promise<Page<z.output<typeof revisionSchema>>> {
  const query = ofLab(db, sample.lab_id)
    .selectFrom("revisions")
    .select([
      "revision",
      "status",
      "created_at",
      "actor_type",
      "actor_id",
      "actor_name",
      "origin",
      "source_id",
      "skip_coa",
      "warnings",
    ])
    .where("sample_id", "=", sample.id);
  const { items: rows, paging } = await readPage(query, "revision", (row) => row.revision, page);
  const items = rows.map(async (row) => ({
    revision: row.revision,
    status: row.status,
    date_created: row.created_at,
    submitted_by: { type: row.actor_type, id: row.actor_id, name: row.actor_name },
    judged_from: row.origin,
    source_files: await sourceFilesOf(db, links, sample.lab_id, row.source_id),
    skip_coa: row.skip_coa === 1,
    warnings: fromJson(row.warnings),
    ...(await lastPublicationOf(db, sample, row.revision)),
  }));
  return { items: await Promise.all(items), paging };
}
