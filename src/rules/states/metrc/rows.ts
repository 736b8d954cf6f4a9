import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import type { RowFault } from "../../checks/facts.ts";
import { CONTAMINANTS, isDetected } from "../../results/assays.ts";
import { decimal, type Fraction, ZERO } from "../../results/fraction.ts";
import type { CompoundResult, Results } from "../../results/lab-data.ts";
import { flagValue } from "../../results/read-values.ts";
import { listed } from "../../results/remarks.ts";
import { toPlaces } from "../../results/rounding.ts";
import { COMPLETED, FAILED } from "../../results/statuses.ts";
import { isPartOf } from "../../results/totals/formulas.ts";
import { onBasis } from "./basis.ts";
import { type ExactAssay, exactAssay } from "./exact-result.ts";
import { type MappedTest, PASS_FAIL } from "./mapping.ts";
import {
  type Conventions,
  FAILURE_NEEDS_NUMBER,
  FILED_PLACES,
  objectionTo,
  type Quantity,
  quantityOf,
} from "./quantity.ts";

/** One entry of the `Results` that Metrc records, under Metrc's own keys. */
export interface MetrcRow {
  LabTestTypeName: string;
  Quantity: number;
  Passed: boolean;
  Notes: string;
}

export interface RowSource {
  results: Results | null;
  tests: readonly MappedTest[];
  /** The numbers that a person gave, by Metrc's name. They count only where one is asked for. */
  quantities: ReadonlyMap<string, string>;
  conventions: Conventions;
  catalog: Catalog;
}

export interface FilingRows {
  /** A name that has a fault has no row. */
  rows: MetrcRow[];
  faults: RowFault[];
  /** The names for which a person must give the number, whether or not one has. */
  asked: string[];
}

/** What is known of one name, before a person's number is taken into account. */
interface Outcome {
  subject: string;
  failed: boolean;
  quantity: Quantity;
  labNote?: string | undefined;
  /** Why a person's number cannot be the result. */
  objection(given: string): string | null;
}

export function filingRows({ results, tests, quantities, conventions, catalog }: RowSource): FilingRows {
  const categories = new Set(tests.map(({ category }) => category));
  const assays = new Map(
    [...categories].map((name) => [name, results && exactAssay(results, name, catalog)]),
  );
  const filing: FilingRows = { rows: [], faults: [], asked: [] };

  for (const test of tests) {
    const { name, category, compound, units } = test;
    const block = (kind: RowFault["kind"], message: string) =>
      filing.faults.push({ kind, message, category, name });
    const assay = assays.get(category);
    const own = compound === null ? undefined : assay?.rows.get(compound);
    const row = own && assay && judgedByGroup(own, category, assay, catalog);
    if (!assay || (compound === null ? assay.rows.size === 0 : !row)) {
      if (test.required) block("unfilled_name", `${name} has no result.`);
      continue;
    }
    // States ask for additives such as vitamin E acetate, which the catalog files under miscellaneous.
    const additive =
      category === "miscellaneous" && (row ? [row] : [...assay.rows.values()]).find(isUnjudged);
    if (additive) {
      block("unjudged_additive", `${additive.display_name} was found, with no limit to judge by.`);
      continue;
    }

    const filed = row && results && onBasis(test, row, assay, results);
    if (row && !filed) {
      block(
        "cannot_convert",
        `${name} needs the sample's moisture, which has no result. Enter it, or correct the mapping.`,
      );
      continue;
    }
    const outcome: Outcome =
      row && filed
        ? {
            subject: row.display_name,
            failed: row.status === FAILED,
            quantity: quantityOf(filed.row, filed.assay, units, conventions),
            labNote: row.regulatornotes,
            objection: (given) =>
              !units || units === PASS_FAIL ? null : objectionTo(given, filed.row, filed.assay, units),
          }
        : wholeAssay(results, category, assay);
    const { subject, failed, quantity } = outcome;
    if ("unconvertible" in quantity) {
      block("cannot_convert", `${subject} ${quantity.unconvertible}. Correct the results or the mapping.`);
      continue;
    }
    let value: Fraction;
    if ("ask" in quantity) {
      filing.asked.push(name);
      const given = quantities.get(name);
      const why = given === undefined ? quantity.ask : outcome.objection(given);
      if (given === undefined || why) {
        block("needs_quantity", `${subject} ${why}. Give the number to file as ${name}.`);
        continue;
      }
      value = decimal(given);
    } else value = quantity.value;

    const Notes = [quantity.note, outcome.labNote].filter(Boolean).join("; ").replace(/\s+/g, " ");
    const Quantity = Number(toPlaces(value, FILED_PLACES));
    filing.rows.push({ LabTestTypeName: name, Quantity, Passed: !failed, Notes });
  }
  return filing;
}

function wholeAssay(results: Results | null, category: AssayCategory, assay: ExactAssay): Outcome {
  const failing = [...assay.rows.values()].filter(({ status }) => status === FAILED);
  const failed = failing.length > 0 || results?.categories[category]?.status === FAILED;
  const note = listed(failing.map(({ display_name }) => display_name));
  const quantity = failed ? { ask: FAILURE_NEEDS_NUMBER, note } : { value: ZERO, note: "" };
  return { subject: CATEGORIES[category].title, failed, quantity, objection: () => null };
}

/** Whether the first compound is the second, or a total or group that counts it. */
export function counts(whole: string, part: string, catalog: Catalog): boolean {
  const [total, member] = [catalog.find(whole), catalog.find(part)];
  return whole === part || Boolean(total && member && isPartOf(total, member, { catalog }));
}

function isUnjudged(row: CompoundResult): boolean {
  return row.status === COMPLETED && isDetected(row) && !flagValue(row.no_limit);
}

/** A contaminant that was found and has no limit of its own fails with its group, and a sum with its part. */
function judgedByGroup(
  row: CompoundResult,
  category: AssayCategory,
  assay: ExactAssay,
  catalog: Catalog,
): CompoundResult {
  const sharesFailure = ({ name, status }: CompoundResult) =>
    status === FAILED && (counts(name, row.name, catalog) || counts(row.name, name, catalog));
  const fails =
    CONTAMINANTS.includes(category) && isUnjudged(row) && [...assay.rows.values()].some(sharesFailure);
  return fails ? { ...row, status: FAILED } : row;
}
