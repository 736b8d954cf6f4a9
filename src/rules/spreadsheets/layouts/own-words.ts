import type { Figure } from "../cells/amount.ts";
import { isLimit } from "../cells/bound.ts";
import { type DateOrder, dateReader } from "../cells/date.ts";
import { isAmount } from "../figures/factors.ts";
import { type Sheet, textOf } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { addNote, type Report } from "../report.ts";
import type { SheetReading } from "./reading.ts";

// What holds for the readings of every layout, once a whole sheet is known.

/** A skipped weight or volume says nothing of the figures. */
export function withoutSkippedAmounts(readings: SheetReading[], options: ReadOptions): SheetReading[] {
  if (!options.skip?.length) return readings;
  const stays = (figure: Figure) => !isAmount(figure) || !isSkipped(options, figure.column);
  return readings.map(({ injection, ...reading }) => ({
    ...reading,
    injection: injection && { ...injection, factors: injection.factors.filter(stays) },
  }));
}

const LIMIT_WITHOUT_UNIT = 'With a preparation, a limit needs a unit of its own, as in "Limit (ppm)".';
const BOUND_OF_VIAL = "With a preparation, an LOD, LOQ or the like may be the vial's, so none was read.";

/** With a preparation a result's unit is the vial's, so no bound can share it. */
export function withoutBoundsOfVial(readings: SheetReading[], sheet: Sheet, report: Report): SheetReading[] {
  let isAnyLeftOut = false;
  const kept = readings.map((reading) => {
    if (!reading.injection || !reading.bounds) return reading;
    const all = Object.entries(reading.bounds);
    const limits = all.filter(([name]) => isLimit(name));
    isAnyLeftOut ||= limits.length < all.length;
    const lacksUnit = limits.some(([, { cell, units }]) => !units && /\d[.,]?$/.test(textOf(cell)));
    const doubt = reading.doubt ?? (lacksUnit ? LIMIT_WITHOUT_UNIT : undefined);
    const unreadLod = [reading.bounds.lod, reading.bounds.loq].find((bound) => bound && textOf(bound.cell));
    return { ...reading, bounds: Object.fromEntries(limits), unreadLod, doubt };
  });
  if (isAnyLeftOut) addNote(report, "left_out", sheet.place, BOUND_OF_VIAL);
  return kept;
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
