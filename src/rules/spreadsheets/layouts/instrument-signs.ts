import { readChannel } from "../cells/channel.ts";
import { mayBeFactor } from "../figures/factors.ts";
import type { Row } from "../files/sheet.ts";
import { type Column, INSTRUMENT_HEADINGS, keysOf, textIn } from "./columns.ts";

const { response, vial, dilution, multiplier } = INSTRUMENT_HEADINGS;
const MEASUREMENTS = keysOf(
  `${response}, height, peak height, rt, ret time, r time, retention time, cps, intensity`,
);
const RUN_FACTS = keysOf(
  `${vial}, data file, data file name, injection name, inj vol, injection volume, acquisition time, acq date time, rjct`,
);
const FACTORS = keysOf(`${dilution}, ${multiplier}`);

/** Whether a table in no vendor's layout came from an instrument, so that its figures may be the vial's. */
export function isFromInstrument(columns: readonly Column[], rows: readonly Row[]): boolean {
  return columns.some((column) => {
    const has = (pattern: RegExp) => rows.some((row) => pattern.test(textIn(row, column)));
    // An "Area" may also be a room of a facility.
    if (MEASUREMENTS.includes(column.key)) return has(/^\d[\d.,e+]*$/i) || !has(/[a-z]{3}/i);
    if (FACTORS.includes(column.key)) return rows.some((row) => mayBeFactor(textIn(row, column)));
    return RUN_FACTS.includes(column.key) || readChannel(column.label) !== undefined;
  });
}

const NO_COMPOUND =
  /^(?:|no|x|sn|sd|cv|r2|mz|diff|recovery|accuracy|index|level|vial|position|line)$|^(?:peak|rel|net|is|istd|del|delta|exp)?(?:area|height|resp|rt$|rrt$|ret(?:ention)?time|rtime|cps|intens|ratio|width|dev$|rsd|mass$)/;

/** Whether a heading is one of an instrument's other measurements, which is neither a compound nor a result. */
export function isMeasurement({ key }: Column): boolean {
  return NO_COMPOUND.test(key);
}
