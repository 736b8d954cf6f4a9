import { keyOf } from "../cells/heading.ts";
import { textOf } from "../files/sheet.ts";
import type { SheetReading } from "../layouts/reading.ts";
import { quote } from "../report.ts";

const NO_CQ = /^(?:|no ?c[qt]|nan|n\/a|undetermined|-+|0+(?:[.,]0+)?)$/i;
const INTERNAL_CONTROL = /^(?:i[ap]?c|sccg|internal (?:\w+ )?control)(?![a-z])/i;

/** A plate's setup leaves little room for a target's name. */
const SHORT_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^a(?:sp)?fum/, "aspergillus_fumigatus"],
  [/^a(?:sp)?fla/, "aspergillus_flavus"],
  [/^a(?:sp)?nig/, "aspergillus_niger"],
  [/^a(?:sp)?ter/, "aspergillus_terreus"],
  [/^salm?$/, "salmonella"],
  [/^t?ym$/, "yeast_and_mold"],
];

const isAmplified = ({ result }: SheetReading): boolean => !NO_CQ.test(textOf(result.cell));
const isInternalControl = ({ name }: SheetReading): boolean => INTERNAL_CONTROL.test(name);
/** The passive reference dye that normalizes the other signals, if no target uses it. */
const isReferenceDye = (reading: SheetReading): boolean =>
  /^rox$/i.test(reading.name) && !isAmplified(reading);

/** Turns a plate's Cq values into results. No Cq is a negative only where the well is shown to have worked. */
export function readWells(rows: readonly SheetReading[]): SheetReading[] {
  const readings = rows.filter(({ name, sample }) => name || sample.key);
  const wellOf = ({ well, sample }: SheetReading) => `${well} ${sample.key}`;
  const controls = readings.filter(isInternalControl);
  const failed = new Set(controls.filter((control) => !isAmplified(control)).map(wellOf));
  const amplified = new Set(readings.filter(isAmplified).map(wellOf));
  const worked = (reading: SheetReading) =>
    !failed.has(wellOf(reading)) && (controls.length === 0 || amplified.has(wellOf(reading)));

  return readings.map((reading): SheetReading => {
    if (isInternalControl(reading) || isReferenceDye(reading)) return { ...reading, role: "no analyte" };
    const otherName = SHORT_NAMES.find(([short]) => short.test(keyOf(reading.name)))?.[1];
    const target = { ...reading, otherName, category: "microbials" };
    if (isAmplified(reading)) return target;
    const doubt = worked(reading)
      ? reading.doubt
      : `No internal control amplified in the well ${quote(reading.well ?? "")}, so it is no negative. Run it again, or leave it out with the "skip" option.`;
    return { ...target, result: { ...reading.result, cell: "ND" }, doubt };
  });
}
