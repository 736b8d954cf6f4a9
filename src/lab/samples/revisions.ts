import { createHash } from "node:crypto";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import { pack, unpack, unpackRow } from "../../platform/database/packed.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import { RawJson } from "../../platform/http/raw-json.ts";
import type { Judged } from "../../rules/results/figures/judge-figures.ts";
import { storeFigures } from "../../rules/results/figures/stored.ts";
import type { LabData, Results } from "../../rules/results/lab-data.ts";
import type { PublicationRow, RevisionRow, SampleKey } from "./tables.ts";

export const insertRevision = prepared((db, row: Tables["revisions"]) =>
  db.insertInto("revisions").values(row),
);

/** The further keys name the columns to read. */
const selectRevision = prepared(
  (db, { lab, id, number, ...columns }: { lab: number; id: string; number: number }) =>
    ofLab(db, lab)
      .selectFrom("revisions")
      .select(Object.keys(columns) as (keyof RevisionRow)[])
      .where("sample_id", "=", id)
      .where("revision", "=", number),
);

export async function getRevision<Column extends keyof RevisionRow>(
  db: Db,
  sample: SampleKey,
  revision: number,
  columns: readonly Column[],
): Promise<Pick<RevisionRow, Column>> {
  const wanted = Object.fromEntries(columns.map((column) => [column, null]));
  const [row] = await selectRevision(db, { lab: sample.lab_id, id: sample.id, number: revision, ...wanted });
  if (!row) throw notFound("revision");
  return unpackRow(row, ["submitted", "figures", "results"]) as unknown as Pick<RevisionRow, Column>;
}

/** A revision as the lab reads it. The stored JSON is sent unparsed, after the few keys that can change. */
export async function readLabData(
  db: Db,
  sample: SampleKey,
  revision: number,
  publication: Pick<LabData, "version" | "date_published">,
): Promise<RawJson<LabData>> {
  const { created_at, results } = await getRevision(db, sample, revision, ["created_at", "results"]);
  const { version, date_published } = publication;
  const head = JSON.stringify({ revision, version, date_created: created_at, date_published });
  return new RawJson(`${head.slice(0, -1)},${results.slice(1)}`);
}

export const UNPUBLISHED = { version: null, date_published: null };

/** A revision as it will be stored. It is small, so it is cheap to pass between threads and to keep waiting. */
export interface RevisionText {
  packed: Pick<Tables["revisions"], "submitted" | "figures" | "results" | "skip_coa">;
  digest: string;
}

export function revisionText({ text, set, isAsSent, results, skipCoa }: Judged): RevisionText {
  const figures = toJson(storeFigures(set, isAsSent));
  const whole = { submitted: text, figures, results: toJson(results), skip_coa: toFlag(skipCoa) };
  const packed = { ...whole, submitted: pack(text), figures: pack(figures), results: pack(whole.results) };
  return { packed, digest: revisionDigest(whole) };
}

export function resultsIn({ packed }: RevisionText): Results {
  return fromJson(unpack(packed.results));
}

/** The revision's hash, which the audit trail records so that tampering can be detected. */
export function revisionDigest({
  skip_coa,
  submitted,
  figures,
  results,
}: Pick<RevisionRow, "skip_coa" | "submitted" | "figures" | "results">): string {
  return createHash("sha256")
    .update(`${skip_coa} ${submitted.length} `)
    .update(submitted)
    .update(results)
    .update(figures ?? "")
    .digest("hex");
}

/** The same for a publication. A generated certificate's hash is recorded separately, when it is rendered. */
export function publicationDigest(row: PublicationRow): string {
  const frozen = [
    row.revision,
    row.status,
    row.date_published,
    row.public_token,
    row.coa,
    row.summary,
    row.snapshot,
    row.client_data,
  ];
  return createHash("sha256")
    .update(JSON.stringify([...frozen, row.coa === "uploaded" ? row.coa_sha256 : null]))
    .digest("hex");
}

export async function readResults(db: Db, sample: SampleKey, revision: number): Promise<Results> {
  return fromJson((await getRevision(db, sample, revision, ["results"])).results);
}
