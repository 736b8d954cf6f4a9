import { isDeepStrictEqual } from "node:util";
import { requirePermission } from "../../platform/actor.ts";
import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import { type Check, departuresOf, openChecks } from "../../rules/checks/checks.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import { PASSED } from "../../rules/results/statuses.ts";
import { afterPublication, testedIn, testTypeIdsOf } from "../../rules/samples/test-progress.ts";
import type { Links } from "../attachments/links.ts";
import { notePublication } from "../quality/batches-behind.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { insertPublication, standingRevision } from "../samples/publications.ts";
import { STANDS } from "../samples/review-columns.ts";
import { publicationDigest } from "../samples/revisions.ts";
import { getSampleRow, hasDraft, NO_DRAFT, settledRow } from "../samples/sample-rows.ts";
import { readSnapshot } from "../samples/snapshot.ts";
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
import { holdsOn, isHeldBy, saveAndRelease } from "./release/release.ts";
import { splitDraft } from "./split-draft.ts";

const MAX_VERSIONS = 1000;

export interface PublishOptions extends Reasons {
  /** A timestamp; now by default. */
  datePublished?: string | null;
  /** The assays to issue; all by default. */
  categories?: readonly AssayCategory[] | undefined;
}

/**
 * The only way to publish. Issues the sample's next version from its drafts and current details, unless
 * nothing has changed or open checks block it. `checks` are the open ones.
 */
export async function publishSample(
  change: Change,
  links: Links,
  id: string,
  { datePublished, categories = [], reason, override_reason }: PublishOptions = {},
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
  const whole = judged ? await settledRow(change, await storeIfChanged(change, stored, judged)) : stored;
  const split = categories.length > 0 ? await splitDraft(change, whole, categories) : "all of it";
  if (split === "nothing new") return { sample: whole, checks: [] };
  const sample = split === "all of it" ? whole : split.part;
  const draft = await draftPublication(change, sample, datePublished ?? change.now);
  const facts = await checkFacts(change.db, change.lab, sample, draft, change.now);
  // Whoever names the assays knows that the others are missing, or are being run again.
  const isPending = ({ code, category }: Check) => {
    if (categories.length === 0 || !category) return false;
    if (code === "missing_results") return !draft.results?.categories[category];
    return (
      code === "rerun_pending" &&
      draft.results?.status !== PASSED &&
      !categories.some((name) => name === category)
    );
  };
  const checks = openChecks(facts).filter((check) => !isPending(check));
  if (saysNothingNew(sample, draft) && !needsNewDate(change, facts, draft, Boolean(datePublished)))
    return { sample, checks };
  if (sample.publication_count >= MAX_VERSIONS) {
    throw invalidRequest(`Sample ${sample.id} has ${MAX_VERSIONS} versions, which is the most. Log it anew.`);
  }
  await requireSecondPerson(change, sample, "publish");
  const overridden = passChecks(change, sample.id, checks, draft.results, override_reason || null);
  const departures = [
    ...departuresOf(overridden, draft.results),
    ...lastingDepartures(sample, draft.current).filter(
      (old) => !overridden.some((check) => isDeepStrictEqual(check, old)),
    ),
  ];
  const publication: PublicationRow = {
    ...(await publicationRow(change, links, sample, draft, { reason: reason || null, departures })),
    overridden_checks: toJson([...new Set(overridden.map(({ code }) => code))]),
    override_reason: (overridden.length > 0 && override_reason) || null,
  };
  await notePublication(change, sample, draft.results, draft.behind);
  const amends = readSnapshot(publication.snapshot).replaces?.only_adds === false;
  const columns = await issue(change, sample, publication);
  // An assay that was published before may have changed in the rest of the draft.
  const progress = fromJson(sample.progress);
  const tests =
    split === "all of it"
      ? [
          ...testedIn(draft.results ?? { categories: {} }),
          ...(publication.coa === "uploaded" ? fromJson(sample.test_type_ids) : []),
        ]
      : [...(progress.published ?? []), ...testTypeIdsOf(categories)];
  columns.progress = toJson(afterPublication(progress, union(tests), change.now));
  if (split !== "all of it") {
    Object.assign(columns, await split.keepRest());
    // The failure may be in the rest, so settling decides.
    if (isHeldBy(whole, "failing_draft")) {
      columns.holds ??= whole.holds;
      change.touch(whole.id);
    }
  }
  return {
    sample: await settledRow(change, await saveAndRelease(change, whole, columns, { amends })),
    checks,
  };
}

/** As `publishSample`, for work that goes on after a hold. */
export function publishUnlessHeld(
  ...args: Parameters<typeof publishSample>
): Promise<Awaited<ReturnType<typeof publishSample>> | PublicationHeld> {
  return publishSample(...args).catch((error: unknown) =>
    error instanceof PublicationHeld ? error : Promise.reject(error),
  );
}

/** Stores the version. Gives the columns that make it the sample's published one. */
async function issue(
  change: Change,
  sample: SampleRow,
  publication: PublicationRow,
): Promise<Partial<SampleRow>> {
  const { version, revision, status, date_published, coa, coa_sha256, reason } = publication;
  await insertPublication(change.db, publication);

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
    data: { order_id: sample.order_id, sample_id: sample.id, version, status },
  });

  const files = fromJson(sample.files).flatMap((file) =>
    file.kind === "coa" ? [] : file.draft ? { ...file, draft: false, version } : file,
  );
  return {
    ...NO_DRAFT,
    editors: toJson([]),
    removed_tests: toJson([]),
    ...STANDS,
    holds: await holdsOn(change.db, sample),
    files: toJson(files),
    publication_count: version,
    published_version: version,
    published_status: status,
    published_at: date_published,
  };
}
