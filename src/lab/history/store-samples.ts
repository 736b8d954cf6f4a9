import { randomBytes } from "node:crypto";
import { invalidRequest } from "../../platform/api-error.ts";
import { toJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { searchText } from "../../platform/forms/search-text.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { daysBetween } from "../../rules/dashboard/period.ts";
import type { LabData, Results } from "../../rules/results/lab-data.ts";
import { COMPLETED } from "../../rules/samples/order-statuses.ts";
import { industryOf } from "../../rules/samples/taxonomy-names.ts";
import { type Progress, testedIn } from "../../rules/samples/test-progress.ts";
import type { Owner } from "../../rules/spreadsheets/history/match-clients.ts";
import { clients } from "../accounts/clients.ts";
import { registerFile } from "../attachments/attachments.ts";
import { describeSample } from "../publishing/freeze.ts";
import { insertSamples, newSample } from "../samples/add-samples.ts";
import { newOrder } from "../samples/orders/create-order.ts";
import { insertPublication } from "../samples/publications.ts";
import { publicationDigest } from "../samples/revisions.ts";
import type { Snapshot } from "../samples/snapshot.ts";
import { summarize } from "../samples/summary.ts";
import type { OrderRow, PublicationRow, SampleRow } from "../samples/tables.ts";
import { type CheckedSample, FIRST_DAY } from "./check-sample.ts";
import { knownIds } from "./known-ids.ts";
import type { KeptCertificate } from "./old-certificates.ts";
import { takeFromWrongClients } from "./wrong-client.ts";

export interface ReadySample extends CheckedSample {
  owner: Owner;
  results: Results;
  certificate: KeptCertificate | undefined;
  /** Its file and row, for the audit trail. */
  source: string;
}

// Lists go by `seq`. Each day has a range of negative ones, so that historic samples stand behind the lab's own
// work, by their dates, whenever they were moved in. A century fits in 32 bits.
const FIRST_SEQ = -2_000_000_000;
const SAMPLES_A_DAY = 50_000;

const lastSeqIn = prepared((db, { labId, from, until }: { labId: number; from: number; until: number }) =>
  ofLab(db, labId)
    .selectFrom("samples")
    .select((row) => row.fn.max<number | null>("seq").as("last"))
    .where("seq", ">=", from)
    .where("seq", "<", until),
);

/**
 * Stores each sample with an order of its own and one released version. It has no revision, so there is nothing
 * to judge again or to file, and no event is emitted. Gives the new ids, without any that another run has stored.
 */
export async function storeSamples(
  change: Change,
  samples: readonly ReadySample[],
): Promise<Map<ReadySample, string>> {
  const { db, labId } = change;
  const isKnown = await knownIds(
    db,
    labId,
    samples.map(({ formerId }) => formerId),
  );
  const nextPlace = placesInDays(change);
  const made: { ready: ReadySample; order: OrderRow; sample: SampleRow }[] = [];
  for (const ready of samples.filter(({ formerId }) => !isKnown(formerId))) {
    const order = orderOf(change, ready, await nextPlace(ready.day), await clientIdOf(change, ready.owner));
    made.push({ ready, order, sample: sampleOf(change, ready, order) });
  }
  if (made.length === 0) return new Map();

  await db
    .insertInto("orders")
    .values(made.map(({ order }) => order))
    .execute();
  await insertSamples(
    db,
    made.map(({ sample }) => sample),
  );
  for (const { ready, sample } of made) await publish(change, ready, sample);
  await takeFromWrongClients(
    change,
    made.map(({ sample }) => sample),
  );
  return new Map(made.map(({ ready, sample }) => [ready, sample.id]));
}

type Place = Pick<OrderRow, "id" | "seq">;

/** 2503ABCH07001 is the first of March 7, 2025. The H keeps it apart from the lab's own order numbers. */
function placesInDays({ db, lab }: Change): (day: string) => Promise<Place> {
  const taken = new Map<string, number>();
  return async (day) => {
    const from = FIRST_SEQ + daysBetween(FIRST_DAY, day) * SAMPLES_A_DAY;
    const range = { labId: lab.id, from, until: from + SAMPLES_A_DAY };
    const seq = (taken.get(day) ?? (await lastSeqIn(db, range))[0]?.last ?? from) + 1;
    if (seq >= range.until) throw invalidRequest(`No more historic samples can date from ${day}.`);
    taken.set(day, seq);
    const number = String(seq - from).padStart(3, "0");
    return { seq, id: `${day.slice(2, 4)}${day.slice(5, 7)}${lab.code}H${day.slice(8)}${number}` };
  };
}

/** A new client is made with its first sample. A later one finds it again, as does another run of the same file. */
async function clientIdOf(change: Change, { id, name, license_number }: Owner): Promise<number> {
  if (id !== undefined) return id;
  const alike = await ofLab(change.db, change.labId)
    .selectFrom("clients")
    .selectAll()
    .where("search_text", "=", searchText(name, license_number))
    .execute();
  const made = alike
    .map(clients.view)
    .find((row) => row.name === name && row.license_number === license_number);
  return (made ?? (await clients.create(change, { name, license_number }))).id;
}

function orderOf(change: Change, ready: ReadySample, place: Place, client_id: number): OrderRow {
  const { fields, createdAt, publishedAt } = ready;
  return {
    ...newOrder(change, {
      ...place,
      client_id,
      status_id: COMPLETED,
      industry_id: industryOf(fields.type_id).id,
    }),
    sample_count: 1,
    license_id: ready.owner.license_id ?? null,
    created_at: createdAt,
    verified_at: fields.date_received ? createdAt : null,
    completed_at: publishedAt,
  };
}

function sampleOf(change: Change, ready: ReadySample, order: OrderRow): SampleRow {
  const { formerId, fields, results, publishedAt } = ready;
  const tests = testedIn(results);
  return newSample(change, order, fields, [], {
    id: `${order.id}.0001`,
    seq: order.seq,
    former_id: formerId,
    created_at: order.created_at,
    // Its results say what was ordered. With no `first_published`, the dashboard does not count them.
    test_type_ids: toJson(tests),
    progress: toJson<Progress>({ published: tests }),
    publication_count: 1,
    published_version: 1,
    published_status: results.status,
    published_at: publishedAt,
    last_released: 1,
    released_version: 1,
  });
}

async function publish(change: Change, ready: ReadySample, sample: SampleRow): Promise<void> {
  const { db, lab, actor, now } = change;
  const { results, certificate, publishedAt: date_published } = ready;
  const [version, status] = [1, results.status];
  const data: LabData = { version, date_created: date_published, date_published, ...results };
  const description = await describeSample(db, lab, sample);
  const snapshot: Snapshot = {
    ...description,
    // The lab may not have held these when it issued the certificate.
    lab: { ...description.lab, accreditation: null },
    accreditation_mark: undefined,
    signatures: {},
    version,
    date_published,
    authorised_by: { type: actor.type, name: actor.name },
    public_url: null,
    replaces: null,
    departures: [],
    qc: [],
    signed_in_person: {},
  };
  const publication: PublicationRow = {
    lab_id: lab.id,
    sample_id: sample.id,
    version,
    revision: null,
    status,
    created_at: now,
    date_published,
    public_token: randomBytes(16).toString("base64url"),
    preliminary: 0,
    amends: 0,
    withdrawn_at: null,
    withdrawal_reason: null,
    coa: certificate ? "uploaded" : null,
    coa_filename: certificate?.filename ?? null,
    coa_sha256: certificate?.sha256 ?? null,
    coa_due_at: null,
    coa_attempts: 0,
    coa_problems: toJson([]),
    reason: null,
    overridden_checks: toJson([]),
    override_reason: null,
    departures: toJson([]),
    let_stand_reason: null,
    summary: toJson(summarize(data)),
    snapshot: toJson(snapshot),
    client_data: toJson(data),
  };
  const { coa, coa_sha256 } = publication;
  if (coa_sha256) await registerFile(db, lab.id, coa_sha256);
  await insertPublication(db, publication);
  change.audit({
    action: "sample.published",
    id: sample.id,
    subject: { name: ready.fields.name, client_id: sample.client_id },
    reason: `Moved in as ${ready.formerId}, from ${ready.source}.`,
    changes: changesBetween({}, { version, status }),
    details: { version, date_published, coa, coa_sha256, digest: publicationDigest(publication) },
  });
}
