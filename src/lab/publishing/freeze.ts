import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, type Json } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Check } from "../../rules/checks/checks.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { clientResults } from "../../rules/results/client-results.ts";
import { keepsAllOf } from "../../rules/results/compare.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { printedFields } from "../../rules/samples/custom-fields.ts";
import { COMPLETED } from "../../rules/samples/order-statuses.ts";
import { testedIn } from "../../rules/samples/test-progress.ts";
import { licenseeOf } from "../accounts/licenses.ts";
import { customFields, labProfile } from "../accounts/profile.ts";
import { restoresOf } from "../accounts/restores.ts";
import { storedSignatures } from "../accounts/signatories.ts";
import type { Attachment } from "../attachments/attachments.ts";
import { batchesBehindResults } from "../quality/batches-behind.ts";
import { freezeQc } from "../quality/freeze-qc.ts";
import { frozenSample } from "../samples/frozen-sample.ts";
import { getOrder } from "../samples/orders/order-queries.ts";
import { getPublication, keepsUploadedCoa } from "../samples/publications.ts";
import { uploadedCoa } from "../samples/sample-rows.ts";
import type { FrozenFile, Snapshot } from "../samples/snapshot.ts";
import { frozenFile, readSnapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";
import { orderedTestTypes } from "../samples/views/sample-view.ts";
import { describeReplaced, earlierVersion } from "./replaced.ts";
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
  | "accepted_batches"
  | "departures"
  | "preliminary"
  | "after_restore"
>;

export const NOT_ISSUED = { version: null, date_published: null, authorised_by: null, public_url: null };

function filesOfKind(files: Json<Attachment[]>, kind: Attachment["kind"]): FrozenFile[] {
  return fromJson(files).flatMap((file) => (file.kind === kind ? frozenFile(file) : []));
}

export function describeLab(
  lab: LabRow,
): Pick<Snapshot, "lab" | "logo" | "accreditation_mark" | "signatures"> {
  return {
    lab: labProfile(lab),
    logo: filesOfKind(lab.files, "logo")[0] ?? null,
    accreditation_mark: filesOfKind(lab.files, "accreditation_mark")[0],
    signatures: Object.fromEntries(
      [...storedSignatures(lab)].map(([name, file]) => [name, frozenFile(file)]),
    ),
  };
}

export async function describeSample(db: Db, lab: LabRow, sample: SampleRow): Promise<Description> {
  const order = await getOrder(db, wholeLab(lab.id), sample.order_id);
  return {
    ...describeLab(lab),
    client: await licenseeOf(db, order),
    sample: {
      ...(await frozenSample(db, sample)),
      ...(order.license_id && { license_id: order.license_id }),
    },
    test_types: orderedTestTypes(sample).map(({ name, category }) => ({ name, category })),
    custom_fields: printedFields(customFields(lab), fromJson(sample.fields)),
    photo: filesOfKind(sample.files, "image")[0] ?? null,
    approvals: fromJson(sample.approvals).map(({ digest, person_id, seen, ...approval }) => approval),
    additions: filesOfKind(sample.files, "coa_addition"),
  };
}

/** Compares parts of snapshots. A key that an earlier release lacked equals a null or empty one. */
export function saysTheSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" && a !== undefined) return a === b;
  if (typeof b !== "object" && b !== undefined) return false;
  const [left, right] = [new Map(Object.entries(a ?? {})), new Map(Object.entries(b ?? {}))];
  return [...left.keys(), ...right.keys()].every((key) => saysTheSame(left.get(key), right.get(key)));
}

/** Why a version is issued, and what it replaces. */
export async function describeOccasion(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results | null,
  given: string | null,
): Promise<Pick<Snapshot, "replaces" | "reason" | "preliminary" | "after_restore">> {
  const { publication_count: count, last_released: released } = sample;
  const last = count === 0 ? null : await earlierVersion(db, sample, count);
  const replaced =
    released === null || released === count ? last : await earlierVersion(db, sample, released);
  // `amended_notes` survive merges and reissues, so they count as the reason only when they are new.
  const notes = amendedNotes(results) === amendedNotes(last?.results) ? null : amendedNotes(results);
  const preliminary = await isPreliminary(db, sample, results);
  const restore = (await restoresOf(db, sample)).at(-1);
  const next = { results, test_types: orderedTestTypes(sample), preliminary };
  return {
    after_restore: restore && {
      date_backed_up: restore.date_backed_up,
      date_restored: restore.date_restored,
    },
    reason: [...new Set([given, notes].filter(Boolean))].join("\n") || null,
    preliminary,
    replaces: last &&
      replaced && {
        ...describeReplaced(replaced, last, released, next),
        only_adds: await onlyAdds(db, lab, sample, replaced.version, results),
      },
  };
}

/** Assay cannot read a certificate that the lab uploaded, so that counts for every ordered test. */
export async function isPreliminary(db: Db, sample: SampleRow, results: Results | null): Promise<boolean> {
  const tested = results && testedIn(results);
  if (!tested || sample.order_status_id === COMPLETED) return false;
  return (
    fromJson(sample.test_type_ids).some((id) => !tested.includes(id)) && !(await issuesUpload(db, sample))
  );
}

/** Whether the next version, with these results, would say all that an earlier one said, and only add assays. */
export async function onlyAdds(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  version: number,
  results: Results | null,
): Promise<boolean> {
  const earlier = await getPublication(db, sample, version, [
    "withdrawn_at",
    "coa",
    "snapshot",
    "client_data",
  ]);
  if (!results || !earlier.client_data || earlier.withdrawn_at || sample.suspended) return false;
  // A held amendment has not reached the client, so whichever version does must say that it is one.
  if (sample.taken_back === "replaced") return false;
  if (earlier.coa === "uploaded" || (await issuesUpload(db, sample))) return false;
  const [before, after] = [fromJson(earlier.client_data), clientResults(results)];
  const snapshot = readSnapshot(earlier.snapshot);
  const subject = ({ sample, client }: Description) => [
    { ...sample, due_date: null },
    client.name,
    client.license_number,
  ];
  // A preliminary version also ends by the word that no more will come.
  const goesOn =
    assaysIn(after).length > assaysIn(before).length ||
    (snapshot.preliminary === true && !(await isPreliminary(db, sample, results)));
  return (
    goesOn &&
    keepsAllOf(before, after) &&
    saysTheSame(subject(snapshot), subject(await describeSample(db, lab, sample)))
  );
}

async function issuesUpload(db: Db, sample: SampleRow): Promise<boolean> {
  return uploadedCoa(sample) !== undefined || keepsUploadedCoa(db, sample);
}

function amendedNotes(results: Results | null | undefined): string {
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
    ...NOT_ISSUED,
    ...(await freezeQc(db, lab, await batchesBehindResults(db, sample, results))),
    signed_in_person: await whoHasSigned(db, lab, sample, results, null),
    ...(await describeOccasion(db, lab, sample, results, null)),
  };
}
