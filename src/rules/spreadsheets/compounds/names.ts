import { belongsTo } from "../../catalog/catalog.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog, Compound } from "../../catalog/compound.ts";
import { MAX_NAMES, tooLarge } from "../files/caps.ts";
import { quote, type Report, Unreadable } from "../report.ts";
import { matchName, type NameMatch } from "./match-name.ts";

/** Matches each of a file's names once, however many rows repeat it. */
export interface Names {
  knows(printed: string, category?: AssayCategory): boolean;
  resembles(printed: string): boolean;
  /** Refuses a name that is unknown, which the report then lists with its suggestions, or of another category. */
  compound(printed: string, otherName: string | undefined, category: AssayCategory | undefined): Compound;
}

export function createNames(
  catalog: Catalog,
  aliases: ReadonlyMap<string, string> | undefined,
  report: Report,
): Names {
  const matches = new Map<string, NameMatch>();
  const listed = new Set<string>();

  function match(printed: string, category?: AssayCategory): NameMatch {
    const key = `${category}:${printed}`;
    const known = matches.get(key);
    if (known) return known;
    if (matches.size >= 2 * MAX_NAMES) throw tooLarge("names");
    const found = matchName(printed, catalog, { category, aliases });
    matches.set(key, found);
    return found;
  }

  function unknown(printed: string, suggestions: readonly Compound[]): Unreadable {
    if (!listed.has(printed)) {
      listed.add(printed);
      report.unknown_names.push({
        printed,
        suggestions: suggestions.map(({ name, displayName, category }) => ({
          name,
          display_name: displayName,
          category,
        })),
      });
    }
    const nearest = suggestions.map(({ name, displayName }) => `${displayName} (${name})`).join(" or ");
    return new Unreadable(
      `${quote(printed)} is not a known compound.${nearest && ` Did you mean ${nearest}?`} ` +
        'Correct it, say what it means with the "alias" option, or leave it out with the "skip" option.',
    );
  }

  return {
    knows: (printed, category) => match(printed, category).compound !== null,
    resembles(printed) {
      const found = match(printed);
      return found.compound !== null || found.suggestions.length > 0;
    },
    compound(printed, otherName, category) {
      if (!printed) throw new Unreadable("The row has figures and no analyte. Name it.");
      const found = match(printed, category);
      if (found.compound) return found.compound;
      const other = match(printed).compound ?? (otherName ? match(otherName).compound : null);
      if (!other) throw unknown(printed, found.suggestions);
      if (!category || belongsTo(other, category)) return other;
      throw new Unreadable(
        `${quote(printed)} belongs to ${other.category}, not ${category}. Correct the category, or give none.`,
      );
    },
  };
}
