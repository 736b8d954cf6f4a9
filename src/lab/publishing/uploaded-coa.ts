// Assay cannot read a certificate that the lab uploads. So it notes what the sample said at the time, and lets the
// file go out only while the sample still says that.

import { hash } from "node:crypto";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { CheckFacts } from "../../rules/checks/facts.ts";
import { assaysIn, rowsIn, verdictOf } from "../../rules/results/assays.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { getPublication, keepsUploadedCoa } from "../samples/publications.ts";
import { getRevision } from "../samples/revisions.ts";
import { uploadedCoa } from "../samples/sample-rows.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";
import { resultsToIssue } from "../submissions/judge-again.ts";
import { type Description, describeSample } from "./freeze.ts";

/** Notes what a new upload was made for, or takes in the one submission that it was waiting for. */
export async function noteUpload(
  { db, lab, now }: Change,
  sample: SampleRow,
  hadDraft: boolean,
): Promise<SampleRow["files"]> {
  const upload = uploadedCoa(sample);
  if (!upload) return sample.files;
  const { made_for: known } = upload;
  const waited = known?.awaitsResultsAfter;
  if (known && (waited === undefined || !(await wasSubmittedAfter(db, sample, waited)))) return sample.files;
  const issue = await resultsToIssue(db, lab, sample);
  // An earlier release noted nothing, so any sign of a change since the upload counts as one.
  const isDoubtful =
    !known &&
    upload.date_created < now &&
    (sample.client_modified > upload.date_created ||
      issue?.warnings.some(({ code }) => code === "stale_coa"));
  const results = isDoubtful ? "" : resultsDigest(issue?.results ?? null);
  const made_for = known
    ? { details: known.details, received: known.received, results }
    : {
        ...detailsDigest(sample, await describeSample(db, lab, sample)),
        results,
        ...(!hadDraft && { awaitsResultsAfter: sample.revision_count }),
      };
  return toJson(fromJson(sample.files).map((file) => (file.id === upload.id ? { ...file, made_for } : file)));
}

async function wasSubmittedAfter(db: Db, sample: SampleRow, revision: number): Promise<boolean> {
  if (sample.revision_count <= revision) return false;
  const { origin } = await getRevision(db, sample, sample.revision_count, ["origin"]);
  return (origin ?? sample.revision_count) > revision;
}

export async function staleUpload(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results | null,
): Promise<CheckFacts["staleUpload"]> {
  const upload = uploadedCoa(sample);
  if (!upload && !(await keepsUploadedCoa(db, sample))) return null;
  const now = detailsDigest(sample, await describeSample(db, lab, sample));
  const differs = (then: typeof now | undefined) =>
    !then || then.details !== now.details || (then.received !== null && then.received !== now.received);
  if (upload) {
    const changed = differs(upload.made_for)
      ? "details"
      : upload.made_for?.results !== resultsDigest(results) && "results";
    return changed ? { filename: upload.filename, changed, isDraft: true } : null;
  }
  const published = await getPublication(db, sample, sample.published_version ?? 0, [
    "snapshot",
    "coa_filename",
  ]);
  if (!differs(detailsDigest(sample, readSnapshot(published.snapshot)))) return null;
  return { filename: published.coa_filename ?? "", changed: "details", isDraft: false };
}

/** The day of receipt stands apart, since taking the sample in after the upload changes nothing that the file says. */
function detailsDigest({ client_id }: SampleRow, { sample, client, test_types }: Description) {
  const { date_received, due_date: _unprinted, ...fields } = sample;
  const set = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return {
    details: hash(
      "sha256",
      JSON.stringify([
        client_id,
        client.license_number,
        set.sort(),
        test_types.map(({ category }) => category),
      ]),
    ),
    received: typeof date_received === "string" ? date_received : null,
  };
}

/** Only what a reader would see as a result or a verdict: a batch may fill in a method or an LOD afterwards. */
function resultsDigest(results: Results | null): string {
  const assays = assaysIn(results).map(([category, assay]) => [
    category,
    verdictOf(assay),
    rowsIn(assay)
      .map(({ name, status, report, per_unit, per_serving, per_container }) => [
        [name, status, report.units, report.value ?? report.text],
        [per_unit, per_serving, per_container].map((portion) => portion?.text),
      ])
      .sort(),
  ]);
  return hash("sha256", JSON.stringify([results?.status, assays]));
}
