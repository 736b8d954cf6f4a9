import { type Fault, type FaultCode, MAX_FAULTS } from "./fault.ts";
import type { Warning } from "./lab-data.ts";

export const WARNINGS = {
  assumed_units: "A unit was left out, and the category's default was used",
  format_units: "The results cannot be given in a unit of the report format, so it was left out",
  no_moisture: "The report format asks for dry weight, and the sample has no moisture",
  deprecated_field: "An info field is deprecated",
  other_regulator: "A `tracker_*` field belongs to a state that the lab does not report to",
  future_date: "A date is in the future",
  tested_before_prepared: "`date_tested` is before `date_prepared`",
  lod_above_loq: "A compound's `lod` is above its `loq`",
  coarse_rounding:
    "Without `digits`, a result in a larger unit than the default would round to one digit, so it prints with three significant figures",
  no_uncertainty: "A limit set subtracts the uncertainty of a result that has none",
  moisture_ignored: "`moisture_percent` was sent with results that are dry already",
  limit_overridden: "A submitted limit is more lenient than the limit set's",
  incomplete_total: "A total lacks one of its parts",
  total_mismatch: "A submitted total disagrees with its parts",
  total_above_whole: "A total comes to the whole sample or more. Above 105 % it is refused",
  other_thc: "A THC that the formula of total THC leaves out would fail its limit",
  undecided: "A result can be neither passed nor failed",
  status_conflict: "The submitted `status` hides a failing result",
  status_dropped: "A merge dropped a `status` that would cover results other than its own",
  missing_compound: "A compound that a limit set requires has no result",
  missing_results: "An ordered test has no results",
  no_results: "The submission holds no result at all",
} as const;

interface Place {
  category?: string;
  compound?: string;
}

const MAX_ECHO = 255;

/** Collects faults and warnings, each with the place in the payload that it is about. */
export class Remarks {
  readonly faults: Fault[];
  readonly warnings: Warning[];
  readonly #place: Place;

  constructor(place: Place = {}, shared?: Remarks) {
    this.#place = place;
    this.faults = shared?.faults ?? [];
    this.warnings = shared?.warnings ?? [];
  }

  /** Adds to the same lists. */
  about(category: string): Remarks {
    return new Remarks({ category }, this);
  }

  aboutCompound(compound: string): Remarks {
    return new Remarks({ category: this.#place.category, compound }, this);
  }

  get full(): boolean {
    return this.faults.length >= MAX_FAULTS;
  }

  /** Returns undefined, so that a reader can give up on a value in one statement. */
  fault(code: FaultCode, field: string | null, message: string): undefined {
    if (this.full) return;
    const { category, compound } = this.#place;
    const where = [category, compound].flatMap((name) => (name ? clip(name, 60) : [])).join(", ");
    this.faults.push({
      error_code: code,
      error_message: where ? `${where}: ${message}` : message,
      ...(field !== null && { error_field: clip(field, MAX_ECHO) }),
      ...(category !== undefined && { error_category: clip(category, MAX_ECHO) }),
      ...(compound !== undefined && { error_compound: clip(compound, MAX_ECHO) }),
    });
  }

  warn(code: keyof typeof WARNINGS, field: string | null, message: string): void {
    const { category = null, compound } = this.#place;
    this.warnings.push({
      code,
      message,
      error_category: category,
      error_field: field,
      ...(compound !== undefined && { error_compound: compound }),
    });
  }
}

/** A submitted value, made short and safe enough to stand in a message. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, 60));
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** "A, B and C", or the first few and a count of the rest. */
export function listed(names: readonly string[]): string {
  const shown = names.length > 6 ? [...names.slice(0, 5), `${names.length - 5} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
