import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog, Compound } from "../../catalog/compound.ts";
import type { DecisionRule } from "../../catalog/info-fields.ts";
import { COMPOUND_KEYS, type DecimalKey, type Figures, PORTIONS } from "../compound-keys.ts";
import { conversion } from "../convert.ts";
import { compare, decimal, type Fraction, isFraction, isZero } from "../fraction.ts";
import type { CompoundResult, Finding } from "../lab-data.ts";
import {
  isAbsent,
  readChoice,
  readDecimal,
  readFlag,
  readName,
  readText,
  type Scalar,
} from "../read-values.ts";
import { quote, type Remarks } from "../remarks.ts";
import { toEcho } from "../rounding.ts";
import { FINDINGS } from "../statuses.ts";
import { ZERO_DILUTION } from "./read-info.ts";
import { conversionFault, type Scale } from "./scale.ts";

/** An expanded uncertainty that scales with its result, and what the result says of its origin. */
export interface RelativeUncertainty {
  share: Fraction;
  origin: Pick<CompoundResult, "uncertainty_percent" | "uncertainty_from">;
}

/** One item of `compounds`, checked. A total or group may have neither value nor finding. */
export interface Entry {
  compound: Compound;
  /** Its keys other than `name`, as sent. */
  sent: Record<string, Scalar>;
  figures: Figures;
  finding: Finding | undefined;
  /** The keys that a limit set filled in. */
  filled?: string[];
  /** The set's limits that more lenient submitted ones have displaced, by key. */
  overridden?: Record<string, string>;
  /** Its limit set allows none of it, and so does its own limit, which is at most its LOD. */
  allowsNone?: boolean;
  /** The highest LOQ at which ND meets a limit of zero. */
  maxLoq?: Fraction | undefined;
  /** From its method, its limit set or its parts. It applies where no `uncertainty` was submitted. */
  relativeUncertainty?: RelativeUncertainty | undefined;
  /** Its limit sets', where they name one. */
  decisionRule?: DecisionRule | undefined;
  /** Whether its limit sets wrote its limits for a portion, such as in mg/serving. No basis applies to those. */
  limitsPortion?: boolean;
  /** The sample's label claim, where that is not in report units. */
  claim?: NonNullable<CompoundResult["label"]>["claim"];
  /** Why a limit set's limit, or the sample's label claim, could not be applied to it. */
  unusableLimit?: string;
}

export function hasResult(entry: Entry): boolean {
  return entry.figures.value !== undefined || entry.finding !== undefined;
}

export function isDerived(compound: Compound): boolean {
  return compound.total === true || compound.members !== undefined;
}

export function findCompound(
  rawName: unknown,
  category: AssayCategory,
  catalog: Catalog,
  remarks: Remarks,
): Compound | undefined {
  if (isAbsent(rawName))
    return remarks.fault("missing_required_field", "name", "Each compound needs a name.");
  const name = readName(rawName, "name", remarks);
  if (name === undefined) return undefined;
  const found = catalog.find(name);
  if (found && (found.category === category || found.otherCategories.includes(category))) return found;
  const nearest = found ? [] : catalog.suggest(name, category);
  const hint = found
    ? `Put it under ${found.category}.`
    : nearest.length > 0
      ? `Did you mean ${nearest.join(" or ")}?`
      : "Choose a name from the list of compounds.";
  const message = `${quote(name)} is not a compound of this category. ${hint}`;
  return remarks.aboutCompound(name).fault("unknown_compound", name, message);
}

/**
 * Reads every key but the name, so that an unknown compound's other faults are found in the same round.
 * `parsed` is shared by an assay's rows, which mostly repeat the same LOD, LOQ and limit.
 */
export function readKeys(
  raw: Record<string, unknown>,
  remarks: Remarks,
  parsed = new Map<unknown, Fraction | undefined>(),
): Omit<Entry, "compound"> {
  const sent: Entry["sent"] = {};
  const figures: Figures = {};
  let finding: Finding | undefined;
  for (const key in raw) {
    if (key === "name") continue;
    const value = raw[key];
    const rule = COMPOUND_KEYS.get(key);
    if (!rule) {
      remarks.fault("invalid_field", key, `${quote(key)} is not a key of a compound. Check its spelling.`);
      continue;
    }
    // An empty `value` is an error, unless the entry has a finding instead.
    if (isAbsent(value) && !(key === "value" && typeof value === "string" && isAbsent(raw.finding))) continue;
    sent[key] = value as Scalar;
    if (rule.kind === "text") readText(value, key, remarks);
    else if (rule.kind === "flag") readFlag(value, key, remarks);
    else if (rule.kind === "finding") finding = readChoice(value, key, remarks, FINDINGS);
    else if (isFraction(value)) {
      // Only a merge writes one, for a converted figure that has no decimal form.
      figures[key as DecimalKey] = value;
      sent[key] = toEcho(value);
    } else {
      const figure = parsed.get(value) ?? readDecimal(value, key, remarks);
      parsed.set(value, figure);
      figures[key as DecimalKey] = figure;
      if (figure && rule.atMost && compare(figure, decimal(rule.atMost)) > 0) {
        remarks.fault("invalid_data", key, `${key} must be from 0 to ${rule.atMost}, not ${quote(value)}.`);
      }
    }
  }
  checkTogether(sent, figures, remarks);
  return { sent, figures, finding };
}

/** The checks that need the assay's units. */
export function checkOnScale(figures: Figures, scale: Scale, remarks: Remarks): void {
  if (figures.value && scale.ceiling && compare(figures.value, scale.ceiling.value) > 0) {
    const message = `value is above ${scale.ceiling.name}. Check it, and that input_units is ${scale.input}.`;
    remarks.fault("invalid_data", "value", message);
  }
  for (const { limit, units } of PORTIONS) {
    if (!limit || !figures[limit]) continue;
    const found = conversion(scale.input, units, scale.factors);
    if (!found.ok) conversionFault(found, scale.input, units, limit, remarks);
  }
}

function checkTogether(sent: Entry["sent"], figures: Figures, remarks: Remarks): void {
  const { limitrangelow: low, limitrangehigh: high, label_claim: claim } = figures;
  if (sent.value !== undefined && sent.finding !== undefined) {
    remarks.fault("invalid_data", "finding", "Give either value or finding, not both.");
  }
  if (low && high && compare(low, high) > 0) {
    remarks.fault(
      "invalid_data",
      "limitrangelow",
      "limitrangelow is above limitrangehigh. Swap or correct them.",
    );
  }
  if (figures.extra_dilution?.n === 0n) remarks.fault("invalid_data", "extra_dilution", ZERO_DILUTION);
  if (claim && isZero(claim)) {
    remarks.fault(
      "invalid_data",
      "label_claim",
      "label_claim must be above zero. To claim none, give a limit.",
    );
  }
}
