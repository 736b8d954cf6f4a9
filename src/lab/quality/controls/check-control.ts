import type { FieldErrors } from "../../../platform/api-error.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import type { Unit } from "../../../rules/catalog/units.ts";
import { rangeAt } from "../../../rules/qc/dilution.ts";
import { type ControlKind, KINDS } from "../../../rules/qc/kinds.ts";
import {
  categoryOfTest,
  type MethodDefinition,
  type NominalPreparation,
  ruleFor,
} from "../../../rules/qc/method.ts";
import { type QcReading, quantityOf } from "../../../rules/qc/reading.ts";
import { convert } from "../../../rules/results/convert.ts";
import { decimal } from "../../../rules/results/fraction.ts";
import { toEcho } from "../../../rules/results/rounding.ts";
import { entryChecker } from "../../methods/analytical/entry-checker.ts";
import type { BatchRow, ControlRow } from "../tables.ts";

export interface NewControl {
  kind: ControlKind;
  units: Unit;
  results: QcReading[];
  sample_id: string | null;
  label: string | null;
  readings?: ControlRow["readings"] | undefined;
}

type SentControl = Pick<NewControl, "kind" | "results"> & Partial<NewControl>;

/**
 * Gives the control with canonical names, and with the LOQs and expected amounts that the method supplies. `own` is
 * its preparation, where that is known.
 */
export function checkControl(
  sent: SentControl,
  batch: BatchRow,
  method: MethodDefinition,
  catalog: Catalog,
  own?: NominalPreparation,
): { control: NewControl; errors: FieldErrors } {
  const { kind, sample_id = null, label = null } = sent;
  const { measure } = KINDS[kind];
  const category = categoryOfTest(batch.test_type_id);
  const checker = entryChecker(category, catalog);
  const { errors } = checker;
  const units = sent.units ?? method.units ?? CATEGORIES[category].defaults.units;
  checker.requireUnit(units);
  // A guessed unit could be wrong by a factor of a thousand.
  if (!sent.units && sent.results.some(({ value }) => value))
    errors.units = ["Give the unit of the results."];
  if (sent.results.length === 0) errors.results = ["Give at least one result."];
  const kinds = [...new Set(method.rules.map((rule) => rule.kind))];
  if (!kinds.includes(kind))
    errors.kind = [`The batch's method has no rule for this. It has: ${kinds.join(", ") || "none"}.`];
  Object.assign(errors, parentErrors(kind, sample_id, batch));

  const ranges = rangesOf(kind, method, own);
  const fromMethod = (figure: string | undefined) => {
    const converted = figure !== undefined && method.units && convert(decimal(figure), method.units, units);
    return converted ? toEcho(converted) : undefined;
  };
  const otherUnit = method.units
    ? `Its results are in ${units}, which cannot be converted to the method's ${method.units}. Give them in ${method.units}.`
    : "Its results are concentrations in the vial, and the method's amounts are in the product. Give the method its nominal preparation.";
  const whyUnusable = (ofMethod: string | undefined) => ofMethod && otherUnit;
  const results = sent.results.map((given, index) => {
    const refuse = (key: string, message: string) => checker.refuse("results", index, key, message);
    const name = checker.compound("results", index, given.name);
    const rule = ruleFor(method.rules, kind, name);
    const reading = {
      ...given,
      name,
      loq: given.loq ?? fromMethod(ranges.get(name)?.loq),
      max: given.max ?? (given.finding && fromMethod(ranges.get(name)?.max)),
      expected: given.expected ?? fromMethod(rule?.expected),
    };
    if ((given.value === undefined) === (given.finding === undefined))
      refuse("value", "Give either a value or a finding.");
    else if (rule && measure === "recovery" && !reading.expected) {
      refuse(
        "expected",
        whyUnusable(rule.expected) ??
          `The recovery of ${name} needs the amount expected, here or in the method's rule.`,
      );
    } else if (rule && measure === "amount" && !reading.loq && given.value && quantityOf(reading).detected) {
      refuse(
        "loq",
        whyUnusable(ranges.get(name)?.loq) ??
          `A blank is held to the LOQ of ${name}. Give it here or in the method.`,
      );
    }
    return reading;
  });
  return { control: { kind, units, results, sample_id, label }, errors };
}

/**
 * A control that is made from a sample has the range of its own preparation, as a sample does. Where that is not known,
 * a duplicate gets no LOQ, and so is judged by its parent's.
 */
function rangesOf(kind: ControlKind, { analytes, preparation }: MethodDefinition, own?: NominalPreparation) {
  return new Map(
    analytes.map(({ name, loq, max }) => {
      if (KINDS[kind].hasParent && preparation && own) return [name, rangeAt({ loq, max }, preparation, own)];
      return [name, { loq: kind === "duplicate" ? undefined : loq, max }];
    }),
  );
}

function parentErrors(kind: ControlKind, sampleId: string | null, batch: BatchRow): FieldErrors {
  if (!KINDS[kind].hasParent)
    return sampleId === null ? {} : { sample_id: ["Only a spike or a duplicate has a parent."] };
  const isMember = sampleId !== null && fromJson(batch.sample_ids).includes(sampleId);
  return isMember ? {} : { sample_id: ["Name the sample of this batch that the control was made from."] };
}
