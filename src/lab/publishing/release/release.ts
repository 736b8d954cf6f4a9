import { isDeepStrictEqual } from "node:util";
import { wholeLab } from "../../../platform/actor.ts";
import { notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { prepared } from "../../../platform/database/prepared.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { assaysIn, verdictOf } from "../../../rules/results/assays.ts";
import { FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { isForCompliance } from "../../../rules/samples/fields.ts";
import { newsOfRelease, nextRelease } from "../../../rules/samples/release.ts";
import { labSettings } from "../../accounts/profile.ts";
import { isProficiency } from "../../samples/details/purpose.ts";
import { eventAbout } from "../../samples/events.ts";
import type { Holds } from "../../samples/holds.ts";
import { saveOrder } from "../../samples/orders/order-queries.ts";
import { getPublication, publishedRevision } from "../../samples/publications.ts";
import type { ReissueCause } from "../../samples/review-schemas.ts";
import { readResults } from "../../samples/revisions.ts";
import { findSampleRow, saveSample } from "../../samples/sample-rows.ts";
import type { SampleRow } from "../../samples/tables.ts";

/** The settings are read afresh, since `change.lab` does not show an edit of the same change. */
const selectHoldRules = prepared((db, { lab_id, order_id }: Pick<SampleRow, "lab_id" | "order_id">) =>
  ofLab(db, lab_id)
    .selectFrom("orders")
    .innerJoin("clients", "clients.id", "orders.client_id")
    .innerJoin("labs", "labs.id", "orders.lab_id")
    .select([
      "orders.hold",
      "orders.paid",
      "orders.released_unpaid",
      "clients.hold_until_paid",
      "labs.settings",
    ])
    .where("orders.id", "=", order_id),
);

/** What has become of a held version since it was issued. */
interface Since {
  isFiled: boolean;
  isSuspended: boolean;
  causes: readonly ReissueCause[];
}

/** What keeps a version that has not been released from its client, by the records as they are now. */
export async function holdsOn(db: Db, sample: SampleRow, since?: Since): Promise<SampleRow["holds"]> {
  const { lab_id, order_id, regulator_sample_id, fields, retest_of } = sample;
  const [rules] = await selectHoldRules(db, { lab_id, order_id });
  if (!rules) throw notFound("order");
  const decision = rules.hold && fromJson(rules.hold);
  const before_filing = since && sample.holds ? fromJson(sample.holds).before_filing : undefined;
  // A version says what it said when it was issued, whatever is edited afterwards.
  const isForState =
    (since && isHeldBy(sample, "filing")) ||
    (regulator_sample_id !== null && isForCompliance(fromJson(fields).purpose));
  const mayNameUnreleased = since && since.causes.length > 0 && isHeldBy(sample, "first_result");
  const first = retest_of === null ? undefined : await findSampleRow(db, wholeLab(lab_id), retest_of);

  const reasons: Holds["reasons"] = [];
  if (decision) reasons.push({ code: "decision", message: decision.reason });
  if (rules.hold_until_paid && !rules.paid && !rules.released_unpaid && !isProficiency({ fields }))
    reasons.push({ code: "payment", message: "The order has not been paid." });
  if (labSettings(rules).release_after_filing && isForState && !since?.isFiled && !before_filing)
    reasons.push({ code: "filing", message: "It has not been filed with the state." });
  if (first?.holds)
    reasons.push({ code: "first_result", message: `It is a retest of ${first.id}, which is held.` });
  else if (mayNameUnreleased)
    reasons.push({
      code: "first_result",
      message: "It may name a first result that was never released. Reissue it.",
    });
  if (since?.isSuspended) reasons.push({ code: "suspended", message: "The certificate is suspended." });
  for (const { message, keepsHeld } of since?.causes ?? [])
    if (keepsHeld) reasons.push({ code: "outdated", message: `${message} Reissue it.` });
  if (since && (await isOvertaken(db, sample)))
    reasons.push({
      code: "failing_draft",
      message: "Newer results have failed what it passes. Publish them, or their correction.",
    });
  return reasons.length > 0
    ? toJson<Holds>({ reasons, message: decision?.message ?? null, before_filing })
    : null;
}

/**
 * A client may keep a Pass while a failure is under review, but is not given one. What replaces the failure in the
 * draft has been through no check, so only its publication ends the hold.
 */
async function isOvertaken(db: Db, sample: SampleRow): Promise<boolean> {
  const { draft_revision, draft_status, published_status } = sample;
  const hasFailed = isHeldBy(sample, "failing_draft");
  if (draft_revision === null || (draft_status !== FAILED && !hasFailed)) return false;
  const revision = await publishedRevision(db, sample);
  // Without results, the version is an uploaded certificate, which may say anything.
  if (published_status === PASSED || revision === null) return true;
  const draft = await readResults(db, sample, draft_revision);
  return assaysIn(await readResults(db, sample, revision)).some(([category, assay]) => {
    const now = draft.categories[category];
    if (verdictOf(assay) !== PASSED) return false;
    return hasFailed ? !isDeepStrictEqual(now, assay) : now && verdictOf(now) === FAILED;
  });
}

export function isHeldBy({ holds }: SampleRow, cause: Holds["reasons"][number]["code"]): boolean {
  return holds !== null && fromJson(holds).reasons.some(({ code }) => code === cause);
}

/**
 * Saves a change to the published version, to its standing or to its holds. This is the only step from what the lab
 * has issued to what its client has, and the only one that tells the client. `amends` is for a new version.
 */
export async function saveAndRelease(
  change: Change,
  before: SampleRow,
  columns: Partial<SampleRow>,
  { amends = false } = {},
): Promise<SampleRow> {
  const { published_version: version, suspended, holds } = { ...before, ...columns };
  const release = nextRelease(before, {
    version,
    isSuspended: suspended === 1,
    isHeld: holds !== null,
    amends,
  });
  const type = newsOfRelease(before, release);
  const seenBy = type || noticeOf(holds) !== noticeOf(before.holds) ? "both" : "lab";
  const sample = await saveSample(change, before, { ...columns, ...release }, seenBy);
  if (seenBy === "both" || version !== before.published_version || suspended !== before.suspended)
    await saveOrder(change, sample.order_id, {}, seenBy);

  const isSameVersion = version === before.published_version;
  if (holds && (holds !== before.holds || !isSameVersion)) {
    const { reasons } = fromJson(holds);
    const reason = reasons.map(({ message }) => message).join(" ");
    change.audit({ action: "sample.held", id: sample.id, reason, details: { version } });
  }
  if (!holds && before.holds && version !== null)
    change.audit({ action: "sample.released", id: sample.id, details: { version } });

  if (!type || release.last_released === null || sample.former_id !== null) return sample;
  const { clientId, data } = eventAbout(sample);
  const follows = before.last_released ?? 0;
  change.emit({
    type: "sample.release_changed",
    news: {
      type,
      clientId,
      data: { ...data, version: release.last_released, status: await releasedStatus(change.db, sample) },
      follows,
      amends: follows > 0 && (amends || before.taken_back !== null),
    },
  });
  return sample;
}

/** All that a client can see of holds. */
function noticeOf(holds: SampleRow["holds"]): string | null {
  return holds && (fromJson(holds).message ?? "");
}

async function releasedStatus(db: Db, sample: SampleRow): Promise<SampleRow["published_status"]> {
  const { released_version: version } = sample;
  if (version === sample.published_version) return sample.published_status;
  return version === null ? null : (await getPublication(db, sample, version, ["status"])).status;
}
