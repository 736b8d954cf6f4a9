import { z } from "zod";
import { ApiError } from "../../platform/api-error.ts";
import type { Change } from "../../platform/writer/change.ts";
import { type Check, checkSchema, holdingChecks, isBinding } from "../../rules/checks/checks.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { labSettings } from "../accounts/profile.ts";

/** Where several samples are published together. */
export const sampleCheckSchema = checkSchema.extend({ sample_id: z.string() }).meta({ id: "SampleCheck" });

export type SampleCheck = z.output<typeof sampleCheckSchema>;

export class PublicationHeld extends ApiError {
  readonly checks: readonly Check[];
  /** Those of the open checks that hold it. */
  readonly holding: readonly Check[];

  constructor(checks: readonly Check[], holding: readonly Check[]) {
    const binding = holding.find(isBinding);
    const more = checks.length > 1 ? ` See checks for ${checks.length - 1} more.` : "";
    const remedy = binding ? "This cannot be overridden." : "Put it right, or give an override reason.";
    const message = `Nothing was published. ${(binding ?? holding[0])?.message} ${remedy}${more}`;
    super(409, "publication_held", message, { details: { checks } });
    this.checks = checks;
    this.holding = holding;
  }

  /** The answer to a submission whose results are stored all the same. */
  keepingDraft(revision: number): ApiError {
    const message = `${this.message} The results were kept as the draft, revision ${revision}.`;
    return new ApiError(409, this.code, message, {
      details: { ...this.details, revision, published: false, draft_kept: true },
    });
  }
}

/** Throws if open checks hold the publication. Returns the checks that a reason overrode, and audits them. */
export function passChecks(
  change: Change,
  sampleId: string,
  checks: Check[],
  results: Results | null,
  reason: string | null,
): Check[] {
  const holding = holdingChecks(checks, results, labSettings(change.lab).hold_on_checks);
  if (reason ? holding.some(isBinding) : holding.length > 0) throw new PublicationHeld(checks, holding);
  if (!reason || checks.length === 0) return [];
  change.audit({ action: "sample.checks_overridden", id: sampleId, reason, details: { checks } });
  return checks;
}
