import { requirePermission } from "../../platform/actor.ts";
import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Check } from "../../rules/checks/checks.ts";
import type { Links } from "../attachments/links.ts";
import { notePublication } from "../quality/batches-behind.ts";
import { saveOrder } from "../samples/orders/order-queries.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { insertPublication } from "../samples/publications.ts";
import { publicationDigest } from "../samples/revisions.ts";
import { getSampleRow, hasDraft, NO_DRAFT, saveSample, settledRow } from "../samples/sample-rows.ts";
import type { PublicationRow, SampleRow } from "../samples/tables.ts";
import { refreshResults } from "../submissions/rejudge.ts";
import { requireSecondPerson } from "./authors.ts";
import { checkIssue } from "./check-facts.ts";
import { passChecks } from "./hold.ts";
import { draftPublication, publicationRow, saysNothingNew } from "./publication.ts";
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
      `Sample ${stored.id} has nothing to publish. Submit results or upload a certificate first.`,
    );
  }
  // An edit would already have made a draft beside any certificate that was uploaded before it.
  const refreshed = await refreshResults(change, stored, { uploadIsNewer: stored.draft_revision === null });
  const sample = await settledRow(change, refreshed);
  const draft = await draftPublication(change, sample, datePublished ?? change.now);
  const checks = await checkIssue(change.db, change.lab, sample, draft, change.now);
  if (saysNothingNew(sample, draft)) return { sample, checks };

  if (sample.publication_count >= MAX_VERSIONS) {
    throw invalidRequest(`Sample ${sample.id} has ${MAX_VERSIONS} versions, which is the most. Log it anew.`);
  }
  await requireSecondPerson(change, sample, "publish");
  const overridden = passChecks(change, sample.id, checks, override_reason || null);
  const publication: PublicationRow = {
    ...(await publicationRow(change, links, sample, draft, reason || null)),
    overridden_checks: toJson([...new Set(overridden.map(({ code }) => code))]),
    override_reason: (overridden.length > 0 && override_reason) || null,
  };
  await notePublication(change, sample, draft.results);
  return { sample: await settledRow(change, await issue(change, sample, publication)), checks };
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
    needs_reissue: 0,
    recalled: 0,
    files: toJson(files),
    publication_count: version,
    published_version: version,
    published_status: status,
  };
  return saveSample(change, sample, columns, "both");
}
