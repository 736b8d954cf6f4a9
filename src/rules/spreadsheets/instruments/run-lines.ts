import type { Figure } from "../cells/amount.ts";
import { keyOf } from "../cells/heading.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import type { Titles } from "../layouts/titles.ts";
import { injectionLabel } from "./injection.ts";

/** What the lines above a table can state, by their labels as `keyOf` gives them. */
const LABELS = {
  name: /^(?:samplename|injectionname|sample)$/,
  id: /^sampleid$/,
  dataFile: /^datafile(?:name)?$/,
  type: /^(?:sample|injection|solution)type$/,
  dilution: /^dilution(?:factor)?$/,
  multiplier: /^multiplier$/,
  amount: /^sample(?:amount|weight)$/,
  units: /^units$/,
  compound: /^(?:name|compound\d+)$/,
};

type Fact = keyof typeof LABELS;
export type Facts = Readonly<Partial<Record<Fact, string>>>;

const FACTS = Object.keys(LABELS) as Fact[];

/** What a row such as `Sample Name: A-1`, `Dilution,10` or `Compound 2: CBD` states. */
export function factsIn(row: Row): Facts {
  const facts: Partial<Record<Fact, string>> = {};
  for (const [label, value] of statementsIn(row)) {
    const fact = FACTS.find((each) => LABELS[each].test(keyOf(label)));
    if (fact) facts[fact] = value;
  }
  return facts;
}

function statementsIn(row: Row): [label: string, value: string][] {
  if (row.cells.length > 8 && row.cells.slice(0, 8).every(Boolean)) return [];
  const texts = filledTexts(row);
  const [first = "", second = ""] = texts;
  // TargetLynx puts a sample's name and its id in one cell.
  const [, name, id] = /^sample name: ?(.*?) ?sample id: ?(.*)$/i.exec(first) ?? [];
  if (name !== undefined) {
    return [
      ["Sample Name", name],
      ["Sample ID", id ?? ""],
    ];
  }
  const end = texts.slice(0, 3).findIndex((text) => text.endsWith(":"));
  if (end === -1) {
    const [, label, value = ""] = /^([^:]+):(.*)$/.exec(first) ?? [];
    if (label) return [[label, value.trim()]];
    return texts.length <= 2 ? [[first, second]] : [];
  }
  // A report that was pasted into a sheet has each word of a label in a cell of its own.
  const cells = [texts.slice(0, end + 1).join(" "), ...texts.slice(end + 1)];
  return cells.flatMap((text, at): [string, string][] => {
    const next = cells[at + 1] ?? "";
    return text.endsWith(":") ? [[text, next.endsWith(":") ? "" : next]] : [];
  });
}

export function namesSample({ name, id, dataFile }: Facts): boolean {
  return (name ?? id ?? dataFile) !== undefined;
}

export function titlesOf(facts: Facts): Titles {
  const { name = "", id = "", dataFile = "", type = "", compound } = facts;
  const label = injectionLabel([name, id], dataFile, type);
  const factors = (["dilution", "multiplier", "amount"] as const).flatMap((column): Figure | [] => {
    const cell = facts[column] ?? "";
    // ChemStation shows an amount of 0, or one with a remark, where it applies none.
    return /^[\d.,]*[1-9][\d.,e+-]*$/i.test(cell) ? { cell, column, units: "" } : [];
  });
  return { take: () => false, sample: () => label, compound, factors: () => factors };
}
