import type { Catalog, Compound } from "../../catalog/compound.ts";
import { editDistance } from "../../catalog/edit-distance.ts";
import { joinWords, nameWords } from "../../catalog/name-words.ts";
import { spellingsOf } from "../../catalog/nearest-compounds.ts";
import { matchSingleName, theOne } from "./match-single-name.ts";
import { nameIndexOf } from "./name-index.ts";

const MOST_SLIPS = 2;
const SHORTEST_WITH_SLIPS = 9;

/**
 * The compound that these words name twice: "CBD - cannabidiol", "Lead (Pb)", "Linalool 78-70-6".
 * One half must name it exactly, and the other must bear that out.
 */
export function matchDoubleName(words: readonly string[], catalog: Catalog): Compound | undefined {
  const index = nameIndexOf(catalog);
  const readings = words.slice(1).map((_, at) => {
    const [leftWords, rightWords] = [words.slice(0, at + 1), words.slice(at + 1)];
    const left = matchSingleName(leftWords, index);
    const right = matchSingleName(rightWords, index) ?? (left && matchDoubleName(rightWords, catalog));
    if (left && right) return left === right ? left : memberOfOther(left, right, words, catalog);
    const [named, rest] = left ? [left, rightWords] : [right, leftWords];
    const restText = joinWords(rest);
    return named && (index.element(restText) === named || isMisspelling(restText, named, catalog))
      ? named
      : undefined;
  });
  return theOne(readings);
}

/** A group with all its members spelt out: "Aflatoxins (B1, B2, G1, G2)", "Permethrin (cis + trans)". */
export function matchListedGroup(printed: string, catalog: Catalog): Compound | undefined {
  const index = nameIndexOf(catalog);
  const [, head = "", list = ""] = /^([^(]+)\((?:(?:sum|mixture) of )?([^()]+)\)$/i.exec(printed) ?? [];
  const group = matchSingleName(nameWords(head), index);
  if (!group?.members) return undefined;
  const family = group.name.replace(/^total_|s$/g, "");
  const listed = list.split(/[,+&/]| and /i).filter((item) => item.trim() !== "");
  const parts = listed.flatMap((item) => {
    const member =
      matchSingleName(nameWords(item), index) ?? matchSingleName(nameWords(`${family} ${item}`), index);
    return member ? partsOf(member, catalog) : [item];
  });
  return parts.toSorted().join() === partsOf(group, catalog).toSorted().join() ? group : undefined;
}

/** "Spinosyn A (Spinosad)" is the member, with its group for context. A "total" leaves that in doubt. */
function memberOfOther(a: Compound, b: Compound, words: readonly string[], catalog: Catalog) {
  if (words.includes("total") || words.includes("sum")) return undefined;
  if (partsOf(a, catalog).includes(b.name)) return b;
  return partsOf(b, catalog).includes(a.name) ? a : undefined;
}

/** The names of the single substances that make up a compound. */
function partsOf(compound: Compound, catalog: Catalog): string[] {
  const members = (compound.members ?? []).flatMap((name) => catalog.find(name) ?? []);
  return members.length > 0 ? members.flatMap((member) => partsOf(member, catalog)) : [compound.name];
}

/**
 * Whether this is a typo inside a long name, nearer to this compound than to any other. The ends and the
 * digits must match, since they carry meaning.
 */
function isMisspelling(text: string, compound: Compound, catalog: Catalog): boolean {
  const outline = (name: string) => `${name.slice(0, 3)} ${name.replace(/\D/g, "")} ${name.at(-1)}`;
  const distanceTo = (other: Compound) =>
    Math.min(...spellingsOf(other).map((spelling) => editDistance(text, spelling)));
  if (text.length < SHORTEST_WITH_SLIPS) return false;
  if (!spellingsOf(compound).some((spelling) => outline(spelling) === outline(text))) return false;
  const distance = distanceTo(compound);
  return (
    distance <= MOST_SLIPS &&
    catalog.compounds.every((other) => other === compound || distanceTo(other) > distance)
  );
}
