import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { readAmount } from "../../../../src/rules/spreadsheets/cells/amount.ts";
import { readHeading } from "../../../../src/rules/spreadsheets/cells/heading.ts";
import { inferNumberStyle } from "../../../../src/rules/spreadsheets/cells/number.ts";
import { findingOf, isUntested, looksLikeResult } from "../../../../src/rules/spreadsheets/cells/result.ts";
import { findMeasure } from "../../../../src/rules/spreadsheets/cells/unit.ts";
import { mayBeFactor } from "../../../../src/rules/spreadsheets/figures/factors.ts";
import {
  ANALYTE_HEADINGS,
  BOUND_HEADINGS,
  type Column,
  columnFinder,
  EXPECTED_HEADINGS,
  INSTRUMENT_HEADINGS,
  keysOf,
  SAMPLE_HEADINGS,
} from "../../../../src/rules/spreadsheets/layouts/columns.ts";
import { saysFail } from "../../../../src/rules/spreadsheets/layouts/doubts.ts";
import { quote, Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { isSameName } from "../../../../src/rules/spreadsheets/spelling.ts";

/** Where a paste lands: the grid's columns, and the cell with the focus if there is one. */
export interface Target {
  category: AssayCategory;
  columns: readonly string[];
  row?: number;
  column?: number;
  isAnalyte?(printed: string): boolean;
  /** What the grid's sample goes by. A block with a column of samples gives only its rows. */
  sample?: { ids: readonly string[]; name: string | null };
}

/** A block from a spreadsheet, with each of its figures under the key that it is for. */
export interface Block {
  /** `printed` is the analyte's name. Without names, the rows go down the grid from the target. */
  rows: { printed?: string; figures: [key: string, text: string][] }[];
  /** Each unit that its headings or rows state. */
  units: string[];
  /** The headings of the columns that have no place in the grid, and the rows of other samples. */
  ignored: string[];
}

const findColumns = columnFinder({
  analyte: ANALYTE_HEADINGS.analyte,
  value: "result, results, value, concentration, conc, final conc, amount",
  units: ANALYTE_HEADINGS.units,
  qualifiers: "qualifier, qualifiers, flag",
  expected: `${EXPECTED_HEADINGS}, nominal`,
  ...BOUND_HEADINGS,
});

const { sample: SAMPLE, limsId, regulatorId } = SAMPLE_HEADINGS;
/** A bare "ID" may number the peaks. */
const ID_KEYS = keysOf([SAMPLE, limsId, regulatorId].join()).filter((key) => key !== "id");
const DILUTION_KEYS = keysOf(INSTRUMENT_HEADINGS.dilution);

const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\n])|([^\t\n]*))([\t\n])/g;

/** Spreadsheets copy rows of cells between tabs, and quote a cell that holds a line break. */
export function splitClipboard(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [, quoted, bare = "", end] of text
    .replace(/\r\n?/g, "\n")
    .replace(/\n*$/, "\n")
    .matchAll(CELL)) {
    row.push((quoted?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim());
    if (end === "\t") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

/** Goes by the headings if there are any, else by the grid's own order of columns. */
export function readBlock(table: readonly string[][], target: Target): Block {
  const parted = partNamesFromResults(table);
  const byHeadings = holdsResults(parted[0] ?? [], target) ? null : readByHeadings(parted, target);
  const block = byHeadings ?? readByPosition(parted, target);
  const besideNames = block.rows.map(({ printed = "" }) => readHeading(printed).units).filter(findMeasure);
  return {
    ...block,
    rows: withDecimalPoints(block.rows),
    units: [...new Set([...block.units, ...besideNames])],
  };
}

function isResult(text: string): boolean {
  return /^[<>≤≥]/.test(text) || looksLikeResult(text) || isUntested(text);
}

/** `Arsenic | <LOQ` is a result, though `LOQ` is a heading. */
function holdsResults(row: readonly string[], { isAnalyte }: Target): boolean {
  return row.some(isResult) || isAnalyte?.(row[0] ?? "") === true;
}

/** Text from a PDF or an email has a space, not a tab, between `Lead` and `0.9`. */
function partNamesFromResults(table: readonly string[][]): readonly string[][] {
  const parted = table.map(([line = "", ...others]) => {
    const [, name, result = ""] = /^(.*?\p{L}.*?) ((?:[<>≤≥]=? )?\S+)$/u.exec(line) ?? [];
    return others.length === 0 && name && !isResult(line) && isResult(result) ? [name, result] : [];
  });
  return parted.every((cells) => cells.length > 0) ? parted : table;
}

/** As in a file, the figures of the whole block say whether 1,234 has a decimal comma. */
function withDecimalPoints(rows: Block["rows"]): Block["rows"] {
  const style = inferNumberStyle(
    rows.flatMap(({ figures }) => figures.map(([, text]) => text)),
    undefined,
  );
  if (style === "point") return rows;
  function settle(text: string): string {
    const amount = readAmount({ cell: text, column: "", units: "" }, { style, stated: false });
    return amount && !text.includes(".") ? text.replace(",", ".") : text;
  }
  return rows.map((row) => ({ ...row, figures: row.figures.map(([key, text]) => [key, settle(text)]) }));
}

function readByHeadings(
  [first = [], ...all]: readonly string[][],
  { columns, sample }: Target,
): Block | null {
  const { found, rest: unknown } = findColumns(first.map((text, index) => ({ ...readHeading(text), index })));
  const ofSamples = unknown.filter(({ key }) => ID_KEYS.includes(key) || key === "samplename");
  const others = unknown.filter((column) => !ofSamples.includes(column));
  // Labs often use only the unit as the heading of the results column.
  const byUnit = found.value ? undefined : others.find(({ printed }) => findMeasure(printed));
  if (byUnit) found.value = { ...byUnit, units: byUnit.printed };
  // Only a control has an expected amount.
  if (found.expected && !columns.includes("expected")) {
    others.push(found.expected);
    delete found.expected;
  }
  const { analyte, units, qualifiers, ...figures } = found;
  if (!analyte && Object.keys(figures).length === 0) return null;
  const rest = rowsOfSample(all, ofSamples, sample);

  // The column of names often goes without a heading, or with the assay's.
  const unclaimed = others.filter((other) => other !== byUnit);
  const ofNames = unclaimed.find(({ index }) => holdsNames(rest.map((cells) => cells[index] ?? "")));
  const names = analyte?.index ?? (first[0] === "" ? 0 : ofNames?.index);
  const ignored = unclaimed.flatMap(({ printed, index }) => (index !== names && printed) || []);
  if (names !== undefined && columns.includes("value") && !figures.value && ignored.length > 0) {
    throw new Unreadable('No column is headed "Result". Rename the one that holds the results.');
  }
  const qualifier = qualifiers && rest.map((cells) => cells[qualifiers.index] ?? "").find(changesMeaning);
  if (qualifier) {
    throw new Unreadable(
      `The qualifier ${quote(qualifier)} changes what its result means. Write that into the result, as ND or <0.05.`,
    );
  }
  for (const column of unclaimed) requireIgnorable(column, rest);
  if (rest.length < all.length) ignored.push("the rows of other samples");
  const rows = names === undefined ? rest : rest.filter((cells) => cells.some(Boolean));
  const headed = Object.entries({ ...figures, ...(qualifiers && { qualifiers }) });
  const stated = [
    ...headed.map(([, each]) => each.units),
    ...rows.map((cells) => units && cells[units.index]),
  ];
  return {
    rows: rows.map((cells) => ({
      printed: names === undefined ? undefined : (cells[names] ?? ""),
      figures: headed.map(([key, { index }]) => [key, cells[index] ?? ""]),
    })),
    units: stated.flatMap((unit) => unit || []),
    ignored,
  };
}

/** A name counts only in a row with no id, since two samples may share one. */
function rowsOfSample(rows: string[][], columns: readonly Column[], own: Target["sample"]): string[][] {
  const idColumns = columns.filter(({ key }) => ID_KEYS.includes(key));
  const labels = rows.map((cells) => {
    const textsIn = (some: readonly Column[]) => some.flatMap(({ index }) => cells[index] || []);
    return textsIn(idColumns).length > 0 ? textsIn(idColumns) : textsIn(columns);
  });
  const [first, second] = new Set(labels.flatMap(([label]) => label ?? []));
  if (first === undefined) return rows;
  if (!own) {
    if (second === undefined) return rows;
    throw new Unreadable(
      `The block has rows of both ${quote(first)} and ${quote(second)}. Copy those of one.`,
    );
  }
  const isOwn = (texts: string[]) => texts.some((text) => own.ids.some((id) => isSameName(id, text)));
  const isNamesake = ([text = ""]: string[]) => own.name !== null && isSameName(own.name, text);
  const fits = labels.some(isOwn) ? isOwn : isNamesake;
  if (!labels.some(fits)) {
    throw new Unreadable(
      `The block is of ${quote(first)}, and this sample is ${own.ids[0]}. If it is the same, copy it without the column of samples.`,
    );
  }
  if (second !== undefined && rows.some((cells, at) => labels[at]?.length === 0 && cells.some(Boolean)))
    throw new Unreadable("A row names no sample, and others name several. Fill in its sample.");
  return rows.filter((_, at) => labels[at]?.length === 0 || fits(labels[at] ?? []));
}

/** A column that bears on the verdict cannot simply be left out. */
function requireIgnorable(column: Column, rows: readonly string[][]): void {
  const isDilution = (text: string) => DILUTION_KEYS.includes(column.key) && mayBeFactor(text);
  const text = rows
    .map((cells) => cells[column.index] ?? "")
    .find((each) => saysFail(column, each) || isDilution(each));
  if (!text) return;
  throw new Unreadable(
    `The column ${quote(column.printed)} says ${quote(text)}, which the grid would ignore. Import it as a file, or copy it without that column.`,
  );
}

function changesMeaning(qualifier: string): boolean {
  return /^(?:[<>≤≥]=?|UJ?)$/i.test(qualifier) || /^(?:not_|below_|above_)/.test(findingOf(qualifier) ?? "");
}

function readByPosition(table: readonly string[][], { columns, column }: Target): Block {
  const named = column === undefined || (column === 0 && startsWithNames(table));
  const keys = named ? columns : columns.slice(column);
  const units: string[] = [];
  const rows = (named ? table.filter((cells) => cells.some(Boolean)) : table).map((cells) => {
    const given = named ? cells.slice(1) : cells;
    // `Lead | 0.9 | ppm`: the unit is not the row's LOD.
    const unit = findMeasure(given[1] ?? "") && given[1];
    if (unit) units.push(unit);
    const texts = unit ? given.toSpliced(1, 1) : given;
    if (texts.slice(keys.length).some(Boolean)) {
      throw new Unreadable(
        "The block is wider than the grid. Copy it with its headings, or add columns first.",
      );
    }
    // After a name and a result, a lab's sheet may have an LOD, an LOQ or a limit.
    if (named && keys.includes("value") && keys.includes("lod") && texts.slice(1).some(Boolean)) {
      throw new Unreadable(
        "Without headings, what follows each result could be an LOD, an LOQ or a limit. Copy the block with its headings.",
      );
    }
    const figures = texts.slice(0, keys.length).map((text, at): [string, string] => [keys[at] ?? "", text]);
    return { printed: named ? (cells[0] ?? "") : undefined, figures };
  });
  return { rows, units, ignored: [] };
}

function startsWithNames(table: readonly string[][]): boolean {
  return table.some((cells) => cells.length > 1) && holdsNames(table.map(([lead = ""]) => lead));
}

function holdsNames(column: readonly string[]): boolean {
  const texts = column.filter(Boolean);
  return texts.filter((text) => /\p{L}/u.test(text) && !isResult(text)).length * 2 > texts.length;
}
