import { CATEGORIES } from "../catalog/categories.ts";
import type { AssayCategory } from "../catalog/category-names.ts";
import { FACTOR_NAMES } from "../catalog/units.ts";
import { decimal } from "../results/fraction.ts";
import { digitsFor } from "../results/reading/apply-format.ts";
import { findMeasure, isSameUnit } from "./cells/unit.ts";
import type { SampleContext } from "./compounds/identify-compounds.ts";
import { type Entry, identifyCompounds } from "./compounds/identify-compounds.ts";
import { type Dilutions, readDilutions } from "./figures/dilutions.ts";
import { chooseUnit, express, expressAll, expressVial } from "./figures/express.ts";
import { mayAwaitPreparation } from "./figures/product-measure.ts";
import { readResult } from "./figures/read-result.ts";
import { unreadLodOf } from "./figures/unread-lod.ts";
import { readInfoFields } from "./info-fields.ts";
import { placeOfResult } from "./layouts/reading.ts";
import type { CategoryPayload, Payload } from "./payload.ts";
import { attempt, type Place } from "./report.ts";
import type { SampleReadings } from "./select-samples.ts";
import { type StatedFailure, statedFailures } from "./stated-failures.ts";

/** For each compound that was prepared: its keys as if one milliliter held one gram of the sample. */
export type Vials = Record<string, Record<string, string>>;

const NOT_CONCENTRATIONS: readonly AssayCategory[] = [
  "moisture",
  "water_activity",
  "ph",
  "shelflife",
  "microbials",
  "foreign_matter",
];

export interface ReadSample {
  readonly payload: Payload;
  /** The row of each compound. */
  readonly places: Readonly<Record<string, Place>>;
  readonly vials: Vials;
  /** By compound, in ppm of the product. */
  readonly unreadLods: Record<string, string | undefined>;
  /** The compounds of a plain table whose figures could as well be the vial's. */
  readonly unclear: readonly string[];
  readonly dilutions: Dilutions;
  readonly failures: readonly StatedFailure[];
}

/** One sample's `test_results`, and what else its rows say that bears on a verdict. */
export function readSample({ label, readings }: SampleReadings, context: SampleContext): ReadSample {
  const [sample] = label.ids;
  const payload: Payload = { categories: {} };
  const places: Record<string, Place> = {};
  const vials: Vials = {};
  const unreadLods: ReadSample["unreadLods"] = {};
  const unclear: string[] = [];
  const { options, preparation } = context;
  const units = preparation?.units || options.units || "";
  const assays = identifyCompounds(readings, sample, context);
  for (const [category, entries] of assays) {
    // One unit for a whole sheet is not meant for its moisture or water activity.
    const withUnits =
      CATEGORIES[category].units.length === 1
        ? entries
        : entries.map((entry) => withUnitsSettled(entry, units));
    payload.categories[category] = readCategory(category, withUnits, sample, context, vials);
    for (const { compound, reading } of entries) places[compound.name] = reading.place;
    for (const entry of withUnits) {
      const { compound, reading } = entry;
      if (reading.unreadLod) unreadLods[compound.name] = unreadLodOf(entry, units, preparation);
      if (!reading.injection && mayAwaitPreparation(reading, options)) unclear.push(compound.name);
    }
  }
  const dilutions = readDilutions([...assays.values()].flat(), sample, context);
  return { payload, places, vials, unreadLods, unclear, dilutions, failures: statedFailures(assays) };
}

function withUnitsSettled(entry: Entry, otherwise: string): Entry {
  const { result, bounds, statedUnits, rivalUnits, doubt } = entry.reading;
  if (!statedUnits && !rivalUnits?.length) return entry;
  const stated = result.units || statedUnits || "";
  const units = stated || otherwise;
  const sharesUnits = Object.values(bounds ?? {}).some((bound) => !bound.units);
  const rival = rivalUnits?.find(
    (each) => units && (!result.units || (each.isOfBounds && sharesUnits)) && !isSameUnit(each.units, units),
  );
  const reading = {
    ...entry.reading,
    result: { ...result, units: stated },
    doubt: doubt ?? (rival && `The figures would be read in ${units}, but ${rival.cause}`),
  };
  return { ...entry, reading };
}

function readCategory(
  category: AssayCategory,
  entries: readonly Entry[],
  sample: string | undefined,
  { options, preparation, report }: SampleContext,
  vials: Vials,
): CategoryPayload {
  const { units: allowed, defaults } = CATEGORIES[category];
  // One unit for a whole file is not meant for its moisture or water activity.
  const units = allowed.length === 1 ? "" : preparation?.units || options.units || "";
  const isConcentration = !NOT_CONCENTRATIONS.includes(category);
  const results = entries.flatMap((entry) => {
    const result = readResult(entry.reading, {
      notation: entry.notation,
      units,
      preparation,
      isFromWorksheet: options.worksheet !== undefined,
      isFinal: options.finalConcentrations ?? entry.reading.isFinal,
      isConcentration,
      isByMass: !allowed.includes("mg/ml") && !entry.reading.info?.ml_weight,
      sample,
      report,
    });
    return result ? { reading: entry.reading, compound: entry.compound, result } : [];
  });

  const info = readInfoFields(category, entries, sample, report);
  const factors = Object.fromEntries(
    FACTOR_NAMES.flatMap((name) => (info[name] ? [[name, decimal(info[name])]] : [])),
  );
  const unit = entries.some(({ reading }) => preparation && reading.injection)
    ? defaults.units
    : chooseUnit(category, [
        ...results.map(({ result }) => result.value?.measure),
        ...entries.map(({ reading }) => findMeasure(reading.result.units || units)),
        ...results.flatMap(({ result }) => Object.values(result.amounts).map(({ measure }) => measure)),
      ]);

  const compounds = results.flatMap(
    ({ reading, compound, result: { value, finding, amounts, words, qualifiers } }) => {
      const write = () => ({
        name: compound.name,
        ...(value ? { value: express(value, category, unit, factors) } : { finding }),
        ...expressAll(amounts, category, unit, factors),
        ...words,
        ...(qualifiers && { qualifiers }),
      });
      const written = attempt(report, placeOfResult(reading), write, sample);
      if (written && preparation && reading.injection)
        vials[compound.name] = expressVial({ value, ...amounts }, category, unit, factors);
      return written ?? [];
    },
  );
  return {
    info_fields: { input_units: unit, report_units: unit, ...digitsFor(category, unit), ...info },
    compounds,
  };
}
