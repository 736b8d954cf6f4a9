import { CATEGORIES } from "../catalog/categories.ts";
import type { AssayCategory } from "../catalog/category-names.ts";
import type { FactorName } from "../catalog/units.ts";
import { compare, decimal } from "../results/fraction.ts";
import type { Figure } from "./cells/amount.ts";
import { readDate, UNCLEAR_DATE } from "./cells/date.ts";
import { type Notation, readNumberIn } from "./cells/number.ts";
import { textOf } from "./files/sheet.ts";
import type { InfoName } from "./layouts/columns.ts";
import { placeOfFigure, type SheetReading } from "./layouts/reading.ts";
import { addNote, attempt, quote, type Report, Unreadable } from "./report.ts";

export type InfoFields = Partial<Record<InfoName, string>>;

const FACTOR_UNITS: Readonly<Record<FactorName, RegExp>> = {
  unit_weight: /^g?$/i,
  ml_weight: /^(?:g|g\/ml)?$/i,
  units_per_serving: /^$/,
  servings_per_container: /^$/,
};

/** Gathers what a category's rows say of the assay: the latest date, every method, and factors that must agree. */
export function readInfoFields(
  category: AssayCategory,
  rows: readonly { reading: SheetReading; notation: Notation }[],
  sample: string | undefined,
  report: Report,
): InfoFields {
  const fields: InfoFields = {};
  const seen = new Set<string>();
  for (const { reading, notation } of rows) {
    for (const [name, figure] of Object.entries(reading.info ?? {}) as [InfoName, Figure][]) {
      const text = textOf(figure.cell);
      if (!CATEGORIES[category].fields.has(name) || seen.has(`${name} ${text}`)) continue;
      seen.add(`${name} ${text}`);
      const place = placeOfFigure(reading, figure);
      const earlier = fields[name];
      if (name === "method" || name === "analytical_batch_id") {
        fields[name] = earlier ? `${earlier}; ${text}` : text;
      } else if (name === "date_tested" || name === "date_prepared") {
        const date = readDate(text);
        if (!date)
          addNote(report, "left_out", place, `The date ${quote(text)} is unclear. ${UNCLEAR_DATE}`, sample);
        else if (!earlier || date > earlier) fields[name] = date;
      } else {
        const read = () =>
          name === "reported_as_wet" ? readBasis(text, earlier) : readFactor(name, figure, notation, earlier);
        const value = attempt(report, place, read, sample);
        if (value) fields[name] = value;
      }
    }
  }
  return fields;
}

function readFactor(
  name: FactorName,
  figure: Figure,
  notation: Notation,
  earlier: string | undefined,
): string {
  const text = textOf(figure.cell);
  const number = readNumberIn(figure.cell, notation);
  if (!number) throw new Unreadable(`${quote(text)} is not a number. Correct it, or leave the cell empty.`);
  if (!FACTOR_UNITS[name].test(figure.units))
    throw new Unreadable(`Give ${name} in grams, not ${figure.units}.`);
  if (earlier && compare(decimal(earlier), number.value) !== 0) {
    throw new Unreadable(
      `The sample's ${name} is ${number.text} here and ${earlier} above. Make them agree.`,
    );
  }
  return earlier ?? number.text;
}

function readBasis(text: string, earlier: string | undefined): string {
  const isWet = /^(?:wet|as[ _-](?:received|is))/i.test(text);
  if (!isWet && !/^dry/i.test(text)) throw new Unreadable(`${quote(text)} is no basis. Write dry or wet.`);
  if (earlier && earlier !== String(isWet))
    throw new Unreadable("One assay has both dry and wet figures. Keep one basis.");
  return String(isWet);
}
