import type { Figure } from "../cells/amount.ts";
import { type DateOrder, dateReader } from "../cells/date.ts";
import { isAmount } from "../figures/factors.ts";
import { type Sheet, textOf } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import type { SheetReading } from "./reading.ts";
import { statedUnits } from "./titles.ts";

// What holds for the readings of every layout, once a whole sheet is known.

/** A line such as `Units: ppm` holds for the rows below it or, as a footnote, for those that have none above. */
export function withStatedUnits(readings: SheetReading[], { rows }: Sheet): SheetReading[] {
  if (readings.every(({ result }) => result.units)) return readings;
  const ofResults = new Set(readings.map(({ place }) => place.row));
  const above = new Map<number | undefined, string>();
  let [stated, footnote] = ["", ""];
  for (const row of rows) {
    const units = ofResults.has(row.number) ? "" : statedUnits(row);
    stated = units || stated;
    footnote = ofResults.has(row.number) ? "" : units || footnote;
    if (stated) above.set(row.number, stated);
  }
  if (!stated) return readings;
  return readings.map((reading) => ({
    ...reading,
    statedUnits: above.get(reading.place.row) || footnote || reading.statedUnits,
  }));
}

/** A skipped weight or volume says nothing of the figures. */
export function withoutSkippedAmounts(readings: SheetReading[], options: ReadOptions): SheetReading[] {
  if (!options.skip?.length) return readings;
  const stays = (figure: Figure) => !isAmount(figure) || !isSkipped(options, figure.column);
  return readings.map(({ injection, ...reading }) => ({
    ...reading,
    injection: injection && { ...injection, factors: injection.factors.filter(stays) },
  }));
}

/** Rewrites the results that are in the lab's own words, such as `NQ` for `<LOQ`. */
export function withWordsRead(readings: SheetReading[], words: Record<string, string>): SheetReading[] {
  const meanings = new Map(Object.entries(words).map(([word, meaning]) => [word.toLowerCase(), meaning]));
  if (meanings.size === 0) return readings;
  return readings.map((reading) => {
    const cell = meanings.get(textOf(reading.result.cell).toLowerCase());
    return cell ? { ...reading, result: { ...reading.result, cell } } : reading;
  });
}

export function withDatesSettled(all: SheetReading[], chosen: DateOrder | undefined): SheetReading[] {
  return (["date_tested", "date_prepared"] as const).reduce((readings, name) => {
    const texts = new Set(readings.flatMap(({ info }) => (info?.[name] ? textOf(info[name].cell) : [])));
    if (texts.size === 0) return readings;
    const settle = dateReader([...texts], chosen);
    const dates = new Map([...texts].map((text) => [text, settle(text)]));
    return readings.map((reading) => {
      const figure = reading.info?.[name];
      const cell = figure && dates.get(textOf(figure.cell));
      return cell ? { ...reading, info: { ...reading.info, [name]: { ...figure, cell } } } : reading;
    });
  }, all);
}
