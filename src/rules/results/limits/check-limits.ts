import { CATEGORIES } from "../../catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import { DECISION_RULES } from "../../catalog/info-fields.ts";
import type { Fault } from "../fault.ts";
import { compare } from "../fraction.ts";
import { isUncertaintyPercent } from "../judging/uncertainty.ts";
import {
  flagValue,
  isAbsent,
  isObject,
  readChoice,
  readDate,
  readDecimal,
  readFlag,
  readName,
  wrongType,
} from "../read-values.ts";
import { findCompound, readKeys } from "../reading/read-entry.ts";
import { quote, Remarks } from "../remarks.ts";
import { entryKey } from "./dated-limits.ts";
import { type LimitEntry, limitEntrySchema, MAX_LIMITS } from "./limit-set.ts";

type CheckedLimits = { ok: true; limits: LimitEntry[] } | { ok: false; faults: Fault[] };

/** Checks a set's entries by the rules of a submission, and gives them in canonical form. */
export function checkLimits(entries: unknown, catalog: Catalog): CheckedLimits {
  const remarks = new Remarks();
  const limits = new Map<string, LimitEntry>();
  if (!Array.isArray(entries)) wrongType(entries, "limits", remarks, "an array");
  else if (entries.length > MAX_LIMITS) {
    remarks.fault("invalid_data", "limits", `A limit set holds at most ${MAX_LIMITS} entries.`);
  } else {
    for (const raw of entries) {
      if (remarks.full) break;
      const entry = isObject(raw)
        ? readLimit(raw, catalog, remarks)
        : wrongType(raw, "limits", remarks, "objects");
      if (!entry) continue;
      const key = entryKey(entry);
      if (limits.has(key)) {
        remarks
          .about(entry.category)
          .fault("duplicate_compound", entry.name, `${entry.name} is listed twice.`);
      }
      limits.set(key, entry);
    }
  }
  return remarks.faults.length > 0
    ? { ok: false, faults: remarks.faults.map((fault) => byDisplayName(fault, catalog)) }
    : { ok: true, limits: [...limits.values()] };
}

/** People read these faults as they are, so "metals, lead:" becomes "Lead:". */
function byDisplayName(fault: Fault, catalog: Catalog): Fault {
  const { error_category, error_compound, error_message } = fault;
  const category = ASSAY_CATEGORIES.find((name) => name === error_category);
  if (!category) return fault;
  const subject = catalog.find(error_compound ?? "")?.displayName ?? CATEGORIES[category].title;
  return { ...fault, error_message: subject + error_message.slice(error_message.indexOf(": ")) };
}

function readLimit(raw: Record<string, unknown>, catalog: Catalog, all: Remarks): LimitEntry | undefined {
  const {
    category: rawCategory,
    units: rawUnits,
    required,
    max_loq,
    uncertainty_percent: percent,
    decision_rule,
    valid_from,
    valid_until,
    citation,
    ...keys
  } = raw;
  if (isAbsent(rawCategory))
    return all.fault("missing_required_field", "category", "Each entry needs a category.");
  const category = readChoice(rawCategory, "category", all, ASSAY_CATEGORIES);
  const compound = category && findCompound(raw.name, category, catalog, all.about(category));
  if (!compound) return undefined;

  const remarks = all.about(category).aboutCompound(compound.name);
  const foreign = Object.keys(keys).find((key) => !Object.hasOwn(limitEntrySchema.shape, key));
  if (foreign !== undefined) {
    return remarks.fault(
      "invalid_field",
      foreign,
      `${quote(foreign)} is not a key of a limit. Check its spelling.`,
    );
  }
  const allowed = CATEGORIES[category].units;
  const units = isAbsent(rawUnits)
    ? remarks.fault("missing_required_field", "units", `Give units, as one of: ${allowed.join(", ")}.`)
    : readChoice(rawUnits, "units", remarks, allowed, "invalid_unit");
  const { sent, figures } = readKeys(keys, remarks);
  if (figures.lod && figures.loq && compare(figures.lod, figures.loq) > 0) {
    remarks.fault("invalid_data", "lod", "lod is above loq. Swap or correct them.");
  }
  const from = isAbsent(valid_from) ? undefined : readDate(valid_from, "valid_from", remarks);
  const until = isAbsent(valid_until) ? undefined : readDate(valid_until, "valid_until", remarks);
  if (from && until && from > until) {
    remarks.fault("invalid_data", "valid_until", "valid_until is before valid_from. Correct one of them.");
  }
  if (
    !isAbsent(percent) &&
    readDecimal(percent, "uncertainty_percent", remarks) &&
    !isUncertaintyPercent(String(percent))
  ) {
    remarks.fault(
      "invalid_data",
      "uncertainty_percent",
      "uncertainty_percent must be above 0 and below 100.",
    );
  }
  const checked: Record<string, unknown> = {
    ...sent,
    category,
    name: compound.name,
    units,
    option_limit_greater_than_or_equal: flagValue(sent.option_limit_greater_than_or_equal),
    no_limit: flagValue(sent.no_limit) || undefined,
    max_loq: isAbsent(max_loq) ? undefined : readDecimal(max_loq, "max_loq", remarks) && max_loq,
    uncertainty_percent: isAbsent(percent) ? undefined : percent,
    decision_rule: isAbsent(decision_rule)
      ? undefined
      : readChoice(decision_rule, "decision_rule", remarks, DECISION_RULES),
    required: isAbsent(required) ? undefined : readFlag(required, "required", remarks),
    valid_from: from,
    valid_until: until,
    citation: isAbsent(citation) ? undefined : readName(citation, "citation", remarks),
  };
  // In the schema's order, so that entries which say the same are the same text.
  const present = Object.keys(limitEntrySchema.shape).filter((key) => checked[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, checked[key]])) as LimitEntry;
}
