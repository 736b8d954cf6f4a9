import type { AssayCategory } from "../catalog/category-names.ts";
import type { Unit } from "../catalog/units.ts";
import { mlPerGram } from "../qc/dilution.ts";
import type { CountableRange, NominalPreparation, WorksheetKind } from "../qc/method.ts";
import type { Keys } from "../results/figures/figure-set.ts";
import { compare, decimal, divide, type Fraction, HUNDRED, multiply, subtract } from "../results/fraction.ts";
import type { Info } from "../results/reading/read-info.ts";
import { toQuotient } from "../results/rounding.ts";
import { Unreadable } from "../spreadsheets/report.ts";
import { readWeight } from "./balance.ts";
import { readColonies, readFold, readMass, readResult, readVolume, resultKeys } from "./cells.ts";
import { countPlates, type Plate } from "./plate-count.ts";

/** What a batch's method says of its worksheet. */
export interface Sheet {
  kind: WorksheetKind;
  /** Of the results that it gives. Null for a preparation, which gives none. */
  units: Unit | null;
  nominal: NominalPreparation | null;
  countable_range: CountableRange;
}

/** A row's filled cells, by their columns' names. */
export type Values = Readonly<Record<string, string>>;

export interface Column {
  name: string;
  title: string;
  units?: string | undefined;
  /** Its place among the row's plates, from zero. */
  plate?: number;
  read(text: string): string;
}

interface Kind {
  title: string;
  /** The only test that it suits. */
  category?: AssayCategory;
  /** That of its results, whatever the method's. */
  units?: Unit;
  /** How its results are reported, unless the lab has said. */
  info?: Info;
  /** Of its figure, as the worksheet shows it. Without them, that is shown as it was typed. */
  figures?: number;
  columns(sheet: Pick<Sheet, "units">): readonly Column[];
  /** Throws `Unreadable` where the cells so far contradict each other. */
  check?(values: Values): void;
  /** The sample's own mass, once that is known. */
  mass?(values: Values): Fraction | undefined;
  /** The figure of a complete row. */
  work(values: Values, sheet: Sheet): Keys;
}

export const MAX_PLATES = 8;
export const PLATE_CELLS = ["colonies", "volume_ml", "dilution"] as const;

export const plateCell = (plate: number, cell: string): string => `plates.${plate}.${cell}`;

const PLATES = Array.from({ length: MAX_PLATES }, (_, plate) => plate);
const VOLUME = { name: "volume_ml", title: "Volume", units: "mL", read: readVolume };
const DILUTION = { name: "dilution", title: "Dilution", read: readFold };
const PLATE_COLUMNS = PLATES.flatMap((plate) =>
  [{ name: "colonies", title: "Colonies", read: readColonies }, VOLUME, DILUTION].map((column) => ({
    ...column,
    name: plateCell(plate, column.name),
    title: `${column.title} ${plate + 1}`,
    plate,
  })),
);

export const WORKSHEETS: Readonly<Record<WorksheetKind, Kind>> = {
  preparation: {
    title: "Preparation for an instrument",
    figures: 4,
    columns: () => [{ name: "mass_g", title: "Mass", units: "g", read: readMass }, VOLUME, DILUTION],
    mass: ({ mass_g }) => (mass_g ? decimal(mass_g) : undefined),
    work: (values) => ({ value: toQuotient(mlPerGram(asPreparation(values))) }),
  },
  moisture: {
    title: "Loss on drying",
    category: "moisture",
    units: "%",
    figures: 4,
    columns: () => [
      { name: "pan_g", title: "Pan", units: "g", read: readWeight },
      { name: "wet_g", title: "Wet with pan", units: "g", read: readMass },
      { name: "dry_g", title: "Dry with pan", units: "g", read: readMass },
    ],
    check({ pan_g, wet_g, dry_g }) {
      if (isSmaller(wet_g, dry_g))
        throw new Unreadable("The dry weight is above the wet one. Correct one of them.");
      if (pan_g && [wet_g, dry_g].some((grams) => grams && !isSmaller(pan_g, grams)))
        throw new Unreadable("The wet and dry weights include the pan, so they must be above its own.");
    },
    mass: ({ pan_g, wet_g }) => (pan_g && wet_g ? between(wet_g, pan_g) : undefined),
    work: ({ pan_g = "", wet_g = "", dry_g = "" }) => ({
      value: toQuotient(multiply(HUNDRED, divide(between(wet_g, dry_g), between(wet_g, pan_g)))),
    }),
  },
  plate_count: {
    title: "Plate count",
    category: "microbials",
    units: "cfu/g",
    info: { digits: 2, digits_method: "significant" },
    figures: 2,
    columns: () => PLATE_COLUMNS,
    work(values, { countable_range }) {
      const plates = PLATES.filter((plate) => values[plateCell(plate, "colonies")]).map(
        (plate) =>
          Object.fromEntries(PLATE_CELLS.map((cell) => [cell, values[plateCell(plate, cell)]])) as Plate,
      );
      return countPlates(plates, countable_range);
    },
  },
  direct: {
    title: "Results that are read directly",
    columns: ({ units }) => [
      {
        name: "result",
        title: "Result",
        units: units as Unit,
        read: (text) => readResult(text, units as Unit),
      },
    ],
    work: ({ result = "" }, { units }) => resultKeys(result, units as Unit),
  },
};

export function asPreparation({ mass_g = "", volume_ml = "", dilution = "" }: Values): NominalPreparation {
  return { mass_g, volume_ml, dilution };
}

function isSmaller(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && compare(decimal(a), decimal(b)) < 0;
}

function between(larger: string, smaller: string): Fraction {
  return subtract(decimal(larger), decimal(smaller));
}
