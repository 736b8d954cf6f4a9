import type { Compound } from "../../catalog/compound.ts";
import { isNumber } from "../../catalog/name-words.ts";
import type { NameIndex } from "./name-index.ts";

/** Prefixes that tell mirror images apart, which a routine method does not, and the n- of a straight chain. */
const MIRROR_PREFIXES: ReadonlySet<string> = new Set(["r", "s", "rs", "d", "l", "dl", "n"]);

/** Below this a name is an abbreviation, in which every letter counts. */
const SHORTEST_FULL_NAME = 6;

/** The compound that these words name once, in any usual order and with or without a mirror-image prefix. */
export function matchSingleName(words: readonly string[], index: NameIndex): Compound | undefined {
  const inAnyOrder = (some: readonly string[]) =>
    index.exact(some) ?? theOne(reorderings(some).map(index.exact));
  const withoutPrefix = () => {
    const compound = inAnyOrder(dropMirrorPrefix(words));
    // The prefix may single out one member of a group, and N-nitrate is nitrate weighed as nitrogen.
    return compound?.members || compound?.category === "nutrients" ? undefined : compound;
  };
  return (
    inAnyOrder(words) ??
    withoutPrefix() ??
    index.collective(words) ??
    theOne(reorderings(words).map(index.collective))
  );
}

/** The one compound that all the defined candidates agree on. */
export function theOne(candidates: readonly (Compound | undefined)[]): Compound | undefined {
  const [first, ...others] = new Set(candidates.filter((candidate) => candidate !== undefined));
  return others.length === 0 ? first : undefined;
}

/** Lists put the main word first: "Permethrin, cis", "Butane, 2-methyl". A short prefix never moves back. */
function reorderings(words: readonly string[]): string[][] {
  const [first = ""] = words;
  if (first.length < 3 || isNumber(first)) return [];
  return words.slice(1).map((_, at) => [...words.slice(at + 1), ...words.slice(0, at + 1)]);
}

/** Only one center, as in (1R)-camphor: two or more may name another substance, as they do for menthol. */
function dropMirrorPrefix(words: readonly string[]): readonly string[] {
  const [first = "", second = ""] = words;
  const hasCenter = isNumber(first) && (second === "r" || second === "s");
  const rest = words.slice(hasCenter ? 2 : MIRROR_PREFIXES.has(first) ? 1 : 0);
  return rest.some((word) => word.length >= SHORTEST_FULL_NAME) ? rest : words;
}
