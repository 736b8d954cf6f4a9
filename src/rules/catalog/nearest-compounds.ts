import type { Compound } from "./compound.ts";
import { editDistance } from "./edit-distance.ts";
import { joinWords, nameWords, spelledWords } from "./name-words.ts";

const LONGEST_NAME = 255;
const MOST_SUGGESTIONS = 3;
/** The share of its letters in which a name may differ and still be worth suggesting. */
const FARTHEST = 0.4;

const spellingCache = new WeakMap<Compound, readonly string[]>();

/** A compound's name, display name and synonyms, with Greek letters both shortened and spelled out. */
export function spellingsOf(compound: Compound): readonly string[] {
  const spellings = spellingCache.get(compound) ?? [
    ...new Set([compound.name, compound.displayName, ...compound.synonyms].flatMap(bothForms)),
  ];
  spellingCache.set(compound, spellings);
  return spellings;
}

/** The compounds whose names are most like this one, best first; none if nothing is close. */
export function nearestCompounds(name: string, compounds: readonly Compound[]): Compound[] {
  if (name.length > LONGEST_NAME) return [];
  const [beforeRemark = name] = name.split(/ [(-]/);
  const forms = [...new Set([name, beforeRemark].flatMap(bothForms))];
  const distanceTo = (compound: Compound) =>
    Math.min(
      ...spellingsOf(compound).flatMap((spelling) => forms.map((form) => distanceBetween(form, spelling))),
    );
  return compounds
    .map((compound) => ({ compound, distance: distanceTo(compound) }))
    .filter(({ distance }) => distance <= FARTHEST)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ compound }) => compound);
}

function bothForms(name: string): string[] {
  return [joinWords(nameWords(name)), joinWords(spelledWords(name))];
}

/** From 0 for the same text to 1 for nothing in common. */
function distanceBetween(a: string, b: string): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const extra = 1 - short.length / long.length;
  // A substring counts as a near match, unless it is short enough to occur by chance.
  const telling = short.length >= 5 || (short.length >= 3 && extra <= 2 / 3);
  if (telling && long.includes(short)) return extra * FARTHEST;
  return extra > FARTHEST ? 1 : editDistance(a, b) / long.length;
}
