import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Check } from "../../rules/checks/checks.ts";
import { changedVerdicts } from "../../rules/results/compare.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { getClient } from "../accounts/clients.ts";
import { clientProfile, labProfile } from "../accounts/profile.ts";
import { storedSignatures } from "../accounts/signatories.ts";
import type { Attachment } from "../attachments/attachments.ts";
import { freezeQc } from "../quality/freeze-qc.ts";
import { frozenSample } from "../samples/frozen-sample.ts";
import { getPublication } from "../samples/publications.ts";
import { frozenFile, type Snapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";
import { orderedTestTypes } from "../samples/views/sample-view.ts";
import { whoHasSigned } from "./signatures.ts";

/** The part of a snapshot that describes the sample, as opposed to the occasion of publishing it. */
export type Description = Omit<
  Snapshot,
  | "version"
  | "date_published"
  | "authorised_by"
  | "public_url"
  | "replaces"
  | "reason"
  | "signed_in_person"
  | "qc"
  | "departures"
>;

export async function describeSample(db: Db, lab: LabRow, sample: SampleRow): Promise<Description> {
  const client = await getClient(db, wholeLab(lab.id), sample.client_id);
  const files = [...fromJson(lab.files), ...fromJson(sample.files)];
  const ofKind = (kind: Attachment["kind"]): Attachment[] => files.filter((file) => file.kind === kind);
  return {
    lab: labProfile(lab),
    client: clientProfile(client),
    sample: await frozenSample(db, sample),
    test_types: orderedTestTypes(sample).map(({ name, category }) => ({ name, category })),
    logo: ofKind("logo").map(frozenFile)[0] ?? null,
    photo: ofKind("image").map(frozenFile)[0] ?? null,
    signatures: Object.fromEntries(
      [...storedSignatures(lab)].map(([name, file]) => [name, frozenFile(file)]),
    ),
    approvals: fromJson(sample.approvals).map(({ digest, person_id, seen, ...approval }) => approval),
    additions: ofKind("coa_addition").map(frozenFile),
  };
}

/** Compares parts of snapshots. A key that an earlier release lacked equals a null or empty one. */
export function saysTheSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" && a !== undefined) return a === b;
  if (typeof b !== "object" && b !== undefined) return false;
  const [left, right] = [new Map(Object.entries(a ?? {})), new Map(Object.entries(b ?? {}))];
  return [...left.keys(), ...right.keys()].every((key) => saysTheSame(left.get(key), right.get(key)));
}

/**
 * Describes the version being replaced or withdrawn, and the reason for the new one. `amended_notes` survive
 * merges and reissues, so they count as the reason only when they are new.
 */
export async function describeOccasion(
  db: Db,
  sample: SampleRow,
  results: Results | null,
  given: string | null,
): Promise<Pick<Snapshot, "replaces" | "reason">> {
  const version = sample.publication_count;
  const columns = ["date_published", "withdrawn_at", "client_data"] as const;
  const last = version === 0 ? null : await getPublication(db, sample, version, columns);
  const earlier = last?.client_data ? fromJson(last.client_data) : null;
  const notes = amendedNotes(results) === amendedNotes(earlier) ? null : amendedNotes(results);
  return {
    reason: [...new Set([given, notes].filter(Boolean))].join("\n") || null,
    replaces: last && {
      version,
      date_published: last.date_published,
      withdrawn: last.withdrawn_at !== null,
      changed_verdicts: changedVerdicts(earlier, results),
    },
  };
}

function amendedNotes(results: Results | null): string {
  return String(results?.categories.general?.info_fields.amended_notes ?? "").trim();
}

/** What a draft certificate shows: the sample as it would be frozen now. */
export async function draftSnapshot(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results,
  departures: Check[] = [],
): Promise<Snapshot> {
  return {
    departures,
    ...(await describeSample(db, lab, sample)),
    version: null,
    date_published: null,
    authorised_by: null,
    public_url: null,
    qc: await freezeQc(db, lab, sample, results),
    signed_in_person: await whoHasSigned(db, lab, sample, results, null),
    ...(await describeOccasion(db, sample, results, null)),
  };
}
