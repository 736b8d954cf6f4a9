import type { Cell } from "./sheet.ts";
import { walkXml } from "./walk-xml.ts";

/** How a cell's format changes what its number means to the person looking at it. */
export type NumberFormat = (stored: number) => Cell;

const BUILT_IN_PERCENTAGES = [9, 10];
const BUILT_IN_DATES = [14, 15, 16, 17, 45, 46, 47];
const BUILT_IN_TIMES = [18, 19, 20, 21, 22];
const LITERAL = /"[^"]*"|\\./g;
const TOKEN = /"[^"]*"|\[[^\]]*\]|[\\_*].|general|./gi;
/** Excel's own limit. */
const MAX_CODE_LENGTH = 255;
const DAY_MS = 86_400_000;

/** Fifteen digits are all that a spreadsheet keeps; beyond them is binary noise (0.28999999999999998). */
function asTyped(stored: number, powerOfTen = 0): string {
  const [digits, exponent] = stored.toExponential(14).split("e");
  return String(Number(`${digits}e${Number(exponent) + powerOfTen}`));
}

export const GENERAL: NumberFormat = (stored) => ({ stored: asTyped(stored) });

/** The format of each cell style, by the style's index. */
export function readNumberFormats(styles: Buffer | undefined, from1904: boolean): NumberFormat[] {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let section = "";
  walkXml(styles, {
    open(tag, attribute) {
      const id = Number(attribute("numFmtId") ?? 0);
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(tag)) section = tag;
      else if (tag === "numFmt" && section === "numFmts") codes.set(id, attribute("formatCode") ?? "");
      else if (tag === "xf" && section === "cellXfs") ids.push(id);
    },
  });
  return ids.map((id) => formatOf(codes.get(id) ?? builtInCode(id), from1904));
}

function builtInCode(id: number): string {
  if (BUILT_IN_PERCENTAGES.includes(id)) return "0%";
  if (BUILT_IN_TIMES.includes(id)) return "yyyy-mm-dd hh:mm:ss";
  return BUILT_IN_DATES.includes(id) ? "yyyy-mm-dd" : "";
}

/** A format has up to three sections for numbers, and each value is shown by the first that takes it. */
export function formatOf(code: string, from1904: boolean): NumberFormat {
  const codes = code.length > MAX_CODE_LENGTH ? [] : splitSections(code);
  const conditions = codes.map(conditionOf);
  const usual = codes.length > 2 ? [isPositive, isNegative] : [(value: number) => value >= 0];
  const sections = codes.map((section, index) => ({
    takes: conditions[index] ?? (index < codes.length - 1 ? usual[index] : undefined),
    show: sectionFormat(section, from1904),
  }));
  return (stored) => (sections.find(({ takes }) => takes?.(stored) ?? true)?.show ?? GENERAL)(stored);
}

const isPositive = (value: number): boolean => value > 0;
const isNegative = (value: number): boolean => value < 0;

function splitSections(code: string): string[] {
  const sections = [""];
  for (const [token] of code.matchAll(TOKEN)) {
    if (token === ";") sections.push("");
    else sections[sections.length - 1] += token;
  }
  return sections.slice(0, 3).filter((section) => !section.replace(LITERAL, "").includes("@"));
}

/** The test in a section such as `[<0.01]"<"0.000`. */
function conditionOf(section: string): ((value: number) => boolean) | undefined {
  const [, signs, number] = /\[([<>=]{1,2}) ?([-\d.e]+)\]/i.exec(section.replace(LITERAL, "")) ?? [];
  if (!signs) return undefined;
  const bound = Number(number);
  return (value) => signs.includes(value < bound ? "<" : value > bound ? ">" : "=");
}

function sectionFormat(section: string, from1904: boolean): NumberFormat {
  const tokens = (section.match(TOKEN) ?? []).filter((token) => !/^[[_*]/.test(token));
  const symbols = tokens.filter((token) => !/^["\\]|^general$/i.test(token)).join("");
  if (/[dmyhs]/i.test(symbols)) {
    const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
    return (days) => {
      const hasTime = /h/i.test(symbols) && !Number.isInteger(days);
      const [start, end] = hasTime ? [days < 1 ? 11 : 0, 19] : [0, 10];
      return (
        new Date(epoch + Math.round(days * DAY_MS)).toJSON()?.slice(start, end).replace("T", " ") ?? "#DATE!"
      );
    };
  }
  const [first, last] = [tokens.findIndex(isDigit), tokens.findLastIndex(isDigit)];
  if (first === -1) {
    // The section shows words, such as NT, in place of the number.
    const words = wordsIn(tokens).trim();
    return words ? () => words : GENERAL;
  }
  const [before, after] = [wordsIn(tokens.slice(0, first)), wordsIn(tokens.slice(last + 1)).trim()];
  const powerOfTen = symbols.includes("%") ? 2 : 0;
  // Leading zeros belong to an id, such as 00123.
  const width = /^00+$/.test(symbols) ? symbols.length : 0;
  return (stored) => ({
    stored: `${before.trimStart()}${asTyped(stored, powerOfTen).padStart(width, "0")}${after}`,
  });
}

const isDigit = (token: string): boolean => /^(?:[0#?]|general)$/i.test(token);

/** What a format prints beside a number, unless that is mere punctuation. */
function wordsIn(tokens: readonly string[]): string {
  const text = tokens.map((token) => token.replace(/^\\|"/g, "")).join("");
  return /[\p{L}<>≤≥%]/u.test(text) ? text : "";
}
