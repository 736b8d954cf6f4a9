import { requirePermission } from "../../platform/actor.ts";
import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Check } from "../../rules/checks/checks.ts";
import { departuresOf, openChecks } from "../../rules/checks/checks.ts";
import type { Links } from "../attachments/links.ts";
import { notePublication } from "../quality/batches-behind.ts";
import { saveOrder } from "../samples/orders/order-queries.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { insertPublication, standingRevision } from "../samples/publications.ts";
import { STANDS } from "../samples/review-columns.ts";
import { publicationDigest } from "../samples/revisions.ts";
import { getSampleRow, hasDraft, NO_DRAFT, saveSample, settledRow } from "../samples/sample-rows.ts";
import type { PublicationRow, SampleRow } from "../samples/tables.ts";
import { isStale } from "../submissions/context.ts";
import { judgeAgain } from "../submissions/judge-again.ts";
import { storeIfChanged } from "../submissions/rejudge.ts";
import { requireSecondPerson } from "./authors.ts";
import { checkFacts } from "./check-facts.ts";
import { PublicationHeld, passChecks } from "./hold.ts";
import {
  draftPublication,
  lastingDepartures,
  needsNewDate,
  publicationRow,
  saysNothingNew,
} from "./publication.ts";
import type { Reasons } from "./publish-fields.ts";

const MAX_VERSIONS = 1000;

export interface PublishOptions extends Reasons {
  /** A timestamp; now by default. */
  datePublished?: string | null;
}

/**
 * The only way to publish. Issues the sample's next version from its drafts and current details, unless
 * nothing has changed or open checks block it. `checks` are the open ones.
 */
export async function publishSample(
  change: Change,
  links: Links,
  id: string,
  { datePublished, reason, override_reason }: PublishOptions = {},
): Promise<{ sample: SampleRow; checks: Check[] }> {
  requirePermission(change.actor, "results.publish");
  await change.settle();
  const stored = await getSampleRow(change.db, change, id);
  requireLive(stored);
  if (stored.published_version === null && !hasDraft(stored)) {
    throw invalidRequest(
      `Sample ${stored.id} has nothing to publish. Enter results or upload a certificate first.`,
    );
  }
  const judged =
    isStale(stored) &&
    (await standingRevision(change.db, stored)) !== null &&
    (await judgeAgain(change.db, change.lab, stored, "as_judged"));
  const sample = judged ? await settledRow(change, await storeIfChanged(change, stored, judged)) : stored;
  const draft = await draftPublication(change, sample, datePublished ?? change.now);
  const facts = await checkFacts(change.db, change.lab, sample, draft, change.now);
  const checks = openChecks(facts);
  if (saysNothingNew(sample, draft) && !needsNewDate(change, facts, draft, Boolean(datePublished)))
    return { sample, checks };
  if (sample.publication_count >= MAX_VERSIONS) {
    throw invalidRequest(`Sample ${sample.id} has ${MAX_VERSIONS} versions, which is the most. Log it anew.`);
  }
  await requireSecondPerson(change, sample, "publish");
  const overridden = passChecks(change, sample.id, checks, draft.results, override_reason || null);
  const departures = [
    ...departuresOf(overridden, draft.results),
    ...lastingDepartures(sample, draft.current),
  ];
  const publication: PublicationRow = {
    ...(await publicationRow(change, links, sample, draft, { reason: reason || null, departures })),
    overridden_checks: toJson([...new Set(overridden.map(({ code }) => code))]),
    override_reason: (overridden.length > 0 && override_reason) || null,
  };
  await notePublication(change, sample, draft.results);
  return { sample: await settledRow(change, await issue(change, sample, publication)), checks };
}

/** As `publishSample`, for work that goes on after a hold. */
export function publishUnlessHeld(
  ...args: Parameters<typeof publishSample>
): Promise<Awaited<ReturnType<typeof publishSample>> | PublicationHeld> {
  return publishSample(...args).catch((error: unknown) =>
    error instanceof PublicationHeld ? error : Promise.reject(error),
  );
}

async function issue(change: Change, sample: SampleRow, publication: PublicationRow): Promise<SampleRow> {
  const { version, revision, status, date_published, coa, coa_sha256, reason } = publication;
  await insertPublication(change.db, publication);
  await saveOrder(change, sample.order_id, {}, "both");

  change.audit({
    action: "sample.published",
    id: sample.id,
    reason,
    changes: changesBetween(
      { version: sample.published_version, status: sample.published_status },
      { version, status },
    ),
    details: { version, revision, date_published, coa, coa_sha256, digest: publicationDigest(publication) },
  });
  change.emit({
    type: "sample.published",
    clientId: sample.client_id,
    data: { order_id: sample.order_id, sample_id: sample.id, version, status },
  });

  const files = fromJson(sample.files).flatMap((file) =>
    file.kind === "coa" ? [] : { ...file, draft: false },
  );
  const columns: Partial<SampleRow> = {
    ...NO_DRAFT,
    editors: toJson([]),
    ...STANDS,
    files: toJson(files),
    publication_count: version,
    published_version: version,
    published_status: status,
  };
  return saveSample(change, sample, columns, "both");
}
