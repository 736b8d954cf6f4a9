import type { Figure } from "../cells/amount.ts";
import { keyOf } from "../cells/heading.ts";
import { findMeasure, looksLikeUnit } from "../cells/unit.ts";
import { mayBeFactor } from "../figures/factors.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import { INSTRUMENT_HEADINGS, keysOf, SAMPLE_HEADINGS } from "./columns.ts";
import { type SampleLabel, sampleLabel } from "./reading.ts";

/** What lines such as `Sample ID: 26-114` say about the rows below them. */
export interface Titles {
  /** True if the row was such a line. Among rows that name their own sample, only a dilution counts. */
  take(row: Row, isNamed?: boolean): boolean;
  sample(): SampleLabel;
  /** For a table that has no column of compounds. */
  readonly compound?: string | undefined;
  /** An instrument's dilution, multiplier or sample amount. */
  factors(): readonly Figure[];
}

const { sample, limsId, regulatorId, sampleName } = SAMPLE_HEADINGS;
const ID_KEYS = keysOf([sample, limsId, regulatorId].join()).filter((key) => key !== "id");
const NAME_KEYS = keysOf(sampleName).filter((key) => key !== "name");
const UNITS_KEYS = keysOf(`${INSTRUMENT_HEADINGS.units}, reporting units`);
const DILUTION_KEYS = keysOf(INSTRUMENT_HEADINGS.dilution);

export function createTitles(): Titles {
  let ids: string[] = [];
  let names: string[] = [];
  let label: SampleLabel | undefined;
  let dilution: Figure[] = [];
  let isDilutionUsed = false;

  return {
    factors() {
      isDilutionUsed = true;
      return dilution;
    },
    sample() {
      label ??= ids.length > 0 ? sampleLabel(ids, names) : sampleLabel(names, []);
      return label;
    },
    take(row, isNamed) {
      const { key, value } = statementIn(row);
      if (!value) return false;
      if (DILUTION_KEYS.includes(key)) {
        dilution = mayBeFactor(value) ? [{ cell: value, column: "Dilution", units: "" }] : [];
        isDilutionUsed = false;
        return true;
      }
      if (isNamed || !(ID_KEYS.includes(key) || NAME_KEYS.includes(key))) return false;
      // Rows have been read under the last sample, so this line starts the next.
      if (label && isDilutionUsed) dilution = [];
      if (label) [ids, names, label] = [[], [], undefined];
      (ID_KEYS.includes(key) ? ids : names).push(value);
      return true;
    },
  };
}

const RESULTS_IN = /^(?:all )?(?:results|values|concentrations)\b.* (?:in|as) (\S+?)\.?$/i;

/** The unit in a line such as `Units: ppm` or `All results in ppm`, which holds for the rows below it. */
export function statedUnits(row: Row): string {
  const texts = filledTexts(row);
  // Among other statements, only a colon tells it from a header.
  const start = texts.length > 2 ? texts.findIndex((text) => /units? ?:/i.test(text)) : 0;
  if (start === -1) return "";
  const cells = texts.slice(start, start + 2);
  const { key, value } = statementIn({ ...row, cells });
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
    .split(/[\s)[\]:;=_]+|, /);
  return words.filter(
    (word, at) =>
      /^pp|[/%]/i.test(word) &&
      findMeasure(word) &&
      ![words[at - 1], words[at + 1]].some((beside) => PLAIN_NUMBER.test(beside ?? "")),
  );
}

export function isAboutBounds(row: Row): boolean {
  return /\b(?:limits?|action levels?|(?:LO[DQ]|MDL|RL)s?)\b/i.test(filledTexts(row).join(" "));
}

function statementIn(row: Row): { key: string; value: string } {
  const [first = "", second = "", ...more] = filledTexts(row);
  const colon = first.indexOf(":");
  if (colon === -1) return more.length === 0 ? { key: keyOf(first), value: second } : { key: "", value: "" };
  return { key: keyOf(first.slice(0, colon)), value: first.slice(colon + 1).trim() || second };
}
