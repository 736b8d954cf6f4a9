import { isNegative } from "../../results/fraction.ts";
import type { Finding } from "../../results/lab-data.ts";
import { textOf } from "../files/sheet.ts";
import { quote, Unreadable } from "../report.ts";
import { type Amount, type Figure, looksLikeAmount, readAmount } from "./amount.ts";
import type { Notation } from "./number.ts";

/** What a result's cell says. `negative`, `below` and `above` are settled once the row's bounds are known. */
export type Outcome =
  { kind: "finding"; finding: Finding } | { kind: "value" | "negative" | "below" | "above"; amount: Amount };

const BELOW = "(?:<=?|≤|below|lessthan)";
const PORTION = String.raw`(?:\(?(?:in|per|/)\d*(?:g|grams?|ml)\)?)?`;
const ABOVE = "(?:>=?|≥|above)";

/** Matched against the cell in lower case, without spaces and points. */
const FINDING_WORDS: readonly (readonly [RegExp, Finding])[] = [
  [/^(?:n\/?d\(.*\)|undetected|bdl|blod|-{3,}|nopeak(?:isdetected)?|notfound|n\/?f)$/, "not_detected"],
  [
    new RegExp(`^(?:n/?d|no(?:t|n|ne)-?detect(?:ed|able)?|absent|absence|negative|neg)${PORTION}$`),
    "not_detected",
  ],
  // How instruments print a figure below zero.
  [/^<0[0,]*$/, "not_detected"],
  [new RegExp(`^${BELOW}(?:lod|mdl|dl|(?:limitof)?detection(?:limit)?)$`), "not_detected"],
  [
    new RegExp(`^(?:blq|bql|bloq|belowcal|trace|${BELOW}(?:l?loq|m?rl|p?ql|limitofquanti[a-z]+))$`),
    "below_loq",
  ],
  [/^(?:detected|present|presence|positive|pos)$/, "detected"],
  [new RegExp(`^(?:alq|aql|${ABOVE}(?:uloq|uql|ulq|ulol))$`), "above_uloq"],
  [/^(?:tntc|toonumerous(?:tocount)?)$/, "too_numerous"],
  [/^pass(?:ed)?$/, "pass"],
  [/^fail(?:ed)?$/, "fail"],
];

const squeeze = (text: string): string => text.toLowerCase().replace(/[ .]/g, "");

export function findingOf(text: string): Finding | undefined {
  if (/^\d/.test(text)) return undefined;
  const word = squeeze(text);
  return FINDING_WORDS.find(([pattern]) => pattern.test(word))?.[1];
}

export function isUntested(text: string): boolean {
  return /^(?:n\/?[tra]|not(?:tested|reported|requested|run|applicable|analy[sz]ed))$/.test(squeeze(text));
}

export function looksLikeResult(text: string): boolean {
  return looksLikeAmount(text) || findingOf(text) !== undefined;
}

/** Which side of its number a sign such as `<` or `≥` puts a result on. */
export function sideOf(sign: string): "below" | "above" | undefined {
  if (/^(?:<=?|≤)$/.test(sign)) return "below";
  return /^(?:>=?|≥)$/.test(sign) ? "above" : undefined;
}

/** `advice` ends the message for an unknown word. */
export function readOutcome(figure: Figure, notation: Notation, advice = ""): Outcome {
  const text = textOf(figure.cell);
  const finding = findingOf(text);
  if (finding) return { kind: "finding", finding };
  const amount = readAmount(figure, notation);
  if (!amount || (amount.comparator && isNegative(amount.value))) throw notAResult(text, advice);
  return { kind: sideOf(amount.comparator) ?? (isNegative(amount.value) ? "negative" : "value"), amount };
}

function notAResult(text: string, advice: string): Unreadable {
  if (/^[-–—]+$/.test(text)) {
    return new Unreadable(`${quote(text)} could mean not detected or not tested. Write ND or NT.`, "dash");
  }
  if (text.startsWith("#")) {
    return new Unreadable(
      `${quote(text)} is a spreadsheet error. Correct or recalculate the cell, and save again.`,
    );
  }
  if (/^\d{4}-\d\d-\d\d$/.test(text)) {
    return new Unreadable(`${quote(text)} is a date. Format the cell as a number and type the result again.`);
  }
  return new Unreadable(
    `${quote(text)} is not a result. Give a number, or ND, <LOQ, <0.05, TNTC or NT.${advice}`,
  );
}
