import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Compound } from "../../catalog/compound.ts";
import { addTo } from "../add-to.ts";
import type { Figure } from "../cells/amount.ts";
import { findCategory } from "../cells/category.ts";
import { readChannel } from "../cells/channel.ts";
import type { Notation } from "../cells/number.ts";
import { isUntested } from "../cells/result.ts";
import { findMeasure } from "../cells/unit.ts";
import { mayBeFactor } from "../figures/factors.ts";
import type { Preparation } from "../figures/preparation.ts";
import { textOf } from "../files/sheet.ts";
import { placeOfResult, type SheetReading } from "../layouts/reading.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { addNote, attempt, quote, type Report, Unreadable } from "../report.ts";
import type { Choice } from "../report-schema.ts";
import { listNames, type SampleReadings } from "../select-samples.ts";
import { chooseChannels } from "./choose-channels.ts";
import type { Names } from "./names.ts";

export interface SampleContext {
  readonly options: ReadOptions;
  readonly names: Names;
  readonly preparation: Preparation | undefined;
  readonly report: Report;
  /** Gathers the elements whose mass or mode the analyst has yet to choose. */
  readonly choices: Map<string, Choice>;
}

/** A reading whose compound is known. */
export interface Entry {
  readonly reading: SheetReading;
  readonly notation: Notation;
  readonly compound: Compound;
}

/** Sorts a sample's readings into categories, each compound once. */
export function identifyCompounds(
  readings: SampleReadings["readings"],
  sample: string | undefined,
  { options, names, report, choices }: SampleContext,
): Map<AssayCategory, Entry[]> {
  const { chosen, undecided } = chooseChannels(readings, options);
  for (const channels of undecided) {
    const [first] = channels as [SheetReading];
    const compound = attempt(
      report,
      first.place,
      () => names.compound(first.name, undefined, undefined),
      sample,
    );
    if (!compound) continue;
    const printed = channels.map(({ name }) => name);
    choices.set(compound.name, { compound: compound.name, channels: printed });
    const cause = `${compound.displayName} was measured in more than one way: ${listNames(printed)}. Choose one with the "prefer" option.`;
    addNote(report, "problems", first.place, cause, sample);
  }

  const fits = new Map<AssayCategory, boolean>();
  /** A run may also measure compounds of another category, but one with none of its own is the wrong file. */
  function assumedFor({ name, usualCategory }: SheetReading): AssayCategory | undefined {
    const assumed = options.category ?? usualCategory;
    if (!assumed || names.knows(name, assumed) || !names.knows(name)) return assumed;
    fits.set(assumed, fits.get(assumed) ?? chosen.some(({ reading }) => names.knows(reading.name, assumed)));
    return fits.get(assumed) ? undefined : assumed;
  }

  // A Fail on every row is the sample's verdict, which says nothing of a row with no result.
  const hasSoundRow = chosen.some(({ reading }) => !reading.failedIn);
  const named = chosen.flatMap(({ reading, notation }) => {
    const place = placeOfResult(reading);
    const stated = reading.category ? findCategory(reading.category) : undefined;
    const omission = whyLeftOut(reading, stated, options);
    if (
      omission &&
      reading.failedIn &&
      hasSoundRow &&
      lacksResult(reading) &&
      !isSkipped(options, reading.name)
    ) {
      const cause = `The column ${quote(reading.failedIn)} says that ${quote(reading.name)} fails, and it has no result. Give it one.`;
      addNote(report, "problems", place, cause, sample);
      return [];
    }
    if (omission) {
      addNote(report, "left_out", place, `${quote(reading.name)} ${omission}.`, sample);
      return [];
    }
    if (!reading.name && reading.well !== undefined) {
      addNote(
        report,
        "problems",
        place,
        "The well has no target, so its Cq could be any organism's. Name the targets in the plate's setup, and export it again.",
        sample,
      );
      return [];
    }
    const category = stated ?? attempt(report, reading.place, () => assumedFor(reading), sample);
    const compound = attempt(
      report,
      reading.place,
      () => names.compound(reading.name, reading.otherName, category),
      sample,
    );
    if (!compound) return [];
    return {
      reading,
      notation,
      compound,
      category: category ?? (compound.otherCategories.length ? undefined : compound.category),
    };
  });

  const neighbors = new Set(named.flatMap(({ category }) => category ?? []));
  const byCategory = new Map<AssayCategory, Entry[]>();
  for (const entry of named) {
    const category =
      entry.category ??
      attempt(report, entry.reading.place, () => categoryAmong(entry.compound, neighbors), sample);
    if (category) addTo(byCategory, category, entry);
  }
  return new Map(
    Array.from(byCategory, ([category, entries]) => [category, withoutRepeats(entries, sample, report)]),
  );
}

function lacksResult({ result, injection }: SheetReading): boolean {
  const text = textOf(result.cell);
  return text ? isUntested(text) : (injection?.response ?? null) === null;
}

function whyLeftOut(
  reading: SheetReading,
  stated: AssayCategory | undefined,
  options: ReadOptions,
): string | null {
  const text = textOf(reading.result.cell);
  const names = options.skip ? [reading.name, readChannel(reading.name)?.symbol ?? reading.name] : [];
  if (names.some((name) => isSkipped(options, name))) return "was skipped, as asked";
  if (lacksResult(reading)) return `${text ? `is ${text}` : "has no result"}, so it was left out`;
  return stated && options.category && stated !== options.category
    ? `is of ${stated}, not ${options.category}`
    : null;
}

/** A row may give one result in two units. Any other repeat is for the analyst to settle: nothing is averaged. */
function withoutRepeats(entries: readonly Entry[], sample: string | undefined, report: Report): Entry[] {
  const firsts = new Map<string, Entry>();
  const unitOf = (reading: SheetReading) => findMeasure(reading.result.units)?.unit;
  for (const entry of entries) {
    const { reading, compound } = entry;
    const first = firsts.get(compound.name)?.reading;
    if (!first) {
      firsts.set(compound.name, entry);
      continue;
    }
    if (isSameFigure(first, reading)) continue;
    const { file, sheet, row } = first.place;
    const elsewhere = file === reading.place.file ? sheet !== reading.place.sheet && sheet : file;
    const isSameRow = !elsewhere && row === reading.place.row;
    const where = isSameRow
      ? `column ${quote(first.result.column)}`
      : `row ${row}${elsewhere ? ` of ${quote(elsewhere)}` : ""}`;
    if (isSameRow && unitOf(first) && unitOf(reading) && unitOf(first) !== unitOf(reading)) {
      addNote(report, "left_out", placeOfResult(reading), `The same result was read from ${where}.`, sample);
      continue;
    }
    const whose = sample ? quote(sample) : "The sample";
    const isInRun = (reading.injection || reading.well !== undefined) && !isSameRow;
    const other =
      reading.sample.otherNames[0] ?? (file === reading.place.file ? undefined : reading.place.file);
    const cause = isInRun
      ? `${whose} has two ${reading.injection ? "injections" : "wells"} for ${compound.displayName}, here and in ${where}. Remove one${other ? `, or leave out ${quote(other)} with the "skip" option` : ""}.`
      : `${whose} has ${compound.displayName} twice, here and in ${where}. Keep the one to report.`;
    addNote(report, "problems", placeOfResult(reading), cause, sample, isInRun ? `${whose} twice` : cause);
  }
  return [...firsts.values()];
}

const factorsOf = (factors: readonly Figure[] = []): string =>
  factors
    .map(({ cell }) => textOf(cell))
    .filter(mayBeFactor)
    .join();

/** An instrument's report may print one result in several places. */
function isSameFigure(a: SheetReading, b: SheetReading): boolean {
  const isOfRun = ({ injection, well, doubt }: SheetReading) => (injection || well !== undefined) && !doubt;
  const figureOf = ({ result, qualifier = "", injection }: SheetReading) =>
    `${textOf(result.cell) || `none of ${injection?.response}`} ${result.units} ${qualifier} ${factorsOf(injection?.factors)}`;
  return Boolean(isOfRun(a) && isOfRun(b)) && figureOf(a) === figureOf(b);
}

/** A compound of two categories, such as zinc, goes with the compounds around it. */
export function categoryAmong(compound: Compound, neighbors: ReadonlySet<AssayCategory>): AssayCategory {
  if (compound.otherCategories.length === 0) return compound.category;
  const possible = [compound.category, ...compound.otherCategories];
  const [only, ...more] = possible.filter((category) => neighbors.has(category));
  if (only && more.length === 0) return only;
  throw new Unreadable(
    `${quote(compound.displayName)} is tested under ${possible.join(" and ")}. Add a Category column, or use the "category" option.`,
  );
}
