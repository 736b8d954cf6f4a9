import { systemOf } from "../../../../platform/actor.ts";
import { fromJson } from "../../../../platform/database/json.ts";
import type { Services } from "../../../../platform/services.ts";
import type { AuditNote } from "../../../../platform/writer/audit-note.ts";
import type { Change } from "../../../../platform/writer/change.ts";
import { type FilingFacts, readFiling, saveFiling } from "../filing-rows.ts";

/**
 * Thrown when the filing was amended, marked or advanced by another server while this attempt was calling
 * Metrc.
 */
export class Overtaken extends Error {}

/**
 * Records one attempt's progress on a queued filing. Each write checks under the lab's lock that nobody else
 * changed it.
 */
export interface Progress {
  readonly filing: FilingFacts;
  /** `check` runs under the lock too, and may throw to prevent the step. */
  step(
    step: FilingFacts["step"],
    columns?: Partial<FilingFacts>,
    check?: (change: Change) => Promise<void>,
  ): Promise<void>;
  /** Checks under the lock, and leaves the filing as it is. */
  confirm(check: (change: Change) => Promise<void>): Promise<void>;
  /** Records what the filing is waiting for. */
  note(message: string): Promise<void>;
  end(
    state: "filed" | "refused" | "needs_person",
    message: string | null,
    columns?: Partial<FilingFacts>,
  ): Promise<void>;
}

const ACTIONS = {
  filed: "sample.filed",
  refused: "sample.filing_refused",
  needs_person: "sample.filing_stopped",
} satisfies Record<string, AuditNote["action"]>;

export function holdFiling(
  { writer }: Services,
  labId: number,
  sampleId: string,
  read: FilingFacts,
): Progress {
  const filing = { ...read };

  async function save(columnsFor: (change: Change) => Partial<FilingFacts> | Promise<Partial<FilingFacts>>) {
    const saved = await writer.write(systemOf(labId), async (change) => {
      const now = await readFiling(change.db, labId, sampleId);
      if (now.delivery_id !== filing.delivery_id || now.step !== filing.step) throw new Overtaken();
      const columns = await columnsFor(change);
      await saveFiling(change, sampleId, columns);
      return columns;
    });
    Object.assign(filing, saved);
  }

  return {
    filing,
    step: (step, columns, check) =>
      save(async (change) => {
        await check?.(change);
        return { step, step_at: change.now, message: null, ...columns };
      }),
    confirm: (check) => save((change) => check(change).then(() => ({ message: filing.message }))),
    note: async (message) => (message === filing.message ? undefined : save(() => ({ message }))),
    end: (state, message, columns) =>
      save((change) => {
        const warnings = fromJson(filing.warnings);
        change.audit({
          action: ACTIONS[state],
          id: sampleId,
          reason: message,
          details: { version: filing.sent_version, ...(warnings.length > 0 && { warnings }) },
        });
        return {
          state,
          message,
          delivery_id: null,
          filed_at: state === "filed" ? change.now : null,
          ...columns,
        };
      }),
  };
}
