import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Basis } from "../../catalog/info-fields.ts";
import { MASS_UNITS, UNIT_NAMES, type Unit } from "../../catalog/units.ts";

/** The unit of a test for which Metrc takes a verdict and no figure. */
export const PASS_FAIL = "pass/fail";

export const FILING_UNITS = [...UNIT_NAMES, PASS_FAIL] as const;
export type FilingUnit = (typeof FILING_UNITS)[number];

/** What a person confirmed that one of Metrc's test names means. */
export interface MappedTest {
  name: string;
  category: AssayCategory;
  /** Null files the verdict of the whole assay. */
  compound: string | null;
  /** Null where the name states none: only a result without a figure can then be filed unaided. */
  units: FilingUnit | null;
  /** Without one, it follows the sample's report format. */
  basis?: Basis | undefined;
  /** A name that is not required is left out when it has no result. */
  required: boolean;
}

/** A state may ask for a unit that the category is never entered in, such as lead in %. */
export function filingUnitsOf(category: AssayCategory): FilingUnit[] {
  const { units } = CATEGORIES[category];
  const byMass: readonly Unit[] = units.includes("mg/g") ? MASS_UNITS : [];
  return [...new Set([...units, ...byMass]), PASS_FAIL];
}

export function isResearchName(name: string): boolean {
  return /\bR ?(&|and) ?D\b|\bresearch\b/i.test(name);
}
