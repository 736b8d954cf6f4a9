import { isCategoryName } from "../../catalog/categories.ts";
import { type AssayCategory, CATEGORY_NAMES, type CategoryName } from "../../catalog/category-names.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import type { EvaluationContext } from "../context.ts";
import type { Fraction } from "../fraction.ts";
import { isAbsent, isObject, readFlag, wrongType } from "../read-values.ts";
import { quote, type Remarks } from "../remarks.ts";
import { formatOf } from "../report-format.ts";
import { isPartOf } from "../totals/formulas.ts";
import { applyFormat } from "./apply-format.ts";
import { checkOnScale, type Entry, findCompound, isDerived, readKeys } from "./read-entry.ts";
import { type Info, readInfo } from "./read-info.ts";
import { readScale, type Scale, weightsFor } from "./scale.ts";

export const MAX_COMPOUNDS = 2000;

export interface SubmittedCategory {
  name: CategoryName;
  info: Info;
  entries: Entry[];
  /** Undefined for `general`, and after a fault in the units. */
  scale: Scale | undefined;
}

export interface Submission {
  categories: SubmittedCategory[];
  skipCoa: boolean;
}

/** Reads as much of a payload as it can, and records every fault on the way. */
export function readSubmission(payload: unknown, context: EvaluationContext, remarks: Remarks): Submission {
  const submission: Submission = { categories: [], skipCoa: false };
  if (!isObject(payload)) {
    wrongType(payload, "test_results", remarks, "a JSON object that holds categories");
    return submission;
  }
  const categories = Object.entries(requireObject(payload, "categories", remarks) ?? {});
  refuseOtherKeys(payload, ["categories", "skip_coa"], remarks);
  submission.skipCoa =
    !isAbsent(payload.skip_coa) && readFlag(payload.skip_coa, "skip_coa", remarks) === true;

  const count = categories.reduce((sum, [, raw]) => sum + compoundsIn(raw).length, 0);
  if (count > MAX_COMPOUNDS) {
    const message = `A submission holds at most ${MAX_COMPOUNDS} compounds, and this one has ${count}.`;
    remarks.fault("invalid_data", "compounds", message);
    return submission;
  }
  for (const [name, raw] of categories) {
    const here = remarks.about(name);
    if (!isCategoryName(name)) {
      here.fault(
        "invalid_field",
        name,
        `There is no such category. Use one of: ${CATEGORY_NAMES.join(", ")}.`,
      );
    } else if (!isObject(raw)) {
      wrongType(raw, name, here, "an object that holds info_fields and compounds");
    } else {
      submission.categories.push(readCategory(name, raw, context, here));
    }
  }
  return submission;
}

function compoundsIn(rawCategory: unknown): unknown[] {
  return isObject(rawCategory) && Array.isArray(rawCategory.compounds) ? rawCategory.compounds : [];
}

function readCategory(
  name: CategoryName,
  raw: Record<string, unknown>,
  context: EvaluationContext,
  remarks: Remarks,
): SubmittedCategory {
  const rawInfo = requireObject(raw, "info_fields", remarks);
  const info = rawInfo ? applyFormat(name, readInfo(rawInfo, name, context, remarks), context, remarks) : {};
  for (const [key, weight] of Object.entries(weightsFor(name, context.sample))) info[key] ??= weight;
  const scale = rawInfo && readScale(rawInfo, info, context, remarks);
  const compounds = compoundsIn(raw);
  if (raw.compounds === undefined || raw.compounds === null) {
    if (name !== "general")
      remarks.fault("missing_required_field", "compounds", "Send compounds, as an array.");
  } else if (!Array.isArray(raw.compounds)) {
    wrongType(raw.compounds, "compounds", remarks, "an array");
  } else if (name === "general" && compounds.length > 0) {
    remarks.fault("invalid_field", "compounds", "This category holds no results. Put each under its assay.");
  }
  refuseOtherKeys(raw, ["info_fields", "compounds"], remarks);
  const entries = name === "general" ? [] : readEntries(compounds, name, scale, context, remarks);
  // The format's unit may change, and must not change what a claim means.
  const followsFormat = isAbsent(rawInfo?.report_units) && formatOf(name, context.formats).report_units;
  if (followsFormat && entries.some(({ figures }) => figures.label_claim))
    remarks.fault(
      "missing_required_field",
      "report_units",
      "Send report_units: label_claim is in that unit.",
    );
  return { name, info, entries, scale };
}

function readEntries(
  compounds: unknown[],
  category: AssayCategory,
  scale: Scale | undefined,
  context: EvaluationContext,
  remarks: Remarks,
): Entry[] {
  const entries = new Map<string, Entry>();
  const parsed = new Map<unknown, Fraction | undefined>();
  for (const raw of compounds) {
    if (remarks.full) break;
    if (!isObject(raw)) {
      wrongType(raw, "compounds", remarks, "an array of objects");
      continue;
    }
    const compound = findCompound(raw.name, category, context.catalog, remarks);
    const name = typeof raw.name === "string" ? raw.name : undefined;
    const here = name ? remarks.aboutCompound(name) : remarks;
    if (compound && entries.has(compound.name)) {
      here.fault("duplicate_compound", name ?? null, `${compound.name} is listed twice. Give it once.`);
    }
    const { sent, figures, finding } = readKeys(raw, here, parsed);
    if (scale) checkOnScale(figures, scale, here);
    if (!compound) continue;
    entries.set(compound.name, { compound, sent, figures, finding });
  }
  return [...entries.values()];
}

/** Reads a whole set of results. Only a total may lack one: to be computed from its parts, or to hold a limit. */
export function checkPayload(payload: unknown, context: EvaluationContext, remarks: Remarks): Submission {
  const submission = readSubmission(payload, context, remarks);
  for (const { name, entries } of submission.categories) {
    for (const { compound, sent } of entries) {
      const isClaimed = () =>
        context.labelClaims?.some((claim) => context.catalog.find(claim.name) === compound);
      if (sent.label_tolerance !== undefined && sent.label_claim === undefined && !isClaimed()) {
        const message = "Give the label_claim that label_tolerance is for.";
        remarks
          .about(name)
          .aboutCompound(compound.name)
          .fault("missing_required_field", "label_claim", message);
      }
      if (sent.value !== undefined || sent.finding !== undefined) continue;
      const hasLimit = Object.keys(sent).some((key) => COMPOUND_KEYS.get(key)?.criterion);
      const hasPart = entries.some((part) => isPartOf(compound, part.compound, context));
      if (isDerived(compound) && (hasLimit || hasPart)) continue;
      const message = "Give a value or a finding. Leave out a compound that was not tested.";
      remarks.about(name).aboutCompound(compound.name).fault("missing_required_field", "value", message);
    }
  }
  return submission;
}

function requireObject(parent: Record<string, unknown>, key: string, remarks: Remarks) {
  const raw = parent[key];
  if (raw === undefined || raw === null) {
    return remarks.fault("missing_required_field", key, `Send ${key}, as an object.`);
  }
  return isObject(raw) ? raw : wrongType(raw, key, remarks, "an object");
}

function refuseOtherKeys(raw: Record<string, unknown>, keys: readonly string[], remarks: Remarks): void {
  for (const key of Object.keys(raw).filter((key) => !keys.includes(key))) {
    remarks.fault("invalid_field", key, `${quote(key)} does not belong beside ${keys.join(" and ")}.`);
  }
}
