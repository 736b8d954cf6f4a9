import { CATEGORIES } from "../catalog/categories.ts";
import type { AssayCategory } from "../catalog/category-names.ts";
import type { MethodDefinition, WorksheetKind } from "../qc/method.ts";
import type { Keys } from "../results/figures/figure-set.ts";
import { absolute, compare, decimal, multiply, subtract } from "../results/fraction.ts";
import type { Finding } from "../results/lab-data.ts";
import { placesForFigures, toEcho, toPlaces } from "../results/rounding.ts";
import { FINDING_WORDS } from "../results/words.ts";
import { Unreadable } from "../spreadsheets/report.ts";
import { type Column, type Sheet, type Values, WORKSHEETS } from "./kinds.ts";

/** The kind of a test's worksheet where it is not a preparation, and the result that a row then gives. */
const USUAL: Partial<Record<AssayCategory, { kind: WorksheetKind; compound?: string }>> = {
  moisture: { kind: "moisture", compound: "percent_moisture" },
  microbials: { kind: "plate_count" },
  water_activity: { kind: "direct", compound: "water_activity" },
  foreign_matter: { kind: "direct", compound: "foreign_matter" },
  ph: { kind: "direct", compound: "ph" },
};

/** A worksheet that gives results has a row for each sample and each of these. */
export const MAX_COMPOUNDS = 30;

export const USUAL_RANGE = { low: 25, high: 250 };
/** A mass that is further than this share from the nominal one is queried. */
const NEAR = decimal("0.25");

export function usualKind(category: AssayCategory): WorksheetKind {
  return USUAL[category]?.kind ?? "preparation";
}

export function sheetOf(method: MethodDefinition, category: AssayCategory): Sheet {
  const kind = method.worksheet ?? usualKind(category);
  const units = WORKSHEETS[kind].units ?? method.units ?? CATEGORIES[category].defaults.units;
  return {
    kind,
    units: kind === "preparation" ? null : units,
    nominal: method.preparation,
    countable_range: method.countable_range ?? USUAL_RANGE,
  };
}

/** What each sample has a row for from the start. A preparation is for no compound in particular. */
export function compoundsOf(method: MethodDefinition, category: AssayCategory): (string | null)[] {
  const { kind } = sheetOf(method, category);
  if (kind === "preparation") return [null];
  const listed = kind === "moisture" ? [] : method.analytes.map(({ name }) => name).slice(0, MAX_COMPOUNDS);
  return listed.length > 0 ? listed : [USUAL[category]?.compound ?? []].flat();
}

export function columnsOf(sheet: Pick<Sheet, "kind" | "units">): readonly Column[] {
  return WORKSHEETS[sheet.kind].columns(sheet);
}

export function headingOf({ title, units }: Column): string {
  return units ? `${title} (${units})` : title;
}

export interface Assessment {
  /** The columns that the row still needs. */
  missing: Column[];
  /** Why it cannot be right. */
  fault?: string;
  /** Why it may not be. */
  doubt?: string | undefined;
  /** Its figure, once it is complete. */
  keys?: Keys;
}

export function assess(sheet: Sheet, values: Values): Assessment {
  const { check, work } = WORKSHEETS[sheet.kind];
  const columns = columnsOf(sheet);
  const plates = new Set(columns.flatMap(({ name, plate }) => (values[name] ? (plate ?? []) : [])));
  const isUsed = (plate: number) => plates.has(plate) || (plates.size === 0 && plate === 0);
  const missing = columns.filter(
    ({ name, plate }) => !values[name] && (plate === undefined || isUsed(plate)),
  );
  try {
    check?.(values);
    return {
      missing,
      doubt: doubtOf(sheet, values),
      ...(missing.length === 0 && { keys: work(values, sheet) }),
    };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { missing, fault: error.message };
  }
}

function doubtOf({ kind, nominal }: Sheet, values: Values): string | undefined {
  const mass = WORKSHEETS[kind].mass?.(values);
  if (!mass || !nominal) return undefined;
  const usual = decimal(nominal.mass_g);
  if (compare(absolute(subtract(mass, usual)), multiply(usual, NEAR)) <= 0) return undefined;
  return `${toEcho(mass)} g is far from the method's ${nominal.mass_g} g. Check the weight.`;
}

/** A row's figure in words. That of a preparation is the milliliters of diluted extract for each gram. */
export function figureText({ kind, units }: Sheet, { value, finding, loq, max, qualifiers }: Keys): string {
  const { figures } = WORKSHEETS[kind];
  function written(text: unknown): string {
    const number = decimal(String(text));
    return `${figures ? toPlaces(number, placesForFigures(number, figures)) : text} ${units ?? "mL/g"}`;
  }
  if (value !== undefined) return qualifiers ? `${written(value)}, estimated` : written(value);
  if (finding === "below_loq" && loq) return `<${written(loq)}`;
  return finding === "above_uloq" && max ? `>${written(max)}` : FINDING_WORDS[finding as Finding];
}
