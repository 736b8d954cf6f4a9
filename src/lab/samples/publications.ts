import type { JoinBuilder } from "kysely";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { pack, unpackRow } from "../../platform/database/packed.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { acrossLabs, ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { Audience } from "../../rules/access/permissions.ts";
import { sameFigures } from "../../rules/results/compare.ts";
import { getRevision, readResults } from "./revisions.ts";
import { uploadedCoa } from "./sample-rows.ts";
import type { PublicationRow, SampleKey, SampleRow } from "./tables.ts";

export async function getPublication<Column extends keyof PublicationRow>(
  db: Db,
  sample: SampleKey,
  version: number,
  columns: readonly Column[],
): Promise<Pick<PublicationRow, Column>> {
  const row = await ofLab(db, sample.lab_id)
    .selectFrom("publications")
    .select(columns)
    .where("sample_id", "=", sample.id)
    .where("version", "=", version)
    .executeTakeFirstOrThrow(() => notFound("version"));
  return unpackRow(row, ["client_data"]) as unknown as Pick<PublicationRow, Column>;
}

/** Joins `samples` to `publications` on the version that the audience sees now. Every road to a client goes through it. */
export function onVersionFor(audience: Audience) {
  const version = audience === "lab" ? "samples.published_version" : "samples.released_version";
  return (join: JoinBuilder<Tables, "samples" | "publications">) =>
    join
      .onRef("publications.lab_id", "=", "samples.lab_id")
      .onRef("publications.sample_id", "=", "samples.id")
      .onRef("publications.version", "=", version);
}

const insertRow = prepared((db, row: Tables["publications"]) => db.insertInto("publications").values(row));

export async function insertPublication(db: Db, { client_data, ...row }: PublicationRow): Promise<void> {
  await insertRow(db, { client_data: client_data && pack(client_data), ...row });
}

/** The revision that publishing would issue: the draft, or else the published one. Never a withdrawn one. */
export async function standingRevision(db: Db, sample: SampleRow): Promise<number | null> {
  return sample.draft_revision ?? publishedRevision(db, sample);
}

export async function publishedRevision(db: Db, sample: SampleRow): Promise<number | null> {
  if (sample.published_version === null) return null;
  return (await getPublication(db, sample, sample.published_version, ["revision"])).revision;
}

/** The last revision that was ever published, even if it has been withdrawn. 0 if none was. */
export async function lastPublishedRevision(db: Db, sample: SampleRow): Promise<number> {
  if (sample.publication_count === 0) return 0;
  const { last } = await ofLab(db, sample.lab_id)
    .selectFrom("publications")
    .select((row) => row.fn.max("revision").as("last"))
    .where("sample_id", "=", sample.id)
    .executeTakeFirstOrThrow();
  return last ?? 0;
}

/** Whether publishing would issue other figures or verdicts than the current version's. */
export async function hasNewResults(db: Db, sample: SampleRow): Promise<boolean> {
  const [draft, published] = [sample.draft_revision, await publishedRevision(db, sample)];
  if (draft === null || published === null) return draft !== null;
  const { origin, results } = await getRevision(db, sample, draft, ["origin", "results"]);
  if (origin === null || origin > published) return true;
  return !sameFigures(await readResults(db, sample, published), fromJson(results));
}

/** True also where a certificate that the lab uploaded has been published since. */
export async function resultsWereWithdrawn(db: Db, sample: SampleRow): Promise<boolean> {
  return sample.revision_count > 0 && (await standingRevision(db, sample)) === null;
}

export function certificateFilename(sampleId: string, version: number | null): string {
  return `${sampleId}-${version === null ? "draft" : `v${version}`}.pdf`;
}

export async function countUnrenderedCertificates(db: Db): Promise<number> {
  const query = acrossLabs(db).selectFrom("publications").select(db.fn.countAll<number>().as("count"));
  return (await query.where("coa_due_at", "is not", null).executeTakeFirstOrThrow()).count;
}

/** Whether the next version would go out with the certificate that was uploaded for the present one. */
export async function keepsUploadedCoa(db: Db, sample: SampleRow): Promise<boolean> {
  if (sample.published_version === null || uploadedCoa(sample)) return false;
  const { coa } = await getPublication(db, sample, sample.published_version, ["coa"]);
  return coa === "uploaded" && !(await hasNewResults(db, sample));
}

export const VERSION_STATES = ["current", "suspended", "replaced", "withdrawn"] as const;

export type VersionState = (typeof VERSION_STATES)[number];

/** Where a version stands for the lab. Its client may not have it yet. */
export function versionState(
  { published_version, suspended }: Pick<SampleRow, "published_version" | "suspended">,
  { version, withdrawn_at }: { version: number; withdrawn_at: string | null },
): VersionState {
  if (withdrawn_at !== null) return "withdrawn";
  if (version !== published_version) return "replaced";
  return suspended ? "suspended" : "current";
}
