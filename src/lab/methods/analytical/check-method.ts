import type { FieldErrors } from "../../../platform/api-error.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import type { AuthorizedAnalyst } from "../../../rules/qc/analysts.ts";
import {
  type Analyte,
  categoryOfTest,
  type MethodDefinition,
  type QcRule,
  ruleKeys,
} from "../../../rules/qc/method.ts";
import { compare, decimal } from "../../../rules/results/fraction.ts";
import { WORKSHEETS } from "../../../rules/worksheet/kinds.ts";
import { MAX_COMPOUNDS } from "../../../rules/worksheet/sheet.ts";
import { type EntryChecker, entryChecker } from "./entry-checker.ts";
import type { ChartLimit } from "./tables.ts";

interface MethodFields extends MethodDefinition {
  test_type_id: number;
  chart_limits: ChartLimit[];
  authorized_analysts: AuthorizedAnalyst[];
  archived: boolean;
}

/** Refuses a method that makes no sense as a whole, and gives it with canonical compound names. */
export function checkMethod<Fields extends MethodFields>(fields: Fields, catalog: Catalog): Fields {
  const checker = entryChecker(categoryOfTest(fields.test_type_id), catalog);
  const { units, analytes, rules, chart_limits } = fields;
  if (units) checker.requireUnit(units);
  else if (
    analytes.some(({ lod, loq, max }) => lod ?? loq ?? max) ||
    rules.some(({ expected }) => expected)
  ) {
    checker.errors.units = ["Give the unit of the method's LODs, LOQs and expected amounts."];
  }
  const checked = {
    ...fields,
    rules: rules.map((rule, index) => checkRule(rule, index, rules, checker)),
    analytes: analytes.map((analyte, index) => checkAnalyte(analyte, index, checker)),
    chart_limits: chart_limits.map((limit, index) => ({
      ...limit,
      compound: checker.compound("chart_limits", index, limit.compound, `${limit.kind} ${limit.level}`),
    })),
  };
  refuseErrors({ ...checker.errors, ...worksheetErrors(fields) });
  return checked;
}

function worksheetErrors({
  test_type_id,
  worksheet,
  analytes,
  countable_range: range,
}: MethodFields): FieldErrors {
  const errors: FieldErrors = {};
  const only = worksheet && WORKSHEETS[worksheet].category;
  if (only && only !== categoryOfTest(test_type_id))
    errors.worksheet = [`This is for ${CATEGORIES[only].title} alone.`];
  if (worksheet === "direct" && analytes.length > MAX_COMPOUNDS)
    errors.worksheet = [`Results are typed in for at most ${MAX_COMPOUNDS} compounds.`];
  if (range && range.low >= range.high) errors.countable_range = ["low must be below high."];
  return errors;
}

function checkRule(rule: QcRule, index: number, rules: readonly QcRule[], checker: EntryChecker): QcRule {
  const refuse = (key: string, message: string) => checker.refuse("rules", index, key, message);
  const { kind, compounds, every: _every, ...bounds } = rule;
  const { needed, allowed } = ruleKeys(kind);
  const known: string[] = [...needed, ...allowed];
  for (const key of needed)
    if (rule[key] === undefined) refuse(key, `A rule of the kind ${kind} needs this.`);
  for (const key of Object.keys(bounds)) {
    if (!known.includes(key)) refuse(key, `A rule of the kind ${kind} has no such key.`);
  }
  if (isAbove(rule.low, rule.high)) refuse("low", "This is above high. Swap or correct them.");
  if (kind === "spike_duplicate" && !rules.some((other) => other.kind === "spike")) {
    refuse("kind", "A spike duplicate is compared with a spike. Add a rule for that.");
  }
  if (compounds)
    return { ...rule, compounds: compounds.map((name) => checker.compound("rules", index, name, kind)) };
  if (rules.findIndex((other) => other.kind === kind && !other.compounds) < index) {
    refuse("kind", `${kind} has a rule already. Name the compounds that this one is for.`);
  }
  return rule;
}

function checkAnalyte(analyte: Analyte, index: number, checker: EntryChecker): Analyte {
  const { lod, loq, max } = analyte;
  if (isAbove(lod, loq) || isAbove(loq ?? lod, max)) {
    checker.refuse("analytes", index, "", "lod, loq and max must rise in that order.");
  }
  return { ...analyte, name: checker.compound("analytes", index, analyte.name) };
}

function isAbove(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && compare(decimal(a), decimal(b)) > 0;
}
