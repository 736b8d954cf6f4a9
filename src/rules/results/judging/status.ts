import { CATEGORIES } from "../../catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../catalog/category-names.ts";
import type { EvaluationContext } from "../context.ts";
import type { Status } from "../lab-data.ts";
import { flagValue } from "../read-values.ts";
import { listed, type Remarks } from "../remarks.ts";
import { COMPLETED, FAILED, PASSED } from "../statuses.ts";
import { WORDS } from "./amount.ts";
import { hasLimit } from "./apply-limits.ts";
import type { JudgedAssay } from "./assay.ts";
import { STATUS_OF, type Verdict, worse } from "./verdict.ts";

interface SampleStatus {
  status: Status;
  /** Why the sample is not a pass. */
  reasons: string[];
  assays: ReadonlyMap<AssayCategory, Status>;
}

/** How one assay, submitted or not, affects the sample's verdict. */
interface Standing {
  status: Status;
  /** Sentences that each keep the sample from passing. */
  obstacles: string[];
}

export function sampleStatus(
  judged: ReadonlyMap<AssayCategory, JudgedAssay>,
  context: EvaluationContext,
  remarks: Remarks,
): SampleStatus {
  const assays = new Map<AssayCategory, Status>();
  const reasons: string[] = [];
  const missing = missingCompounds(judged, context);
  for (const name of ASSAY_CATEGORIES) {
    const assay = judged.get(name);
    const here = remarks.about(name);
    const gaps = gapsIn(name, assay, missing.get(name), context, here);
    if (assay) {
      const standing = standingOf(name, assay, missing.has(name), here);
      assays.set(name, standing.status);
      reasons.push(...standing.obstacles);
    }
    reasons.push(...gaps);
  }
  if (![...judged.values()].some(({ compounds }) => compounds.length > 0)) {
    const message = "No compound has a result.";
    remarks.warn("no_results", null, message);
    reasons.push(message);
  }

  const statuses = [...assays.values()];
  if (statuses.includes(FAILED)) return { status: FAILED, reasons, assays };
  if (reasons.length > 0) return { status: COMPLETED, reasons, assays };
  if (statuses.includes(PASSED)) return { status: PASSED, reasons, assays };
  return { status: COMPLETED, reasons: ["No assay was judged against a limit."], assays };
}

/** The info fields by which the lab marks a total as out of range. */
export function raisedFlags(info: JudgedAssay["info_fields"]): string[] {
  return Object.keys(info).filter((key) => key.endsWith("_outsidelimitrange") && flagValue(info[key]));
}

function standingOf(
  name: AssayCategory,
  assay: JudgedAssay,
  incomplete: boolean,
  remarks: Remarks,
): Standing {
  const { title } = CATEGORIES[name];
  const failing: string[] = [];
  const doubts: string[] = [];
  let verdict: Verdict = incomplete ? "undecided" : "none";
  for (const { result, verdict: own } of assay.rows.values()) {
    verdict = worse(verdict, own);
    if (own === "fail") failing.push(result.display_name);
    if (result.undecided) {
      doubts.push(result.undecided);
      remarks.aboutCompound(result.name).warn("undecided", result.name, result.undecided);
    }
  }
  if (raisedFlags(assay.info_fields).length > 0) {
    verdict = "fail";
    failing.push("a total that the lab marked as out of range");
  }

  for (const { display_name, statistic, value, status } of assay.disagreements ?? []) {
    verdict = worse(verdict, status === FAILED ? "fail" : "undecided");
    if (status === FAILED)
      failing.push(`${display_name} in its field replicates (${statistic.toUpperCase()} ${value} %)`);
    else
      doubts.push(
        `${display_name} cannot be compared with its field replicates, since one result is above the range.`,
      );
  }
  const { status: declared } = assay.info_fields;
  const status = declared === undefined ? STATUS_OF[verdict] : (Number(declared) as Status);
  if (status === FAILED) {
    const cause = failing.length > 0 ? `on ${listed([...new Set(failing)])}` : "by the lab's own verdict";
    return { status, obstacles: [`${title} failed ${cause}.`] };
  }
  if (verdict === "fail") {
    const message = `${title} keeps the submitted status ${status}, although it fails on ${listed(failing)}.`;
    remarks.warn("status_conflict", "status", message);
  }
  return { status, obstacles: status === COMPLETED ? doubts : [] };
}

function gapsIn(
  name: AssayCategory,
  assay: JudgedAssay | undefined,
  missing: ReadonlySet<string> | undefined,
  context: EvaluationContext,
  remarks: Remarks,
): string[] {
  const { title } = CATEGORIES[name];
  const gaps: string[] = [];
  if (context.orderedCategories.includes(name) && !assay?.compounds.length) {
    const message = `${title} was ordered and has no results.`;
    remarks.warn("missing_results", null, message);
    gaps.push(message);
  }
  if (missing) {
    const displayName = (compound: string) => context.catalog.find(compound)?.displayName ?? compound;
    for (const compound of missing) {
      const message = `${displayName(compound)} is required by a limit set and has no result.`;
      remarks.aboutCompound(compound).warn("missing_compound", compound, message);
    }
    gaps.push(
      `${title} has no result for ${listed([...missing].map(displayName))}, which its limit set requires.`,
    );
  }
  return gaps;
}

/**
 * One set can serve many packages, so it requires no compound of an assay that is not run, unless an entry
 * says so.
 */
function missingCompounds(judged: ReadonlyMap<AssayCategory, JudgedAssay>, context: EvaluationContext) {
  const missing = new Map<AssayCategory, Set<string>>();
  for (const entry of context.limitSets.flatMap((set) => set.limits)) {
    const assay = judged.get(entry.category);
    const text = assay?.rows.get(entry.name)?.result.report.text;
    if (text !== undefined && text !== WORDS.unknown) continue;
    const isRun = assay !== undefined || context.orderedCategories.includes(entry.category);
    if (entry.required ?? (isRun && hasLimit(entry))) {
      missing.set(entry.category, (missing.get(entry.category) ?? new Set<string>()).add(entry.name));
    }
  }
  return missing;
}
