import type { Catalog, Compound } from "../../catalog/compound.ts";
import { joinWords, nameWords, spelledWords } from "../../catalog/name-words.ts";

/** Looks compounds up by their words. A spelling that two compounds share finds neither. */
export interface NameIndex {
  /** By name, display name, synonym or CAS number. */
  exact(words: readonly string[]): Compound | undefined;
  /** As a family is named: singular or plural, with or without "total", "spp." and the like. */
  collective(words: readonly string[]): Compound | undefined;
  /** By an element's symbol, in lower case. */
  element(symbol: string): Compound | undefined;
}

// biome-ignore format: a list of words
const COLLECTIVE_WORDS: ReadonlySet<string> = new Set([
  "total", "sum", "of", "mixture", "mixed", "isomers", "sp", "spp", "species", "count", "content", "viable",
]);

/**
 * Categories where a total includes related compounds: "Total CBL" is more than CBL, "Cymenes" more than one
 * cymene.
 */
const RICH_IN_RELATIVES: ReadonlySet<string> = new Set(["cannabinoids", "terpenes", "solvents"]);

const indexes = new WeakMap<Catalog, NameIndex>();

export function nameIndexOf(catalog: Catalog): NameIndex {
  const index = indexes.get(catalog) ?? buildIndex(catalog.compounds);
  indexes.set(catalog, index);
  return index;
}

function buildIndex(compounds: readonly Compound[]): NameIndex {
  const members = new Set(compounds.flatMap((compound) => compound.members ?? []));
  const isOwnTotal = ({ name, category, total }: Compound) =>
    category === "microbials" || (!total && !members.has(name) && !RICH_IN_RELATIVES.has(category));
  const families = compounds.filter((compound) => compound.members || isOwnTotal(compound));

  const exact = uniquelyKeyed(compounds, (compound) => spellings(compound).map(joinWords));
  const collective = uniquelyKeyed(families, (compound) => spellings(compound).map(collectiveKey));
  const elements = uniquelyKeyed(compounds, ({ symbol }) => (symbol ? [symbol.toLowerCase()] : []));
  return {
    exact: (words) => exact.get(joinWords(words)),
    collective: (words) => collective.get(collectiveKey(words)),
    element: (symbol) => elements.get(symbol),
  };
}

function spellings({ name, displayName, synonyms, cas, otherCas = [], category }: Compound): string[][] {
  const names = [name, displayName, ...synonyms];
  const standard = [...names, ...(cas ? [cas] : []), ...otherCas].map(nameWords);
  // Spelt out too, for prefixes that are run into the name ("alphahumulene").
  const spelled = names.map(spelledWords).filter(([first = ""]) => first.length > 1);
  return [...standard, ...spelled, ...(category === "microbials" ? genusByInitial(displayName) : [])];
}

/** "Aspergillus niger" is also "A. niger". */
function genusByInitial(displayName: string): string[][] {
  const [, initial, species] = /^([A-Z])[a-z]+ ([a-z]{4,})$/.exec(displayName) ?? [];
  return initial ? [nameWords(`${initial} ${species}`)] : [];
}

function collectiveKey(words: readonly string[]): string {
  return joinWords(
    words.filter((word) => !COLLECTIVE_WORDS.has(word)).map((word) => word.replace(/(?<=...)s$/, "")),
  );
}

function uniquelyKeyed(
  compounds: readonly Compound[],
  keysOf: (compound: Compound) => string[],
): Map<string, Compound | undefined> {
  const found = new Map<string, Compound | undefined>();
  for (const compound of compounds) {
    for (const key of new Set(keysOf(compound))) found.set(key, found.has(key) ? undefined : compound);
  }
  found.delete("");
  return found;
}
