import { ApiError } from "../../../../platform/api-error.ts";
import { fromJson } from "../../../../platform/database/json.ts";
import type { Services } from "../../../../platform/services.ts";
import type { Attempt, Channel, Sent } from "../../../outbox/queue/channel.ts";
import { MetrcError } from "../api/transport.ts";
import { connect } from "../connection.ts";
import { readFiling } from "../filing-rows.ts";
import { getSettings } from "../settings.ts";
import { holdFiling, Overtaken, type Progress } from "./progress.ts";
import { NeedsPerson, NotYet, sendFiling } from "./send.ts";

const MINUTE_MS = 60_000;
/** How long Assay keeps polling Metrc for the outcome of something that it sent. */
const PATIENCE_MS = 10 * MINUTE_MS;
/** How long it tries to reach Metrc while it has sent nothing. */
const OUTAGE_MS = 24 * 60 * MINUTE_MS;
const SHORTEST_WAIT_MS = 2000;

/**
 * Errors whose messages are safe to show to the lab. An `ApiError` means that the certificate failed to
 * render.
 */
const SETBACKS = [MetrcError, NotYet, NeedsPerson, ApiError];

/**
 * The outbox channel for Metrc. A delivery only triggers an attempt; all state is in the filing's own row.
 */
export function filingChannel(services: Services): Channel {
  return { atOnce: 1, send: (attempt) => attemptFiling(services, attempt) };
}

async function attemptFiling(services: Services, { delivery, signal }: Attempt): Promise<Sent> {
  const { lab_id, sample_id } = delivery;
  const overtaken: Sent = { outcome: "failed", error: "The filing changed meanwhile.", retry: "never" };
  const filing = sample_id === null ? null : await readFiling(services.database.read, lab_id, sample_id);
  if (!sample_id || !filing?.outgoing || filing.delivery_id !== delivery.id) return overtaken;

  const progress = holdFiling(services, lab_id, sample_id, filing);
  const attempt = {
    services,
    sample: { lab_id, id: sample_id },
    outgoing: fromJson(filing.outgoing),
    progress,
    signal,
  };
  try {
    return await connect(services, lab_id, signal)
      .then((metrc) => sendFiling({ ...attempt, metrc }))
      .then(
        (): Sent => ({ outcome: "delivered" }),
        (error: unknown) => afterSetback(services, lab_id, progress, error, signal),
      );
  } catch (error) {
    // The next attempt starts from the stored state, and ends the delivery if it no longer owns the filing.
    if (error instanceof Overtaken) return { ...overtaken, retry: { at: Date.now() + SHORTEST_WAIT_MS } };
    throw error;
  }
}

/** Schedules a retry while one can help, and otherwise leaves the filing for a person to resolve. */
async function afterSetback(
  services: Services,
  labId: number,
  progress: Progress,
  error: unknown,
  signal: AbortSignal,
): Promise<Sent> {
  if (!(error instanceof Error) || !SETBACKS.some((kind) => error instanceof kind)) throw error;
  const { message } = error;
  const { step, step_at, sent_version } = progress.filing;
  const kind = error instanceof MetrcError ? error.kind : null;
  const waited = Date.now() - Date.parse(step_at ?? "");
  const stop = async (state: "refused" | "needs_person", text: string, columns = {}): Promise<Sent> => {
    await progress.end(state, text, columns);
    return { outcome: "failed", error: text, retry: "never" };
  };

  if (error instanceof NeedsPerson) return stop("needs_person", message, error.columns);
  // `refused` tells the lab that Metrc holds nothing, which is sure only if nothing was ever sent.
  const unsent = sent_version === null ? "refused" : "needs_person";
  if (step === null && (kind === "refused" || kind === "denied")) return stop(unsent, message);
  if (step === null && waited > OUTAGE_MS) return stop(unsent, `Nothing could be sent for a day. ${message}`);
  if (step !== null && waited > PATIENCE_MS && kind !== "busy" && !signal.aborted) {
    const advice = "Look the package up in Metrc before you send the filing again or mark it as filed.";
    return stop(
      "needs_person",
      `Ten minutes after sending, the filing is not complete. ${message} ${advice}`,
    );
  }

  await progress.note(message);
  const { paused_until } = await getSettings(services.database.read, labId);
  const wait = Math.min(Math.max(waited / 10, SHORTEST_WAIT_MS), 5 * MINUTE_MS);
  const at = Math.max(Date.now() + wait, paused_until ? Date.parse(paused_until) : 0);
  return { outcome: step === "recording" ? "unknown" : "failed", error: message, retry: { at } };
}
