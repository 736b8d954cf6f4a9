import { ApiError, invalidFields, invalidRequest } from "../../../platform/api-error.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { etagFrom } from "../../../platform/http/if-match.ts";
import { changesBetween } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { labProfile } from "../../accounts/profile.ts";
import { enqueue } from "../../outbox/queue/queue.ts";
import type { SampleRow } from "../../samples/tables.ts";
import { NOT_CONNECTED } from "./connection.ts";
import { type FilingFacts, saveFiling, suspensionNotice, UNSENT } from "./filing-rows.ts";
import type { Plan } from "./plan.ts";
import type { Filing } from "./schemas.ts";
import { getSettings, isConnected, isSandbox, startUsingMetrc } from "./settings.ts";
import type { Outgoing } from "./tables.ts";

export function filingView(plan: Plan): Filing {
  const { sample, filing } = plan;
  const sent = sentOutgoing(plan);
  const { result_date, rows } = sent ?? plan;
  const given = new Map(fromJson(filing.quantities));
  return {
    sample_id: sample.id,
    sample_name: fromJson(sample.fields).name ?? "",
    regulator_sample_id: sample.regulator_sample_id,
    version: sample.published_version,
    state: filing.state,
    message: filing.message ?? whyWaiting(plan),
    blockers: (sent && !plan.isOverturned) || filing.state === "filed" ? [] : plan.blockers,
    date_published: plan.date_published,
    date_due: plan.date_due,
    csv_downloaded: filing.csv_version !== null,
    csv_version: filing.csv_version,
    base_url: filing.base_url,
    sandbox: filing.sandbox === 1,
    warnings: fromJson(filing.warnings),
    result_date,
    rows,
    quantities: plan.asked.map((name) => ({ name, quantity: given.get(name) ?? null })),
    date_filed: filing.filed_at,
    note: filing.note,
    etag: etagFrom(
      "filing",
      sample.id,
      toJson([sample.published_version, filing.state, filing.message, rows]),
    ),
  };
}

function whyWaiting({ filing, blockers, whyManual }: Plan): string | null {
  if (filing.state === "filed" && filing.sandbox)
    return "It went to a sandbox, so the state does not have it.";
  if (filing.state !== "not_filed" || blockers.length > 0) return null;
  return (
    whyManual ??
    "It waits for a person to file it, since it was blocked when it was published, or was reopened."
  );
}

/** Once Metrc holds the published version's rows, a later change of mapping does not alter them. */
function sentOutgoing({ sample, filing }: Plan): Outgoing | null {
  const outgoing = filing.outgoing && fromJson(filing.outgoing);
  const mayGoAgain = filing.state === "needs_person" && (filing.step === null || filing.step === "recording");
  const isSent = filing.sent_version !== null && outgoing?.version === sample.published_version;
  return isSent && !mayGoAgain ? outgoing : null;
}

export function requireOutgoing(plan: Plan): Outgoing {
  // Rows that Metrc holds already pass every blocker, unless their verdicts are in question.
  const outgoing = plan.isOverturned ? null : (sentOutgoing(plan) ?? plan.outgoing);
  if (outgoing) return outgoing;
  const [first, ...others] = plan.blockers;
  const more = others.length > 0 ? ` See blockers for ${others.length} more.` : "";
  throw new ApiError(409, "filing_blocked", `${first?.message}${more}`, {
    details: { blockers: plan.blockers },
  });
}

/** Asking again for a filing that is queued or filed changes nothing. */
export async function queueFiling(change: Change, plan: Plan): Promise<void> {
  const { sample, filing } = plan;
  if (filing.state === "queued" || filing.state === "filed") return;
  const outgoing = requireOutgoing(plan);
  const settings = await getSettings(change.db, change.labId);
  if (!isConnected(settings)) throw invalidRequest(NOT_CONNECTED);
  if (filing.elsewhere) await saveFiling(change, sample.id, { ...UNSENT, beside_others: 0 });

  // If an unconfirmed recording never appeared, a person may have it resent. A confirmed one resumes at its
  // next step.
  const step = filing.step === "recording" ? null : filing.step;
  const sandbox = toFlag(isSandbox(settings, labProfile(change.lab).license_number));
  await startSending(change, sample, {
    step,
    base_url: settings.base_url,
    sandbox,
    outgoing: toJson(outgoing),
  });
}

/** Has the published version's filing carried on from its stored step. */
export async function startSending(
  change: Change,
  sample: SampleRow,
  columns: Partial<FilingFacts> = {},
): Promise<void> {
  const { id, order_id, published_version: version } = sample;
  const message = { channel: "filing", to: change.labId, type: "metrc.filing", body: "{}" } as const;
  const delivery = await enqueue(change, { ...message, order_id, sample_id: id, version });
  await saveFiling(change, id, {
    state: "queued",
    message: null,
    delivery_id: delivery.id,
    step_at: change.now,
    filed_at: null,
    ...columns,
  });
  change.audit({ action: "sample.filing_queued", id, details: { version } });
}

/** Stores the numbers that a person gave; null takes one back. */
export async function giveQuantities(
  change: Change,
  plan: Plan,
  sent: Record<string, string | null>,
): Promise<void> {
  const { sample, filing, asked } = plan;
  const before = Object.fromEntries(fromJson(filing.quantities));
  const changes = changesBetween(before, sent);
  if (Object.keys(changes).length === 0) return;
  const unasked = Object.keys(changes).find((name) => !asked.includes(name));
  if (unasked !== undefined) {
    throw invalidFields({
      quantities: [`No number is asked for ${unasked}. A measured figure is filed as it is.`],
    });
  }
  if (filing.state === "queued" || sentOutgoing(plan)) {
    throw invalidFields({
      quantities: ["The rows have gone to Metrc, or are on their way, and cannot change."],
    });
  }
  const given = Object.entries({ ...before, ...sent }).flatMap(([name, text]) =>
    text === null ? [] : [[name, text] as [string, string]],
  );
  await saveFiling(change, sample.id, { quantities: toJson(given) });
  change.audit({
    action: "sample.filing_numbers_given",
    id: sample.id,
    changes,
    details: { version: sample.published_version },
  });
}

/** Records a person's statement that the results are in Metrc. It also ends a queued filing. */
export async function markFiled(change: Change, plan: Plan, note: string): Promise<void> {
  const { sample, filing } = plan;
  if (filing.state === "filed" && !filing.sandbox) return;
  const version = sample.published_version ?? filing.sent_version ?? filing.csv_version;
  if (version === null)
    throw invalidRequest("The sample is not published, so nothing of it can have been filed.");

  await startUsingMetrc(change);
  const outgoing = sentOutgoing(plan) ?? plan.outgoing;
  const { state, sent_version, base_url, sandbox, warnings } = filing;
  await saveFiling(change, sample.id, {
    ...UNSENT,
    // A mark settles what Assay left unfinished for that address alone. Otherwise it speaks of the state's own system.
    ...(sent_version !== null && state !== "filed" && { base_url, sandbox, warnings }),
    state: "filed",
    sent_version: version,
    filed_at: change.now,
    note,
    outgoing: outgoing && toJson(outgoing),
    // As if the mark had come before the suspension. Only a mark that answers this notice settles it.
    ...(sample.suspended === 1 &&
      state !== "needs_person" && {
        state: "needs_person",
        message: suspensionNotice({ sent_version: version }),
      }),
  });
  change.audit({ action: "sample.filing_marked", id: sample.id, reason: note, details: { version } });
}

/**
 * Records a person's statement that Metrc has no results for the sample: after a mistaken mark, or a
 * revocation.
 */
export async function reopenFiling(change: Change, { sample, filing }: Plan, note: string): Promise<void> {
  if (filing.state === "queued") throw invalidRequest("The filing is under way. Wait until it ends.");
  if (filing.state === "not_filed" && filing.csv_version === null) return;
  await saveFiling(change, sample.id, { ...UNSENT, csv_version: null, beside_others: 0 });
  const changes = changesBetween({ filing: filing.state }, { filing: "not_filed" });
  change.audit({ action: "sample.filing_reopened", id: sample.id, reason: note, changes });
}
