import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import { compare, isNegative, isZero, ONE } from "../../results/fraction.ts";
import { hasLimit } from "../../results/judging/apply-limits.ts";
import { checkLimits } from "../../results/limits/check-limits.ts";
import type { LimitEntry } from "../../results/limits/limit-set.ts";
import type { Amount, Figure } from "../cells/amount.ts";
import { BOUND_NAMES, type Bounds, readBounds, saysExempt } from "../cells/bound.ts";
import { findCategory } from "../cells/category.ts";
import { type Notation, readNumberIn } from "../cells/number.ts";
import { findMeasure, readMeasure } from "../cells/unit.ts";
import { categoryAmong } from "../compounds/identify-compounds.ts";
import { createNames } from "../compounds/names.ts";
import { chooseUnit, express, expressAll } from "../figures/express.ts";
import { readSheets } from "../files/read-sheets.ts";
import { filledTexts, type InputFile, type Row, type Sheet, textOf } from "../files/sheet.ts";
import { groupProblems } from "../group-problems.ts";
import { boundsIn, refuseUnreadLimits, withBoundUnits } from "../layouts/bounds.ts";
import {
  ANALYTE_HEADINGS,
  BOUND_HEADINGS,
  BOUND_UNIT_HEADINGS,
  columnFinder,
  columnsOf,
  figuresIn,
  textIn,
} from "../layouts/columns.ts";
import {
  isAligned,
  noteUnreadColumns,
  placeOf,
  setAsideText,
  type Table,
  withUnitsRow,
} from "../layouts/table.ts";
import { HIDDEN_CAUSE, isSkipped, type ReadOptions } from "../options.ts";
import { notationOf } from "../read-sheet.ts";
import { addNote, attempt, emptyReport, type Place, quote, type Report, Unreadable } from "../report.ts";

const SET_HEADINGS = {
  limit_per_serving: "limit per serving, per serving",
  limit_per_container: "limit per container, per container, limit per package",
  required: "required, mandatory",
  no_limit: "no limit, exempt, exempted, exemption",
  max_loq: "max loq, maximum loq, highest loq, loq max, max allowed loq, required loq, loq limit",
  uncertainty_percent: "relative uncertainty, uncertainty percent",
  citation: "citation",
};

const findColumns = columnFinder({
  ...ANALYTE_HEADINGS,
  ...BOUND_HEADINGS,
  ...BOUND_UNIT_HEADINGS,
  ...SET_HEADINGS,
});

const NO_HEADER =
  'No header was found. A limit set needs a column "Analyte" and one such as "Limit", "LOD" or "LOQ".';

interface LimitRow {
  readonly place: Place;
  readonly name: string;
  readonly cas: string;
  readonly category: AssayCategory | undefined;
  readonly units: string;
  /** Its table has a column of limits, and not only of LODs and LOQs. */
  readonly hasLimits: boolean;
  readonly bounds: ReturnType<typeof boundsIn>;
  readonly others: Partial<Record<keyof typeof SET_HEADINGS, Figure>>;
  readonly notation: Notation;
}

/**
 * Reads a limit set, one row per compound. Any problem gives no limits at all, since a missing one would pass
 * anything.
 */
export function readLimits(
  file: InputFile,
  catalog: Catalog,
  options: ReadOptions = {},
): { limits: LimitEntry[]; report: Report } {
  const report = emptyReport();
  const finish = groupProblems(report);
  const names = createNames(catalog, options.aliases, report);
  const sheets = readSheets(file, report, options).map((sheet) => ({
    sheet,
    tables: tablesOf(sheet, report),
  }));
  const hasTable = sheets.some(({ tables }) => tables.length > 0);
  for (const { sheet, tables } of sheets) {
    if (tables.length === 0) addNote(report, hasTable ? "set_aside" : "problems", sheet.place, NO_HEADER);
  }

  const rows = sheets.flatMap(({ tables }) => tables.flatMap((table) => rowsOf(table, options)));
  const named = rows.flatMap((row) => {
    const compound = attempt(report, row.place, () => names.compound(row.name, row.cas, row.category));
    return compound ? { row, compound } : [];
  });
  const neighbors = new Set(
    named.flatMap(
      ({ row, compound }) => row.category ?? (compound.otherCategories.length ? [] : compound.category),
    ),
  );
  const limits = new Map<string, { entry: LimitEntry; place: Place }>();
  for (const { row, compound } of named) {
    const bounds = readBounds(row.bounds, findMeasure(row.units), row.notation, (figure, read) =>
      attempt(report, { ...row.place, column: figure.column }, read),
    );
    if (!bounds) continue;
    attempt(report, row.place, () => {
      const entry = entryOf(
        row,
        bounds,
        compound.name,
        row.category ?? categoryAmong(compound, neighbors),
        catalog,
      );
      const key = `${entry.category} ${entry.name}`;
      const first = limits.get(key);
      if (first)
        throw new Unreadable(`${compound.displayName} is here and in row ${first.place.row}. Keep one.`);
      limits.set(key, { entry, place: row.place });
      if (row.hasLimits && !hasLimit(entry) && !entry.no_limit) {
        addNote(
          report,
          "left_out",
          row.place,
          `${compound.displayName} has no limit here, so this file fails no result of it. If the rule sets none, write "Exempt".`,
        );
      }
    });
  }
  if (limits.size === 0 && report.counts.problems === 0) {
    addNote(report, "problems", { file: file.name }, "There are no limits under the header.");
  }
  finish();
  return {
    limits: report.counts.problems > 0 ? [] : Array.from(limits.values(), ({ entry }) => entry),
    report,
  };
}

function tablesOf(sheet: Sheet, report: Report): Table[] {
  const tables: (Table & { rows: Row[] })[] = [];
  const above: Row[] = [];
  for (const row of sheet.rows) {
    const { found } = findColumns(columnsOf(row));
    const hasLimits = [...BOUND_NAMES, ...Object.keys(SET_HEADINGS)].some((role) => role in found);
    if ((found.analyte ?? found.cas) && hasLimits) tables.push({ sheet, header: row, rows: [], report });
    else (tables.at(-1)?.rows ?? above).push(row);
  }
  if (tables.length > 0) for (const row of above) setAsideText(sheet, row, report);
  return tables;
}

function rowsOf(table: Table, options: ReadOptions): LimitRow[] {
  const { sheet, report } = table;
  const { columns, rows } = withUnitsRow(table, columnsOf(table.header));
  const { found: all, rest } = findColumns(columns);
  const found = withBoundUnits(all);
  const hasLimits = (found.limit ?? found.limitrangelow ?? found.limitrangehigh) !== undefined;
  const hiddenColumn = Object.values(found).find((column) => sheet.hiddenColumns?.has(column.index));
  if (hiddenColumn && options.hidden !== "read") {
    const cause = 'The column is hidden. Show it or remove it, or have it read with the "hidden" option.';
    addNote(report, "problems", placeOf(sheet, table.header, hiddenColumn.printed), cause);
  }
  refuseUnreadLimits(table, rest);
  noteUnreadColumns(table, [...rest, ...(found.uncertainty ? [found.uncertainty] : [])]);
  const boundsOf = (row: Row) => boundsIn(row, { ...found, uncertainty: undefined });
  const figures = rows.flatMap((row) =>
    [...Object.values(boundsOf(row)), figuresIn(row, found, SET_HEADINGS).max_loq].flatMap(
      (figure) => figure?.cell ?? [],
    ),
  );
  const notation = notationOf(sheet, figures, options);

  return rows.flatMap((row): LimitRow | [] => {
    const [place, cas] = [placeOf(sheet, row), textIn(row, found.cas)];
    const name = textIn(row, found.analyte) || cas;
    if (filledTexts(row).length === 1) setAsideText(sheet, row, report);
    else if (isSkipped(options, name))
      addNote(report, "left_out", place, `${quote(name)} was skipped, as asked.`);
    else if (options.hidden !== "read" && sheet.hiddenRows?.has(row.number)) {
      if (options.hidden) addNote(report, "left_out", place, "It is hidden, and was skipped, as asked.");
      else addNote(report, "problems", place, HIDDEN_CAUSE);
    } else if (isAligned(table, row)) {
      const category = findCategory(textIn(row, found.category)) ?? options.category;
      const units = textIn(row, found.units) || options.units || "";
      return {
        place,
        name,
        cas,
        hasLimits,
        category,
        units,
        bounds: boundsOf(row),
        others: figuresIn(row, found, SET_HEADINGS),
        notation,
      };
    }
    return [];
  });
}

function entryOf(
  row: LimitRow,
  bounds: Bounds,
  name: string,
  category: AssayCategory,
  catalog: Catalog,
): LimitEntry {
  const { amounts, words } = bounds;
  const {
    limit_per_serving,
    limit_per_container,
    required,
    no_limit,
    max_loq,
    uncertainty_percent,
    citation,
  } = row.others;
  const maxLoq = max_loq && readLoq(max_loq, row);
  const isExempt = saysExempt(textOf(row.bounds.limit?.cell ?? "")) || (no_limit && marksExempt(no_limit));
  const all = [...Object.values(amounts), ...(maxLoq ? [maxLoq] : [])];
  const needsUnit = all.some(({ measure, value }) => !measure && !isZero(value));
  if (needsUnit && row.units && CATEGORIES[category].units.length > 1) readMeasure(row.units);
  const units = chooseUnit(
    category,
    [amounts.limit, ...all].map((amount) => amount?.measure),
  );
  const entry: LimitEntry = {
    category,
    name,
    units,
    ...expressAll(amounts, category, units),
    ...words,
    ...(limit_per_serving && { limit_per_serving: milligrams(limit_per_serving, row.notation) }),
    ...(limit_per_container && { limit_per_container: milligrams(limit_per_container, row.notation) }),
    ...(required && { required: yesOrNo(required) }),
    ...(maxLoq && { max_loq: express(maxLoq, category, units) }),
    ...(uncertainty_percent && { uncertainty_percent: percent(uncertainty_percent, row.notation) }),
    ...(citation && { citation: textOf(citation.cell) }),
    ...(isExempt !== undefined && { no_limit: isExempt }),
  };
  if (no_limit && marksExempt(no_limit) && hasLimit(entry))
    throw new Unreadable(`It has a limit, and ${quote(no_limit.column)} says that it has none. Keep one.`);
  // "No limit" beside a limit per serving speaks only of the concentration.
  if (hasLimit(entry)) delete entry.no_limit;
  const checked = checkLimits([entry], catalog);
  if (!checked.ok) throw new Unreadable(checked.faults.map((fault) => fault.error_message).join(" "));
  return entry;
}

/** Its unit is its own, else its heading's, else the row's. */
function readLoq(figure: Figure, { units, notation }: LimitRow): Amount | undefined {
  const cell = typeof figure.cell === "string" ? figure.cell.replace(/^(?:≤|<=) ?/, "") : figure.cell;
  return readBounds({ loq: { ...figure, cell } }, findMeasure(units), notation, (_, read) => read())?.amounts
    .loq;
}

function milligrams(figure: Figure, notation: Notation): string {
  const number = /^(?:mg)?$/i.test(figure.units) ? readNumberIn(figure.cell, notation, / ?mg$/i) : null;
  if (number && !isNegative(number.value)) return number.text;
  throw new Unreadable(
    `${quote(figure.column)} needs a number of milligrams, and has ${quote(textOf(figure.cell))}.`,
  );
}

function percent(figure: Figure, notation: Notation): string {
  const number = readNumberIn(figure.cell, notation, / ?%$/);
  // A bare 0.1 is as likely a fraction, such as a cell that is formatted as 10 %.
  if (number && compare(number.value, ONE) >= 0) return number.text;
  throw new Unreadable(
    `${quote(figure.column)} needs a percentage of 1 or more, and has ${quote(textOf(figure.cell))}.`,
  );
}

function marksExempt(figure: Figure): boolean {
  return saysExempt(textOf(figure.cell)) || yesOrNo(figure);
}

function yesOrNo(figure: Figure): boolean {
  const text = textOf(figure.cell);
  if (/^(?:y|yes|true|x|1)$/i.test(text)) return true;
  if (/^(?:n|no|false|0)$/i.test(text)) return false;
  throw new Unreadable(`${quote(figure.column)} needs yes or no, and has ${quote(text)}.`);
}
