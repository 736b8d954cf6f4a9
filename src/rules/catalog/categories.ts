import { ASSAYS, type AssayRow, type ExtraField } from "./assays.ts";
import { ASSAY_CATEGORIES, type AssayCategory, CATEGORY_NAMES, type CategoryName } from "./category-names.ts";
import { ASSAY_FIELDS, COMMON_FIELDS, EXTRA_FIELDS, type InfoField, QC_FIELDS } from "./info-fields.ts";
import { TRACKER_FIELDS } from "./tracker-fields.ts";
import type { Unit } from "./units.ts";

export interface Category {
  readonly title: string;
  /** Empty for `general`, which has no `defaults` either. */
  readonly units: readonly Unit[];
  readonly defaults: AssayRow["defaults"] | null;
  /** Every info field that the category takes, by name. */
  readonly fields: ReadonlyMap<string, InfoField>;
}

interface Assay extends Category, Pick<AssayRow, "enteredDigits"> {
  readonly defaults: AssayRow["defaults"];
}

const GENERAL_EXTRAS: readonly ExtraField[] = ["amended", "amended_notes", "retest_id", "retest_sample_id"];

function fieldsOf(name: CategoryName, shared: object, extras: readonly ExtraField[]): Category["fields"] {
  return new Map<string, InfoField>([
    ...Object.entries(shared),
    ...extras.map((extra) => [extra, EXTRA_FIELDS[extra]] as const),
    ...[...TRACKER_FIELDS].filter(([, field]) => field.category === name),
  ]);
}

function assay(name: AssayCategory): Assay {
  const { title, units, defaults, enteredDigits, extras, qcIds = true }: AssayRow = ASSAYS[name];
  const shared = { ...ASSAY_FIELDS, ...COMMON_FIELDS, ...(qcIds && QC_FIELDS) };
  return { title, units, defaults, enteredDigits, fields: fieldsOf(name, shared, extras) };
}

/** The validator, the OpenAPI document, the docs and the console all read this table. */
export const CATEGORIES: Readonly<Record<AssayCategory, Assay> & { general: Category }> = {
  ...(Object.fromEntries(ASSAY_CATEGORIES.map((name) => [name, assay(name)])) as Record<
    AssayCategory,
    Assay
  >),
  general: {
    title: "General",
    units: [],
    defaults: null,
    fields: fieldsOf("general", COMMON_FIELDS, GENERAL_EXTRAS),
  },
};

export function isCategoryName(name: string): name is CategoryName {
  return (CATEGORY_NAMES as readonly string[]).includes(name);
}
