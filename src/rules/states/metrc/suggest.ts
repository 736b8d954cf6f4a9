import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog, Compound } from "../../catalog/compound.ts";
import { PORTIONS } from "../../results/compound-keys.ts";
import { compare, ONE } from "../../results/fraction.ts";
import { findCategory } from "../../spreadsheets/cells/category.ts";
import { findMeasure, looksLikeUnit } from "../../spreadsheets/cells/unit.ts";
import { matchName } from "../../spreadsheets/compounds/match-name.ts";
import { type FilingUnit, filingUnitsOf, type MappedTest, PASS_FAIL } from "./mapping.ts";

export interface Suggestion {
  name: string;
  category: AssayCategory | null;
  compound: string | null;
  units: FilingUnit | null;
}

/** A unit in brackets, or one that stands bare as in "Total CBD mg/g". */
const UNIT_CANDIDATE = /[([]([^()[\]]+)[)\]]|(?<=^|\s)(%|\S+\/\S+|pp[mb])(?=\s|$)/gi;

/** Where the product or purpose begins, in a name that has no unit to mark the end of the analyte. */
const PURPOSE =
  /\s[([]?(R ?& ?D|raw|plant|whole|flower|infused|inhalable|concentrates?|(non-)?solvent|processed|edibles?|re-?test|additional|sub-?contract|TC|vapes?)\b.*/i;

/** After the unit, these words make a different figure of the analyte before it. */
const DRY_BASIS = /\bdry[ -](weight|basis|mass)|moisture[ -](corrected|adjusted)/i;

/** Other wordings of an analyte, each tried when the one before it names nothing. */
const REWORDINGS: readonly [RegExp, string][] = [
  [/\s*(&|and) (all )?isomers$/i, "s"],
  [/ contamination$/i, ""],
  [/^foreign (matter|material) - (\p{L}+)( [<>].*)?$/iu, "$2"],
];

/** Labs file different things under these names: STEC under "E.coli", and any sum under "Mycotoxins". */
const MISLEADING = new Set(["ecoli", "total_mycotoxins", "total_pesticides", "total_solvents"]);

/** Reads one of Metrc's test names, most of which go "analyte (unit) product". Whatever is in doubt is null. */
export function suggestTest(
  name: string,
  catalog: Catalog,
  aliases?: ReadonlyMap<string, string>,
): Suggestion {
  const { analyte, printedUnit } = splitName(name);
  const found = findAnalyte(analyte, catalog, aliases);
  const category = found?.category ?? findCategory(analyte) ?? null;
  const isSure =
    found && !isAmbiguous(analyte, found, catalog) && !DRY_BASIS.test(name.slice(analyte.length));
  const compound = isSure ? found.name : null;
  const units = printedUnit === null ? impliedUnit(category) : readUnit(printedUnit);
  const fits = !units || !category || filingUnitsOf(category).includes(units);
  return { name, category, compound, units: fits ? units : null };
}

/** The rest of a sentence about the name, if it states a unit that the mapping contradicts. */
export function unitConflict({ name, category, compound, units }: MappedTest): string | null {
  const { printedUnit } = splitName(name);
  if (printedUnit === null || units === null) return null;
  const conflict = `asks for ${printedUnit}, and cannot be filed in ${units}.`;
  const stated = readUnit(printedUnit);
  if (stated) {
    // These are often judged with no figure, whatever unit the state prints.
    const mayBeVerdict = !compound || category === "microbials" || category === "foreign_matter";
    const agrees = stated === units || (units === PASS_FAIL && mayBeVerdict);
    return agrees || !filingUnitsOf(category).includes(stated) ? null : conflict;
  }
  const near = findMeasure(printedUnit)?.unit;
  // A "unit" may be any portion. Anything else here is a multiple of our unit, as ug/L is of mg/ml.
  if (near === "mg/unit") return PORTIONS.some((per) => per.units === units) ? null : conflict;
  return near === units ? conflict : null;
}

function splitName(name: string): { analyte: string; printedUnit: string | null } {
  for (const { 0: whole, 1: bracketed, 2: bare, index } of name.matchAll(UNIT_CANDIDATE)) {
    const printedUnit = (bracketed ?? bare ?? "").trim();
    if (!isPassFail(printedUnit) && !looksLikeUnit(printedUnit)) continue;
    const before = name.slice(0, index).trim();
    // In "Total % CBD (Flower)" the unit stands inside the analyte.
    const isInside = /^(total)?$/i.test(before);
    const rest = isInside
      ? name
          .slice(index + whole.length)
          .replace(/\s[([].*/, "")
          .replace(PURPOSE, "")
      : "";
    return { analyte: `${before}${rest}`.trim(), printedUnit };
  }
  return { analyte: name.replace(PURPOSE, "").trim(), printedUnit: null };
}

function findAnalyte(
  analyte: string,
  catalog: Catalog,
  aliases?: ReadonlyMap<string, string>,
): Compound | null {
  for (const wording of new Set([analyte, ...REWORDINGS.map(([from, to]) => analyte.replace(from, to))])) {
    const { compound } = matchName(wording, catalog, { aliases });
    if (compound) return compound;
  }
  return null;
}

/** A family in the singular: "Butane" is n-butane in one state and all the butanes in the next. */
function isAmbiguous(analyte: string, compound: Compound, catalog: Catalog): boolean {
  const plural = `${analyte.toLowerCase()}s`;
  const isOfFamily =
    compound.name === plural || catalog.find(plural)?.members?.includes(compound.name) === true;
  return isOfFamily || MISLEADING.has(compound.name);
}

function readUnit(printed: string): FilingUnit | null {
  if (isPassFail(printed)) return PASS_FAIL;
  const measure = findMeasure(printed);
  // Metrc's "unit" is a piece in one state and a package in another.
  return measure && compare(measure.scale, ONE) === 0 && measure.unit !== "mg/unit" ? measure.unit : null;
}

function impliedUnit(category: AssayCategory | null): FilingUnit | null {
  const [only, ...others] = category ? CATEGORIES[category].units : [];
  return only && others.length === 0 ? only : null;
}

function isPassFail(printed: string): boolean {
  return /^pass\s*\/\s*fail$/i.test(printed);
}
