import { UNIT_NAMES, type Unit } from "../../catalog/units.ts";
import { compare, decimal, type Fraction, ONE } from "../../results/fraction.ts";
import { quote, Unreadable } from "../report.ts";

/** A printed unit, as one of ours and what to multiply its figures by: µg/mL is mg/ml times 0.001. */
export interface Measure {
  readonly unit: Unit;
  readonly scale: Fraction;
  /** Where a preparation is part of the scale: the same without it. */
  readonly inVial?: Measure;
}

const SPELLINGS: readonly (readonly [unit: Unit, scale: string, spellings: string])[] = [
  ["%", "1", "percent pct %w/w w/w% wt% %wt %weight weight% %mass mass% %m/m %byweight g/100g"],
  ["mg/g", "1", "g/kg ug/mg"],
  ["mg/g", "0.01", "mg/100g"],
  ["ppm", "1", "ug/g mg/kg ng/mg"],
  ["ppb", "1", "ug/kg ng/g pg/mg"],
  ["ppb", "0.001", "ng/kg pg/g"],
  ["mg/ml", "1", "g/l ug/ul"],
  ["mg/ml", "0.001", "ug/ml mg/l ng/ul"],
  ["mg/ml", "0.000001", "ng/ml ug/l pg/ul"],
  ["mg/ml", "0.000000001", "pg/ml ng/l"],
  ["mg/unit", "1", "mg/piece mg/each"],
  ["mg/container", "1", "mg/package mg/pkg"],
  ["cfu/m^3", "1", "cfu/m3"],
  ["days", "1", "day"],
];

const MEASURES = new Map<string, Measure>([
  ...UNIT_NAMES.map((unit) => [unit, { unit, scale: ONE }] as const),
  ...SPELLINGS.flatMap(([unit, scale, spellings]) =>
    spellings.split(" ").map((key) => [key, { unit, scale: scale === "1" ? ONE : decimal(scale) }] as const),
  ),
]);

export function findMeasure(printed: string): Measure | undefined {
  const exact = MEASURES.get(printed);
  if (exact || printed === "") return exact;
  const key = printed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/ per /, "/")
    .replace(/[\s()[\]]|\.$/g, "")
    .replace(/^(?:â?μ|mc)g/, "ug")
    .replace(/\/gram$/, "/g");
  return MEASURES.get(key);
}

export function readMeasure(printed: string): Measure {
  const measure = findMeasure(printed);
  if (measure) return measure;
  const remedy = /\b(?:dry|wet|dw)\b/i.test(printed)
    ? "Give the unit alone, and dry or wet in a column Basis."
    : "Use one such as %, mg/g, ppm, ppb or cfu/g.";
  throw new Unreadable(`${quote(printed)} is not a known unit. ${remedy}`);
}

export function isSameUnit(printed: string, other: string): boolean {
  const [a, b] = [findMeasure(printed), findMeasure(other)];
  return a && b ? a.unit === b.unit && compare(a.scale, b.scale) === 0 : printed === other;
}

/** `mg/kg` is a solid's unit, whereas `ppm` may be a solution's too. */
export function isPerMass(printed: string): boolean {
  return /(?:\/| per ) ?[mk]?g(?:ram)?\b/i.test(printed);
}

/** Also true of units that are not known, so that they are refused and not taken for part of a name. */
export function looksLikeUnit(printed: string): boolean {
  return (
    findMeasure(printed) !== undefined ||
    /^(?:(?:.?g|.?mol|cfu|mpn) ?\/|pp[a-z]v?\b|%|[kmµμun]?g$|[mµμu]?l$)/i.test(printed)
  );
}
