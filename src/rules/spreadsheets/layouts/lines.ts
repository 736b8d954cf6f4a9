// What a line of text beside a table says.

import { keyOf } from "../cells/heading.ts";
import { looksLikeResult } from "../cells/result.ts";
import { findMeasure, looksLikeUnit } from "../cells/unit.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import { INSTRUMENT_HEADINGS, keysOf } from "./columns.ts";

interface Statement {
  readonly key: string;
  readonly value: string;
}

/** `Sample ID: A-1` in one cell or two. A report's header may have several of them side by side. */
export function statementsIn(row: Row): Statement[] {
  const texts = filledTexts(row);
  const [first = ""] = texts;
  // A note beside a result states nothing.
  if (!first.includes(":") && texts.some(looksLikeResult) && texts.length > 2) return [];
  return texts.flatMap((text, at) => {
    const next = texts[at + 1] ?? "";
    const isLabel = text.includes(":") || (at % 2 === 0 && (texts.length === 2 || /\d/.test(next)));
    const statement = statementOf(text, next);
    return isLabel && statement.value ? statement : [];
  });
}

function statementOf(text: string, next = ""): Statement {
  const [label = "", ...rest] = text.split(":");
  return { key: keyOf(label), value: rest.join(":").trim() || (next.endsWith(":") ? "" : next) };
}

/** Short enough to quote whole, and to skip the line by. */
export const startOf = (line: Row): string => (filledTexts(line)[0] ?? "").slice(0, 60).trim();

const UNITS_KEYS = keysOf(`${INSTRUMENT_HEADINGS.units}, reporting units`);
const RESULTS_IN =
  /^(?:[*†]? ?all )?(?:results|values|concentrations)\b.* (?:in|as) (\S+?)(?:,? unless (?:otherwise )?\w+(?: otherwise)?)?\.?$/i;

/** The unit in a line such as `Units: ppm` or `All results in ppm`, which holds for the rows below it. */
export function statedUnits(row: Row): string {
  const texts = filledTexts(row);
  // Among other statements, only a colon tells it from a header.
  const start = texts.length > 2 ? texts.findIndex((text) => /units? ?:/i.test(text)) : 0;
  if (start === -1) return "";
  const cells = texts.slice(start, start + 2);
  const { key, value } = statementOf(cells[0] ?? "", cells[1]);
  const units = UNITS_KEYS.includes(key) ? value : (RESULTS_IN.exec(cells.join(" "))?.[1] ?? "");
  return looksLikeUnit(units) ? units : "";
}

/** The unit in a title such as `Heavy metals (ppb)`, which holds only for a table right below it. */
export function titleUnits(row: Row): string {
  const [title, ...more] = filledTexts(row);
  const units = title && more.length === 0 ? /\(([^()]+)\)$/.exec(title)?.[1] : undefined;
  return units && findMeasure(units) && !isAboutBounds(row) ? units : "";
}

/** Not a year, nor a date as a spreadsheet counts it. */
const PLAIN_NUMBER = /^(?!\d{5}$|20[2-9]\d$)[<>≤≥]?[\d.,]+(?:[-–][\d.,]+)?$/;
const LEGEND = /\bpp[mb] ?[:=–-] ?(?:parts? per \w+|\S+\/\w+)/gi;
const OTHER_PERCENT = /% ?(?:moisture|rec|rsd|rpd|diff)\w*/gi;

/** The units of concentration anywhere in a line, as in `Pesticides in ppm`. One beside a number is an amount's. */
export function unitsNamedIn(row: Row): string[] {
  const words = filledTexts(row)
    .join(" ")
    .replace(/ ?\/ ?/g, "/")
    .replace(LEGEND, "")
    .replace(OTHER_PERCENT, "")
    .replace(/parts? per ([mb])illion/gi, "pp$1")
    .replaceAll("(", " ( ")
    .split(/[\s)[\]:;=_*†‡¹²]+|, /);
  return words.filter(
    (word, at) =>
      /^pp|[/%]/i.test(word) &&
      findMeasure(word) &&
      ![words[at - 1], words[at + 1]].some((beside) => PLAIN_NUMBER.test(beside ?? "")),
  );
}

const DRY_WEIGHT =
  /\bdry[ -]?(?:weight|wt|mass|matter|basis)\b|[%(] ?dry\b|\bdwb?\b|\bd\.w\b|moisture[ -](?:corrected|adjusted)|(?:corrected|adjusted) for (?:% ?)?moisture/i;
/** A weighing, a denial, an offer or somebody's initials. */
const NOT_OF_RESULTS =
  /(?:^|[\d (])m?g(?:\)|$)|\b(?:not|uncorrected|request)\b|\b(?:no|false)$|\b(?:analyst|by|initials|operator|reviewer|technician)\W+d\.?w/i;

/** The water in a sample has no dry basis, and its sheet speaks of dry weights throughout. */
export const isWater = (analyte: string): boolean => /moisture|water activity|loss on drying/i.test(analyte);

export const mentionsDry = (text: string): boolean => DRY_WEIGHT.test(text) && !NOT_OF_RESULTS.test(text);

export function isAboutBounds(row: Row): boolean {
  return /\b(?:limits?|action levels?|(?:LO[DQ]|MDL|RL)s?)\b/i.test(filledTexts(row).join(" "));
}
