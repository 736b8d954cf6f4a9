import { createCatalog } from "./catalog.ts";
import type { AssayCategory } from "./category-names.ts";
import type { Catalog, Compound, SumPart } from "./compound.ts";

/** A total that a lab has defined for itself. */
export interface Sum {
  name: string;
  display_name: string;
  category: AssayCategory;
  parts: SumPart[];
}

export function sumAsTotal({ name, display_name, category, parts }: Sum): Compound {
  return { name, displayName: display_name, category, otherCategories: [], synonyms: [], total: true, parts };
}

/** The compounds that are added to the built-in ones. A sum takes the place of any with its name. */
export function addSums(added: readonly Compound[], sums: readonly Sum[]): Compound[] {
  const names = new Set(sums.map(({ name }) => name));
  return [...added.filter(({ name }) => !names.has(name)), ...sums.map(sumAsTotal)];
}

export function withSums(catalog: Catalog, sums: readonly Sum[]): Catalog {
  const isListed = ({ name, display_name, parts }: Sum) => {
    const listed = catalog.find(name);
    return listed?.displayName === display_name && JSON.stringify(listed.parts) === JSON.stringify(parts);
  };
  return sums.every(isListed) ? catalog : createCatalog(addSums(catalog.added, sums));
}
