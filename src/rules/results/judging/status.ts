import { CATEGORIES } from "../../catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../catalog/category-names.ts";
import type { EvaluationContext } from "../context.ts";
import type { CategoryResult, Status } from "../lab-data.ts";
import { flagValue } from "../read-values.ts";
import { orderedWithNoResults, requiredWithNoResult } from "../reasons.ts";
import { listed, type Remarks } from "../remarks.ts";
import { FAILED, PASSED } from "../statuses.ts";
import { WORDS } from "./amount.ts";
import { claimsFor } from "./apply-claims.ts";
import { hasLimit } from "./apply-limits.ts";
import type { JudgedAssay } from "./assay.ts";
import type { Evidence } from "./sample-verdict.ts";
import { provenStatus, sampleVerdict } from "./sample-verdict.ts";

interface SampleStatus {
  status: Status;
  /** Why the sample is not a pass. */
  reasons: string[];
  assays: ReadonlyMap<AssayCategory, Pick<CategoryResult, "status" | "verdict">>;
}

/** Gathers the evidence of every assay, with its warnings, for `sampleVerdict`. */
export function sampleStatus(
  judged: ReadonlyMap<AssayCategory, JudgedAssay>,
  context: EvaluationContext,
  remarks: Remarks,
): SampleStatus {
  const assays = new Map<AssayCategory, Pick<CategoryResult, "status" | "verdict">>();
  const missing = missingCompounds(judged, context);
  const evidence = ASSAY_CATEGORIES.flatMap((name) => {
    const [assay, here] = [judged.get(name), remarks.about(name)];
    const gaps = gapsIn(name, assay, missing.get(name), context, here);
    if (!assay && gaps.length === 0) return [];
    const found = evidenceOf(name, assay, gaps, here);
    const proven = provenStatus(found);
    const { declared: status = proven } = found;
    const isBettered = proven !== status && (proven === FAILED || status === PASSED);
    assays.set(name, { status, ...(isBettered && { verdict: proven }) });
    return found;
  });
  if (![...judged.values()].some(({ compounds }) => compounds.length > 0)) {
    const message = "No compound has a result.";
    remarks.warn("no_results", null, message);
    evidence.push(evidenceOf("miscellaneous", undefined, [message], remarks));
  }
  return { assays, ...sampleVerdict(evidence) };
}

/** The info fields by which the lab marks a total as out of range. */
export function raisedFlags(info: JudgedAssay["info_fields"]): string[] {
  return Object.keys(info).filter((key) => key.endsWith("_outsidelimitrange") && flagValue(info[key]));
}

function evidenceOf(
  name: AssayCategory,
  assay: JudgedAssay | undefined,
  missing: string[],
  remarks: Remarks,
): Evidence {
  const { title } = CATEGORIES[name];
  const failing: string[] = [];
  const undecided: string[] = [];
  let meetsALimit = false;
  for (const { result, verdict } of assay?.rows.values() ?? []) {
    meetsALimit ||= verdict === "pass";
    if (verdict === "fail") failing.push(result.display_name);
    if (!result.undecided) continue;
    undecided.push(result.undecided);
    remarks.aboutCompound(result.name).warn("undecided", result.name, result.undecided);
  }
  if (raisedFlags(assay?.info_fields ?? {}).length > 0)
    failing.push("a total that the lab marked as out of range");
  // Without the figure, from which a client could work out a replicate's draft.
  for (const { name: compound, display_name, status } of assay?.disagreements ?? []) {
    if (status === FAILED) failing.push(`the agreement of its field replicates in ${display_name}`);
    else {
      undecided.push(`${display_name} is not known to agree with its field replicates.`);
      remarks.aboutCompound(compound).warn("undecided", compound, undecided.at(-1) ?? "");
    }
  }
  const sent = assay?.info_fields.status;
  const declared = sent === undefined ? undefined : (Number(sent) as Status);
  if (declared !== undefined && declared !== FAILED && failing.length > 0) {
    const message = `${title} keeps the submitted status ${declared}, although it fails on ${listed(failing)}.`;
    remarks.warn("status_conflict", "status", message);
  }
  const unlimited = (assay?.unlimited ?? []).flatMap((row) => (row.undecided ? [] : row.display_name));
  return { title, declared, failing, undecided, missing, unlimited, meetsALimit };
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
    const message = orderedWithNoResults(title);
    remarks.warn("missing_results", null, message);
    gaps.push(message);
  }
  const displayName = (compound: string) => context.catalog.find(compound)?.displayName ?? compound;
  for (const [compound, { tolerance }] of assay ? claimsFor(name, context) : []) {
    if (tolerance === undefined || assay?.rows.has(compound)) continue;
    const message = `${displayName(compound)} has a label claim and no result.`;
    remarks.aboutCompound(compound).warn("missing_compound", compound, message);
    gaps.push(message);
  }
  if (missing) {
    for (const compound of missing) {
      const message = `${displayName(compound)} is required by a limit set and has no result.`;
      remarks.aboutCompound(compound).warn("missing_compound", compound, message);
    }
    gaps.push(requiredWithNoResult(title, [...missing].map(displayName)));
  }
  return gaps;
}

/**
 * One set can serve many packages, so it requires no compound of an assay that is not run, unless an entry
 * says so.
 */
function missingCompounds(judged: ReadonlyMap<AssayCategory, JudgedAssay>, context: EvaluationContext) {
  const missing = new Map<AssayCategory, Set<string>>();
  for (const { limits } of context.limitSets) {
    for (const entry of limits) {
      const assay = judged.get(entry.category);
      const text = assay?.rows.get(entry.name)?.result.report.text;
      if (text !== undefined && text !== WORDS.unknown) continue;
      const isRun = assay !== undefined || context.orderedCategories.includes(entry.category);
      if (entry.required ?? (isRun && hasLimit(entry)))
        missing.set(entry.category, (missing.get(entry.category) ?? new Set<string>()).add(entry.name));
    }
  }
  return missing;
}
