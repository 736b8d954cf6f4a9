import { audienceOf, type Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, type Json, toJson } from "../../../platform/database/json.ts";
import { ETAG } from "../../../platform/http/envelope.ts";
import { RawJson, rawObject } from "../../../platform/http/raw-json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { TEST_TYPES, type TestType } from "../../../rules/catalog/test-types.ts";
import { clientResults } from "../../../rules/results/client-results.ts";
import type { LabData } from "../../../rules/results/lab-data.ts";
import { CLIENT_FIELDS, LAB_ONLY_FIELDS, pickFields } from "../../../rules/samples/fields.ts";
import { statusName } from "../../../rules/samples/order-statuses.ts";
import { isSuspendedForClient } from "../../../rules/samples/release.ts";
import { taxonomyNames } from "../../../rules/samples/taxonomy-names.ts";
import { labSettings } from "../../accounts/profile.ts";
import { type Attachment, attachmentView, belongsWith } from "../../attachments/attachments.ts";
import type { Links } from "../../attachments/links.ts";
import { priceOf } from "../charges.ts";
import { dateReceived, wishedDates } from "../details/dates.ts";
import { etagOf } from "../etag.ts";
import { getSample, type SampleRecord } from "../lists/sample-queries.ts";
import { certificateFilename, getPublication } from "../publications.ts";
import { approvalView } from "../review-schemas.ts";
import { readLabData, UNPUBLISHED } from "../revisions.ts";
import type { SampleRow } from "../tables.ts";
import { testsOf } from "../tests/sample-tests.ts";
import { clientProgress } from "./client-progress.ts";
import type { ClientFacts, ClientProgress, LabFacts } from "./sample-schemas.ts";

export function orderedTestTypes(sample: Pick<SampleRow, "test_type_ids">): TestType[] {
  const ids = fromJson(sample.test_type_ids);
  return TEST_TYPES.filter((type) => ids.includes(type.id));
}

/**
 * Everything that a client may see of a sample besides its results. The lab's view extends this allowlist.
 */
function clientFacts(sample: SampleRecord, links: Links): ClientFacts {
  const fields = fromJson(sample.fields);
  const { public_token, version_seen: version, coa_filename: filename } = sample;
  const { public_page, show_prices } = labSettings(sample);
  const priority = sample.priority && fromJson(sample.priority);
  const certificate = { labId: sample.lab_id, kind: "certificate", sampleId: sample.id } as const;
  return {
    id: sample.id,
    order_id: sample.order_id,
    client_id: sample.client_id,
    order_status_id: sample.order_status_id,
    order_status_name: statusName(sample.order_status_id),
    regulator_sample_id: sample.regulator_sample_id,
    historic: sample.former_id !== null,
    former_id: sample.former_id,
    ...pickFields(CLIENT_FIELDS, fields),
    date_received: dateReceived(sample),
    due_date: sample.due_date,
    ...wishedDates(sample),
    purpose: fields.purpose ?? "compliance",
    rejection: sample.rejection && fromJson(sample.rejection),
    ...taxonomyNames(fields),
    test_packages: fromJson(sample.test_packages),
    test_types: orderedTestTypes(sample),
    priority_id: priority?.id ?? null,
    priority_name: priority?.name ?? null,
    ...(show_prices && { price: priceOf(sample) }),
    date_created: sample.created_at,
    last_modified: sample.client_modified,
    status: sample.status,
    departures: sample.departures ? fromJson(sample.departures) : [],
    date_published: sample.date_published,
    preliminary: sample.preliminary === 1,
    awaiting_release: sample.holds !== null,
    hold_message: sample.holds && fromJson(sample.holds).message,
    withdrawn: sample.taken_back === "withdrawn",
    suspended: isSuspendedForClient(sample),
    public_url: public_token && public_page ? links.publicPage(public_token) : null,
    coa:
      version && filename
        ? {
            filename,
            sha256: sample.coa_sha256,
            url: links.file({ ...certificate, version, ...archiveUnlessReleased(sample) }, filename),
          }
        : null,
    coa_additions: filesOf(sample, links, "coa_addition", false),
    images: filesOf(sample, links, "image", false),
  };
}

function ownFacts(sample: SampleRecord, links: Links): ClientFacts & ClientProgress {
  return Object.assign(clientFacts(sample, links), clientProgress(sample));
}

function labFacts(sample: SampleRecord, links: Links): LabFacts {
  return Object.assign(clientFacts(sample, links), pickFields(LAB_ONLY_FIELDS, fromJson(sample.fields)), {
    last_modified: sample.last_modified,
    withdrawn: sample.published_version === null && sample.publication_count > 0,
    suspended: sample.suspended === 1,
    release: sample.published_version === null ? null : releaseView(sample),
    queue: sample.queue,
    location: sample.location,
    price: priceOf(sample),
    needs_reissue: sample.needs_reissue === 1,
    reissue_causes: fromJson(sample.reissue_causes).map(({ code, message }) => ({ code, message })),
    approvals: fromJson(sample.approvals).map(approvalView),
    tests: testsOf(sample),
    draft_status: sample.draft_status,
    coa_draft: draftCertificate(sample, links),
    coa_additions_draft: filesOf(sample, links, "coa_addition", true),
    coa_problems: sample.coa_problems ? fromJson(sample.coa_problems) : [],
  });
}

function releaseView({ holds }: SampleRow): LabFacts["release"] {
  return holds ? { state: "held", reasons: fromJson(holds).reasons } : { state: "released", reasons: [] };
}

/** Only the lab reads a version that is not the released one, and only its own links lead there. */
function archiveUnlessReleased({ version_seen, released_version }: SampleRecord): { archive?: true } {
  return version_seen === released_version ? {} : { archive: true };
}

function filesOf(
  sample: SampleRecord,
  links: Links,
  kind: Attachment["kind"],
  draft: boolean,
): ClientFacts["images"] {
  return fromJson(sample.files)
    .filter((file) => file.kind === kind && file.draft === draft && belongsWith(file, sample.version_seen))
    .map((file) =>
      attachmentView(file, links, {
        labId: sample.lab_id,
        kind: "sample_file",
        clientId: sample.client_id,
        sampleId: sample.id,
        fileId: file.id,
        ...archiveUnlessReleased(sample),
      }),
    );
}

function draftCertificate(sample: SampleRecord, links: Links): LabFacts["coa_draft"] {
  const [uploaded] = filesOf(sample, links, "coa", true);
  if (uploaded)
    return { id: uploaded.id, filename: uploaded.filename, sha256: uploaded.sha256, url: uploaded.url };
  if (sample.draft_revision === null || sample.draft_skip_coa) return null;
  const filename = certificateFilename(sample.id, null);
  const target = {
    labId: sample.lab_id,
    kind: "draft_certificate",
    sampleId: sample.id,
    revision: sample.draft_revision,
  } as const;
  return { filename, sha256: null, url: links.file(target, filename) };
}

export function factsFor(sample: SampleRecord, scope: Scope, links: Links): ClientFacts {
  return audienceOf(scope) === "lab" ? labFacts(sample, links) : ownFacts(sample, links);
}

export function summaryView(sample: SampleRecord, scope: Scope, links: Links): RawJson<never> {
  const lab_data = new RawJson(sample.summary ?? "null");
  return rawObject({ ...factsFor(sample, scope, links), lab_data }) as RawJson<never>;
}

export interface SampleAnswer {
  sample: RawJson<never>;
  [ETAG]: string;
}

/** The answer to a change: the whole sample once that is settled, as the caller sees it, with its ETag. */
export async function settledSample(change: Change, id: string, links: Links): Promise<SampleAnswer> {
  await change.settle();
  return answerFor(change.db, change, await getSample(change.db, change, id), links);
}

export async function answerFor(
  db: Db,
  scope: Scope,
  record: SampleRecord,
  links: Links,
): Promise<SampleAnswer> {
  const audience = audienceOf(scope);
  const view = audience === "lab" ? await labView(db, record, links) : await clientView(db, record, links);
  return {
    sample: rawObject<Record<string, unknown>>(view) as RawJson<never>,
    [ETAG]: etagOf(record, audience),
  };
}

// Revisions and publications never change, so reading them after the record cannot mix two moments.

async function labView(db: Db, sample: SampleRecord, links: Links): Promise<Record<string, unknown>> {
  const { revision, draft_revision, published_version: version, date_published } = sample;
  return {
    ...labFacts(sample, links),
    // A historic sample has no revision.
    lab_data:
      sample.former_id === null
        ? revision && (await readLabData(db, sample, revision, { version, date_published }))
        : await frozenResults(db, sample),
    lab_data_draft: draft_revision && (await readLabData(db, sample, draft_revision, UNPUBLISHED)),
  };
}

async function clientView(db: Db, sample: SampleRecord, links: Links): Promise<Record<string, unknown>> {
  return { ...ownFacts(sample, links), lab_data: await frozenResults(db, sample) };
}

async function frozenResults(db: Db, sample: SampleRecord): Promise<RawJson<LabData | null>> {
  const version = sample.version_seen;
  const publication = version === null ? null : await getPublication(db, sample, version, ["client_data"]);
  return new RawJson(withoutNotes(publication?.client_data ?? null));
}

/** Releases up to 0.17.0 froze an assay's notes into the client's results, which are hashed and so stay as they are. */
function withoutNotes(frozen: Json<LabData> | null): string {
  if (!frozen?.includes('"notes')) return frozen ?? "null";
  const data = fromJson(frozen);
  return toJson({ ...data, ...clientResults(data) });
}
