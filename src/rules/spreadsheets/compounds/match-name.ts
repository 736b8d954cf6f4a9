import { belongsTo } from "../../catalog/catalog.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog, Compound } from "../../catalog/compound.ts";
import { joinWords, nameWords, spelledWords } from "../../catalog/name-words.ts";
import { nearestCompounds } from "../../catalog/nearest-compounds.ts";
import { MAX_NAME_LENGTH } from "../../results/caps.ts";
import { readChannel } from "../cells/channel.ts";
import { matchDoubleName, matchListedGroup } from "./match-double-name.ts";
import { matchSingleName } from "./match-single-name.ts";
import { nameIndexOf } from "./name-index.ts";

export interface MatchOptions {
  readonly category?: AssayCategory | undefined;
  /** A lab's own spellings, each with its canonical name. They come before every rule. */
  readonly aliases?: ReadonlyMap<string, string> | undefined;
}

export type NameMatch = { compound: Compound } | { compound: null; suggestions: Compound[] };

const MOST_WORDS = 16;

/** Decorations that labs print beside a name and that are not part of it. */
const ORNAMENTS: readonly RegExp[] = [
  /[([]\s*(%|% ?w\/w|wt ?%|pp[mb]|aw|([mµμun]?g|cfu|mpn)\s*\/\s*[a-z]+)\s*[)\]]/gi,
  /\bCAS\b(\s*(no\b|number|rn\b))?/gi,
  // The codes of dry-film count plates.
  /\((R?AC|R?CC|R?YM|EB|EC)\)/g,
  // How California's rules word a limit on foreign matter.
  /(total[ _])?sample[ _]area[ _]covered[ _]by([ _]an?(?=[ _]))?/gi,
  // A footnote's mark.
  /[¹²³⁴⁵⁶⁷⁸⁹*†‡]+$/g,
];

/** The portion that an organism was looked for in: "(in 25 g)", "/25g", "per 1 g". */
const PORTION = /\(?(\bin|\bper|\/)\s*\d*\s*(g|grams?|ml)\)?$/i;

/** "THC(A)" and "CBD/A" may mean the acid, or the acid and its neutral form together. */
const OPTIONAL_ACID = /(THC|CB[A-Z])V?\s*([/+]\s*A|\(A\))(?![a-z])/i;

/** Finds the compound that a lab's file or certificate names. A near miss is suggested, never guessed. */
export function matchName(printed: string, catalog: Catalog, options: MatchOptions = {}): NameMatch {
  if (printed.length > MAX_NAME_LENGTH) return { compound: null, suggestions: [] };
  const { category, aliases } = options;
  const name = ORNAMENTS.reduce((text, ornament) => text.replace(ornament, " ").trim(), printed.trim());
  const alias = aliases && (aliasFor(printed, aliases) ?? aliasFor(name, aliases));
  const compound = alias === undefined ? matchByRules(name, catalog, category) : catalog.find(alias);
  if (compound && (!category || belongsTo(compound, category))) return { compound };
  const candidates = category ? catalog.inCategory(category) : catalog.compounds;
  return { compound: null, suggestions: nearestCompounds(name, candidates) };
}

function matchByRules(name: string, catalog: Catalog, category?: AssayCategory): Compound | undefined {
  const words = nameWords(name);
  if (words.length > MOST_WORDS || OPTIONAL_ACID.test(name)) return undefined;
  return (
    catalog.find(name) ??
    matchSingleName(words, nameIndexOf(catalog)) ??
    matchElement(name, catalog, category) ??
    matchOrganismInPortion(name, catalog) ??
    matchListedGroup(name, catalog) ??
    matchDoubleName(words, catalog) ??
    matchWithLetterOnce(name, catalog, category)
  );
}

function matchWithLetterOnce(name: string, catalog: Catalog, category?: AssayCategory): Compound | undefined {
  const once = withoutRepeatedLetter(name);
  return once === name ? undefined : matchByRules(once, catalog, category);
}

function matchOrganismInPortion(name: string, catalog: Catalog): Compound | undefined {
  const compound = PORTION.test(name) ? matchByRules(name.replace(PORTION, "").trim(), catalog) : undefined;
  return compound?.category === "microbials" ? compound : undefined;
}

/** "Pb", or with an isotope's mass as ICP-MS software prints it: "208Pb", "As 75", "75 As [He]". */
function matchElement(name: string, catalog: Catalog, category?: AssayCategory): Compound | undefined {
  const channel = readChannel(name);
  if (channel) return channel.feedsAnother ? undefined : nameIndexOf(catalog).element(channel.symbol);
  const [, symbol] =
    /^(?:[Tt]otal )?([A-Z][a-z])(?:\s*[[(]\s*(?:He|H2|O2|No Gas|KED|STD)\s*[\])])?$/.exec(name) ??
    // One letter could head any column, so it counts only where the category is known.
    (category && /^([A-Z])$/.exec(name)) ??
    [];
  return symbol ? nameIndexOf(catalog).element(symbol.toLowerCase()) : undefined;
}

/** "gamma (γ) - Terpinene", "α (alpha)-Pinene" and "Delta-9 (Δ9) THC" say their Greek letter twice. */
function withoutRepeatedLetter(name: string): string {
  return name.replace(/[([]([^()[\]]{1,10})[)\]]/g, (whole, inner: string, at: number) => {
    const words = spelledWords(inner);
    if (!/^(?:alpha|beta|gamma|delta|para|a|b|g|y|d)$/.test(words[0] ?? "")) return whole;
    const short = (some: string[]) => joinWords(nameWords(`${some.join(" ")} x`));
    const before = spelledWords(name.slice(0, at)).slice(-words.length);
    const after = spelledWords(name.slice(at + whole.length)).slice(0, words.length);
    return [before, after].some((some) => short(some) === short(words)) ? " " : whole;
  });
}

function aliasFor(printed: string, aliases: ReadonlyMap<string, string>): string | undefined {
  const tidy = (text: string) => text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
  const wanted = tidy(printed);
  return aliases.get(printed) ?? [...aliases].find(([spelling]) => tidy(spelling) === wanted)?.[1];
}
