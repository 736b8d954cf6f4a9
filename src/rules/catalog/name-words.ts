/** Greek letters, and the characters that fonts and keyboards put in their place. */
const GREEK_LETTERS: readonly (readonly [RegExp, string])[] = [
  [/[αɑ⍺]/g, "alpha"],
  [/[βßꞵ]/g, "beta"],
  [/[γɣ]/g, "gamma"],
  [/[δ∆△▵]/g, "delta"],
  [/λ/g, "lambda"],
  [/ρ/g, "para"],
];

/** Words that chemists write either way. */
const SHORT_FORMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alpha: "a",
    beta: "b",
    gamma: "g",
    y: "g",
    ortho: "o",
    meta: "m",
    para: "p",
    cis: "z",
    trans: "e",
    tert: "t",
    mould: "mold",
    moulds: "molds",
  }),
);

const ROMAN_NUMERALS: ReadonlyMap<string, string> = new Map(Object.entries({ i: "1", ii: "2" }));

export function isNumber(word: string | undefined): boolean {
  return word !== undefined && /^\d/.test(word);
}

/** A name's runs of letters and of digits, in lower case, with Greek letters spelled out. */
export function spelledWords(name: string): string[] {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const spelled = GREEK_LETTERS.reduce((text, [letters, word]) => text.replace(letters, ` ${word} `), plain);
  return spelled.match(/\p{L}+|\d+/gu) ?? [];
}

/** A name's words in one standard form: `Δ9-THC`, `delta 9 thc` and `d9_thc` all give `9`, `thc`. */
export function nameWords(name: string): string[] {
  const words = spelledWords(name)
    .filter((word) => word !== "and" && word !== "or")
    .map((word, at) => (at > 0 && ROMAN_NUMERALS.get(word)) || word);
  const onlyAnnouncesNumber = (word: string, at: number) =>
    /^\d\d?$/.test(words[at + 1] ?? "") &&
    // A closing "d9" is not a delta: it marks a deuterated internal standard, as in THC-d9.
    (["delta", "isomer", "peak"].includes(word) || (word === "d" && at + 2 < words.length));
  return words
    .filter((word, at) => !onlyAnnouncesNumber(word, at))
    .map((word) => SHORT_FORMS.get(word) ?? word);
}

/** Joins words so that spacing does not matter, but 1,2 is not 12. */
export function joinWords(words: readonly string[]): string {
  return words.map((word, at) => (isNumber(word) && isNumber(words[at - 1]) ? `,${word}` : word)).join("");
}
