import type { Typst } from "./typst.ts";

/** Everything but line ends and the ASCII that prints. */
const DOUBTFUL = /[^\n\r -~]/gu;
/** Lone surrogates, and the bidirectional overrides, which would reverse the digits that follow them. */
const NEVER_PRINTED = /[\p{Surrogate}\u202d\u202e]/u;
const MOST_NAMED = 20;

type GlyphCheck = <T>(data: T) => { printable: T; warnings: string[] };

/** Spells out as `[U+0E01]` each character that no font has, where Typst would render an empty box. */
export function createGlyphCheck(typst: Typst): GlyphCheck {
  const hasGlyph = new Map<string, boolean>();

  /** PDF/A forbids the empty box, so an export under it succeeds only if every character has a glyph. */
  function allPrint(characters: string[]): boolean {
    if (characters.some((character) => NEVER_PRINTED.test(character))) return false;
    try {
      typst.render("probe.typ", { text: characters.join(" ") }, { standard: "a-2b" });
      return true;
    } catch {
      return false;
    }
  }

  function learn(characters: string[]): void {
    if (characters.length === 0) return;
    const prints = allPrint(characters);
    if (prints || characters.length === 1) {
      for (const character of characters) hasGlyph.set(character, prints);
      return;
    }
    const half = characters.length >> 1;
    learn(characters.slice(0, half));
    learn(characters.slice(half));
  }

  return (data) => {
    const used = new Set<string>();
    const spaced = mapStrings(data, (typed) => {
      // Typst gives a tab no width, which would run two figures together.
      const text = typed.replaceAll("\t", " ");
      for (const character of text.match(DOUBTFUL) ?? []) used.add(character);
      return text;
    });
    learn([...used].filter((character) => !hasGlyph.has(character)));
    const missing = [...used].filter((character) => !hasGlyph.get(character));
    if (missing.length === 0) return { printable: spaced, warnings: [] };
    const spell = (character: string) => (hasGlyph.get(character) ? character : `[${codePoint(character)}]`);
    return {
      printable: mapStrings(spaced, (text) => text.replace(DOUBTFUL, spell)),
      warnings: [missingGlyphs(missing)],
    };
  };
}

function mapStrings<T>(data: T, change: (text: string) => string): T {
  return JSON.parse(
    JSON.stringify(data, (_key, value) => (typeof value === "string" ? change(value) : value)),
  );
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

function missingGlyphs(characters: string[]): string {
  const named = characters.slice(0, MOST_NAMED).map(codePoint).join(", ");
  const more = characters.length > MOST_NAMED ? ` and ${characters.length - MOST_NAMED} more` : "";
  return (
    `No font has ${named}${more}, so the certificate prints the code in place of the character. ` +
    "Change the text, or have the operator add a font that has it with --font-dir."
  );
}
