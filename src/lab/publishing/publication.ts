import { randomBytes } from "node:crypto";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Check } from "../../rules/checks/checks.ts";
import { datesOutOfOrder } from "../../rules/checks/dates.ts";
import type { CheckFacts } from "../../rules/checks/facts.ts";
import { dayIn } from "../../rules/dates.ts";
import { clientResults } from "../../rules/results/client-results.ts";
import type { LabData } from "../../rules/results/lab-data.ts";
import { COMPLETED } from "../../rules/samples/order-statuses.ts";
import { labProfile, labSettings } from "../accounts/profile.ts";
import type { Links } from "../attachments/links.ts";
import { batchesBehind } from "../quality/batches-behind.ts";
import { freezeQc } from "../quality/freeze-qc.ts";
import { certificateFilename, getPublication, hasNewResults } from "../samples/publications.ts";
import { getRevision } from "../samples/revisions.ts";
import { hasDraft, uploadedCoa } from "../samples/sample-rows.ts";
import { readSnapshot, type Snapshot } from "../samples/snapshot.ts";
import { summarize } from "../samples/summary.ts";
import type { PublicationRow, RevisionRow, SampleRow } from "../samples/tables.ts";
import { verdictInputs } from "../samples/verdict-inputs.ts";
import type { Issue } from "./check-facts.ts";
import { type Description, describeOccasion, describeSample, onlyAdds, saysTheSame } from "./freeze.ts";
import { whoHasSigned } from "./signatures.ts";

const OF_CURRENT = [
  "revision",
  "coa",
  "coa_filename",
  "coa_sha256",
  "snapshot",
  "date_published",
  "departures",
  "preliminary",
] as const;

type Certificate = Pick<PublicationRow, "coa" | "coa_filename" | "coa_sha256">;

/** The next version, before it has passed its checks. */
interface DraftPublication extends Issue {
  /** The currently published version. */
  current: Pick<PublicationRow, (typeof OF_CURRENT)[number]> | null;
  revision: Pick<RevisionRow, "revision" | "created_at"> | null;
  description: Description;
}

export async function draftPublication(
  { db, lab }: Change,
  sample: SampleRow,
  date: string,
): Promise<DraftPublication> {
  const { published_version: version } = sample;
  const current = version === null ? null : await getPublication(db, sample, version, OF_CURRENT);
  const number = sample.draft_revision ?? current?.revision ?? null;
  const columns = ["revision", "created_at", "results", "warnings"] as const;
  const revision = number === null ? null : await getRevision(db, sample, number, columns);
  const results = revision && fromJson(revision.results);
  return {
    current,
    revision,
    results,
    behind: await batchesBehind(db, sample, results),
    warnings: revision ? fromJson(revision.warnings) : [],
    date,
    description: await describeSample(db, lab, sample),
  };
}

export function saysNothingNew(sample: SampleRow, { current, description }: DraftPublication): boolean {
  if (!current || hasDraft(sample) || sample.needs_reissue) return false;
  if (current.preliminary && sample.order_status_id === COMPLETED) return false;
  const published = readSnapshot(current.snapshot);
  return Object.entries(description).every(([part, value]) =>
    saysTheSame(value, published[part as keyof Description]),
  );
}

/** Whether the present version should go out again for its date alone: the lab gave another, or it is out of order. */
export function needsNewDate(
  { lab }: Change,
  facts: CheckFacts,
  { current }: DraftPublication,
  isGiven: boolean,
): boolean {
  const issuedOn = current && dayIn(labProfile(lab).time_zone, current.date_published);
  if (!issuedOn || issuedOn === facts.issuedOn) return false;
  return isGiven || datesOutOfOrder({ ...facts, issuedOn }).length > datesOutOfOrder(facts).length;
}

/** A test that was taken off the order is asked about once, and stated for as long as it stays off. */
export function lastingDepartures(
  sample: SampleRow,
  current: Pick<PublicationRow, "departures"> | null,
): Check[] {
  const { orderedCategories } = verdictInputs(sample);
  return (current ? fromJson(current.departures) : []).filter(
    ({ code, category }) => code === "tests_removed" && !orderedCategories.some((name) => name === category),
  );
}

/** Freezes all that the version shows. */
export async function publicationRow(
  change: Change,
  links: Links,
  sample: SampleRow,
  draft: DraftPublication,
  { reason, departures }: { reason: string | null; departures: Check[] },
): Promise<Omit<PublicationRow, "overridden_checks" | "override_reason">> {
  const { db, lab, actor, now } = change;
  const { revision, results, date: date_published } = draft;
  const version = sample.publication_count + 1;
  const data: LabData | null = revision &&
    results && { version, date_created: revision.created_at, date_published, ...clientResults(results) };
  const public_token = randomBytes(16).toString("base64url");
  const certificate = await certificateOf(change, sample, draft, version);
  const snapshot: Snapshot = {
    ...draft.description,
    ...(await describeOccasion(db, lab, sample, data, reason)),
    version,
    date_published,
    departures,
    ...(await freezeQc(db, lab, draft.behind)),
    signed_in_person: await whoHasSigned(db, lab, sample, results, actor),
    authorised_by: { type: actor.type, name: actor.name },
    public_url: labSettings(lab).public_page && links.isPublic ? links.publicPage(public_token) : null,
  };
  return {
    lab_id: lab.id,
    sample_id: sample.id,
    version,
    revision: revision?.revision ?? null,
    status: data?.status ?? null,
    created_at: now,
    date_published,
    public_token,
    reason: snapshot.reason ?? null,
    departures: toJson(departures),
    preliminary: toFlag(snapshot.preliminary === true),
    amends: toFlag(version > 1 && !(await onlyAdds(db, lab, sample, version - 1, data))),
    let_stand_reason: null,
    withdrawn_at: null,
    withdrawal_reason: null,
    ...certificate,
    coa_due_at: certificate.coa === "generated" ? now : null,
    coa_attempts: 0,
    coa_problems: toJson([]),
    summary: data && toJson(summarize(data)),
    snapshot: toJson(snapshot),
    client_data: data && toJson(data),
  };
}

/**
 * New results retire the earlier certificate, so that it is never shown beside figures that differ from its
 * own.
 */
async function certificateOf(
  change: Change,
  sample: SampleRow,
  draft: DraftPublication,
  version: number,
): Promise<Certificate> {
  const uploaded = uploadedCoa(sample);
  if (uploaded) return { coa: "uploaded", coa_filename: uploaded.filename, coa_sha256: uploaded.sha256 };

  const { current } = draft;
  const isNew = await hasNewResults(change.db, sample);
  if (!isNew && current?.coa === "uploaded") {
    return { coa: "uploaded", coa_filename: current.coa_filename, coa_sha256: current.coa_sha256 };
  }
  const generated = isNew ? !sample.draft_skip_coa : current?.coa === "generated";
  return generated
    ? { coa: "generated", coa_filename: certificateFilename(sample.id, version), coa_sha256: null }
    : { coa: null, coa_filename: null, coa_sha256: null };
}
