import { createHash } from "node:crypto";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { unpackRow } from "../../platform/database/packed.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import { RawJson } from "../../platform/http/raw-json.ts";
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

/** A publication's hash, for the audit trail. A generated certificate's hash is recorded separately, when it is rendered. */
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
