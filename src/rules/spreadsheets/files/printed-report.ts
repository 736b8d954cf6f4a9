import { MAX_CELL_LENGTH, tooLarge, type Usage, use } from "./caps.ts";
import { type Row, tidy } from "./sheet.ts";

/** ChemStation draws a rule under a table's headings, with a bar where each column ends. */
const RULE = /^ *-{2,}\|[-|]+ *$/;
const HAS_RULE = /^[^|\n]*\bRetTime\b[^|\n]*\n[^|\n]*\n *-{2,}\|/im;
const PEAK_LINE = /^ *(?:\d+ +)?\d+[.,]\d+ /;

/** MSD ChemStation draws no bars, and numbers each compound's line. */
const HAS_NUMBERED_LINES = /^ *Compound +R\.T\. +QIon +Response +Conc +Units/im;
const NUMBERED_HEADINGS = ["Type", "Compound", "R.T.", "QIon", "Response", "Conc", "Units"];
const NUMBERED_LINE =
  /^\d+[)\]] (.+?) (\d+[.,]\d+)f? (?:(\d+|TIC) )?(\d+)m? (N\.D\.|Below Cal|No Calib|\S+)(?: (?![#dmf](?: |$))([^\s\d]\S*))?/i;
const SECTION = /^(?:internal standards|system monitoring compounds|target compounds)/i;

/** Far wider than any printed page. */
const MAX_LINE_LENGTH = 500;

/** The rows of a report whose columns are lined up with spaces. Null for any other text. */
export function readPrintedReport(text: string, usage: Usage): Row[] | null {
  const start = text.slice(0, 20_000).replace(/^(.{200}).+/gm, "$1");
  const cut = HAS_RULE.test(start) ? ruledCutter() : HAS_NUMBERED_LINES.test(start) ? numberedCutter() : null;
  if (!cut) return null;
  const rows: Row[] = [];
  for (const { number, line } of filledLines(text)) {
    if (line.length > MAX_CELL_LENGTH) throw tooLarge("cellLength");
    const cells = (line.length <= MAX_LINE_LENGTH && cut(line)) || [tidy(line)];
    use(usage, 1, cells.length);
    if (cells.some(Boolean)) rows.push({ number, cells });
  }
  return rows;
}

/** Gives a line's cells, or nothing where it is no part of a table. */
type Cutter = (line: string) => string[] | undefined;

function ruledCutter(): Cutter {
  let ends: number[] = [];
  let above = ["", ""];
  return (line) => {
    const headings = above;
    above = [above[1] ?? "", line];
    if (!RULE.test(line)) return ends.length > 0 && PEAK_LINE.test(line) ? cellsOf([line], ends) : undefined;
    ends = Array.from(line.matchAll(/\|/g), ({ index }) => index);
    return cellsOf(headings, ends);
  };
}

/** Each word goes to the column that its middle stands in, since a long figure overflows to the left. */
function cellsOf(lines: readonly string[], ends: readonly number[]): string[] {
  const cells = Array.from({ length: ends.length + 1 }, () => "");
  for (const { 0: word, index } of lines.flatMap((line) => [...line.matchAll(/\S+/g)])) {
    const column = ends.findIndex((end) => index + (word.length - 1) / 2 <= end);
    cells[column === -1 ? ends.length : column] += ` ${word}`;
  }
  return cells.map(tidy);
}

function numberedCutter(): Cutter {
  let section = "";
  return (printed) => {
    const line = tidy(printed);
    if (HAS_NUMBERED_LINES.test(line)) return NUMBERED_HEADINGS;
    section = SECTION.exec(line)?.[0] ?? section;
    const multiplier = /Sample Multiplier: ?(\S+)/i.exec(line)?.[1];
    if (multiplier) return ["Multiplier:", multiplier];
    if (!/^\d+[)\]] /.test(line)) return undefined;
    // A compound's line of another form stands where its concentration would, to be refused.
    const cells = NUMBERED_LINE.exec(line)?.slice(1) ?? [line, "", "", "", line];
    return [section, ...cells.map((cell) => cell ?? "")];
  };
}

function* filledLines(text: string): Iterable<{ number: number; line: string }> {
  for (let start = 0, number = 1; start < text.length; number += 1) {
    const found = text.indexOf("\n", start);
    const end = found === -1 ? text.length : found;
    if (end > start) yield { number, line: text.slice(start, end) };
    start = end + 1;
  }
}
