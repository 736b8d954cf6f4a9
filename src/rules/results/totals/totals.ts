import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog, Compound } from "../../catalog/compound.ts";
import { CONTAMINANTS } from "../assays.ts";
import type { Fraction } from "../fraction.ts";
import {
  add,
  compare,
  decimal,
  divide,
  HUNDRED,
  multiply,
  ONE,
  parseDecimal,
  subtract,
  ZERO,
} from "../fraction.ts";
import { type Amount, isQuantified, scaled, unknownAmount } from "../judging/amount.ts";
import type { Scalar } from "../read-values.ts";
import { flagValue } from "../read-values.ts";
import { isDerived } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import type { FormulaContext } from "./formulas.ts";
import { type Formula, factorOf, formulaOf, membersInUse, TOTALS } from "./formulas.ts";
import { type Part, rankOf, roundingOf, sumOf, type Term } from "./sum.ts";

/** A total or group as worked out from the submitted results, whether or not it will be shown. */
export interface Total {
  compound: Compound;
  formula: Formula;
  amount: Amount;
  parts: readonly Term[];
  untested: readonly Compound[];
  /** Of a dry total: the one that was dried. */
  wet?: Total;
  /** Of a lab's own sum: the totals among its parts, which `parts` lists by what they are made of. */
  subtotals?: readonly { total: Total; weight: Fraction }[] | undefined;
  /** Whether to show it even though neither the submission nor a limit set asks for it. */
  volunteered: boolean;
}

type Parts = Pick<Total, "parts" | "untested">;
type SumOfParts = Extract<Formula, { kind: "parts" }>;

const WITHIN_TOTAL_THCS = ["total_thc", "total_thcv"];

/** Gives a function that works out any total or group of the category, once, when it is first asked for. */
export function totalsOf(
  category: AssayCategory,
  info: Info,
  results: ReadonlyMap<string, Part>,
  context: FormulaContext,
): (name: string) => Total | undefined {
  const { catalog } = context;
  // Cycle numbers fall as the amount rises, so adding them up would mean nothing.
  const measured = info.input_units === "cq" ? new Map<string, Part>() : results;

  /** The formula for these results: a group's members in use, and of the optional parts those that were tested. */
  function formulaFor(compound: Compound): Formula | undefined {
    const formula = formulaOf(compound, context, membersInUse(compound, measured));
    if (formula?.kind !== "parts" || !formula.ifTested) return formula;
    const { ifTested, ...always } = formula;
    const tested = partsFor({ ...always, parts: ifTested }).parts.map(({ compound }) => compound.name);
    return { ...always, parts: [...always.parts, ...tested] };
  }

  /** The terms of a sum: each part's own result, or else the results that it is made of. */
  function partsFor(formula: SumOfParts): Parts {
    const parts = new Map<Compound, Term>();
    const untested: Compound[] = [];
    for (const name of formula.parts) {
      const compound = catalog.find(name);
      if (!compound) continue;
      const own = measured.get(compound.name);
      const madeOf = isDerived(compound) ? formulaFor(compound) : undefined;
      const inner = madeOf?.kind === "parts" ? partsFor(madeOf) : undefined;
      const written = factorOf(formula, compound);
      const factor = written === "1" ? ONE : decimal(written);
      // A group's own result counts once for all its members, unless one of them shows more than it does.
      if (inner?.parts.some(({ amount }) => !own || rankOf(amount) > rankOf(own.amount))) {
        for (const term of inner.parts) parts.set(term.compound, termOf(term, multiply(term.weight, factor)));
        untested.push(...inner.untested);
      } else if (own) parts.set(compound, termOf(own, factor));
      else untested.push(compound);
    }
    return { parts: [...parts.values()], untested };
  }

  let outermost: string[] | undefined;
  function everything({ decarboxylate }: { decarboxylate: boolean }): Parts {
    if (!outermost) {
      const substances = [...measured.values()].filter(({ compound }) => !compound.total);
      const names = new Set(substances.map(({ compound }) => compound.name));
      for (const { compound } of substances) dropMembers(compound, names);
      outermost = [...names];
    }
    const { parts } = partsFor({ kind: "parts", parts: outermost, decarboxylate, onRequest: false });
    return { parts, untested: [] };
  }

  function dropMembers(compound: Compound | undefined, names: Set<string>): void {
    for (const name of (compound && membersInUse(compound, measured)) ?? []) {
      names.delete(name);
      dropMembers(catalog.find(name), names);
    }
  }

  /** Where the lab's own figure for a total within it is more than its parts show, a sum could be that much higher. */
  function allowFor(sum: Amount, name: string): Amount {
    const declared = measured.get(name);
    const formula = declared && formulaFor(declared.compound);
    if (!declared || formula?.kind !== "parts" || !isQuantified(declared.amount) || !sum.most) return sum;
    const excess = subtract(declared.amount.value, sumOf(partsFor(formula).parts, [], false).most ?? ZERO);
    if (compare(excess, roundingOf(declared.amount.value)) <= 0) return sum;
    const doubt = `the submitted ${declared.compound.displayName} is more than its parts account for`;
    return { ...sum, most: add(sum.most, excess), doubt };
  }

  function workOut(compound: Compound): Total | undefined {
    const formula = formulaFor(compound);
    if (!formula) return undefined;
    if (formula.kind === "dry") {
      const wet = totalOf(formula.wet);
      return wet && dryTotal({ compound, formula, wet }, measured.get(formula.wet), info);
    }
    const { parts, untested } = formula.kind === "parts" ? partsFor(formula) : everything(formula);
    const sum = sumOf(parts, untested, CONTAMINANTS.includes(category));
    const hasEveryThc = [compound, ...(compound.parts ?? [])].some(({ name }) => name === "total_thcs");
    const amount = hasEveryThc ? WITHIN_TOTAL_THCS.reduce(allowFor, sum) : sum;
    // A group is volunteered only if it is fully tested and has more than one part.
    const enough = !compound.members || (untested.length === 0 && parts.length > 1);
    const volunteered = enough && !formula.onRequest && isWorthShowing(amount);
    const subtotals = compound.parts?.flatMap(({ name, factor }) => {
      const total = totalOf(name);
      return total?.compound.total ? { total, weight: decimal(factor) } : [];
    });
    return { compound, formula, amount, parts, untested, subtotals, volunteered };
  }

  const totals = new Map<string, Total | undefined>();
  function totalOf(name: string): Total | undefined {
    const compound = derivedIn(category, catalog).get(name);
    if (compound && !totals.has(name)) totals.set(name, workOut(compound));
    return totals.get(name);
  }
  return totalOf;
}

function termOf({ compound, amount, lod, uncertainty }: Part, weight: Fraction): Term {
  return { compound, amount, lod, uncertainty, weight };
}

/** By a category's list of compounds, which a catalog never changes. */
const derivedLists = new WeakMap<readonly Compound[], ReadonlyMap<string, Compound>>();

/** Every total and group of a category, by name: groups first, as the catalog lists them, then the totals. */
export function derivedIn(category: AssayCategory, catalog: Catalog): ReadonlyMap<string, Compound> {
  const compounds = catalog.inCategory(category);
  const known = derivedLists.get(compounds);
  if (known) return known;
  const inOrder = [
    ...compounds.filter((compound) => compound.members),
    ...[...TOTALS.keys()].flatMap((name) =>
      compounds.filter((total) => total.name === name && total.category === category),
    ),
    ...compounds.filter((compound) => compound.parts),
  ];
  const derived = new Map(inOrder.map((compound) => [compound.name, compound]));
  derivedLists.set(compounds, derived);
  return derived;
}

/** Results are wet unless `reported_as_wet` says otherwise. */
export function isDry(info: Info): boolean {
  return flagValue(info.reported_as_wet) === false;
}

/** `declared` is the lab's own figure for the wet total. */
export function dryTotal(
  { compound, formula, wet }: Pick<Total, "compound" | "formula"> & { wet: Total },
  declared: Part | undefined,
  info: Info,
): Total {
  const wetAmount = declared?.amount ?? wet.amount;
  const ratio = isDry(info) ? ONE : dryingRatio(info.moisture_percent);
  // Drying only concentrates, so even without the moisture the wet total is a lower bound.
  const amount = ratio
    ? scaled(wetAmount, ratio)
    : unknownAmount("the sample's moisture was not given", wetAmount.least);
  const parts = declared ? [termOf(declared, ONE)] : wet.parts;
  const volunteered = !formula.onRequest && !isDry(info) && isWorthShowing(amount);
  return { compound, formula, amount, parts, untested: [], wet, volunteered };
}

/** What a figure as received is multiplied by to have it in dry weight. */
export function dryingRatio(moisturePercent: Scalar | null | undefined): Fraction | undefined {
  const moisture = parseDecimal(String(moisturePercent ?? ""));
  return moisture ? divide(HUNDRED, subtract(HUNDRED, moisture)) : undefined;
}

function isWorthShowing({ state }: Amount): boolean {
  return ["quantified", "not_detected", "below_loq", "detected"].includes(state);
}
