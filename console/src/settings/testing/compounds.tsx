import type { ComponentProps, ReactNode } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { useCatalog } from "../../results/use-catalog.ts";
import { type Option, SelectField } from "../../ui/fields.tsx";

export const CATEGORY_OPTIONS: Option[] = ASSAY_CATEGORIES.map((value) => ({
  value,
  label: CATEGORIES[value].title,
}));

/** Until the list has loaded, a compound goes by its canonical name. */
export function useDisplayName(): (name: string) => string {
  const catalog = useCatalog().data;
  return (name) => catalog?.find(name)?.displayName ?? name;
}

/** Offers the compounds of one category, or else all of them under their categories. */
export function CompoundField({
  category,
  ...field
}: ComponentProps<typeof SelectField> & { category?: AssayCategory }): ReactNode {
  const catalog = useCatalog().data;
  return (
    <SelectField blank="Choose…" {...field}>
      {(category ? [category] : ASSAY_CATEGORIES).map((group) => (
        <optgroup key={group} label={CATEGORIES[group].title}>
          {catalog
            ?.inCategory(group)
            .toSorted((a, b) => a.displayName.localeCompare(b.displayName))
            .map(({ name, displayName }) => (
              <option key={name} value={name}>
                {displayName}
              </option>
            ))}
        </optgroup>
      ))}
    </SelectField>
  );
}
