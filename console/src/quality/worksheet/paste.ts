import { keyOf, readHeading } from "../../../../src/rules/spreadsheets/cells/heading.ts";
import { looksLikeResult } from "../../../../src/rules/spreadsheets/cells/result.ts";
import { quote, Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { isSameName } from "../../../../src/rules/spreadsheets/spelling.ts";
import type { Column } from "../../../../src/rules/worksheet/kinds.ts";
import { subjectOf } from "../../../../src/rules/worksheet/rows.ts";
import { headingOf } from "../../../../src/rules/worksheet/sheet.ts";
import type { WorksheetRow } from "../../api/client.ts";
import type { Typing } from "./entries.ts";

/** The grid, and the cell with the focus. */
interface Target {
  rows: readonly WorksheetRow[];
  columns: readonly Column[];
  row: number;
  column: number;
}

/** Where a column of the block goes, with any unit that its heading states. */
interface Place {
  column: Column | undefined;
  units?: string;
}

/** Rows go by their samples' ids where the block starts with them, and columns by their headings where it has any. */
export function pastedCells(table: readonly string[][], target: Target): Typing[] {
  const { rows, columns } = target;
  const [first = []] = table;
  const isHeaded = first.some((text) => placeOf(text, columns).column) && !first.some(looksLikeResult);
  const lines = isHeaded ? table.slice(1) : table;
  // One id is enough, so that a mistyped one is refused and does not shift the others.
  const isNamed = lines.some(([lead = ""]) => rows.some((row) => isSameName(subjectOf(row), lead)));
  const places: Place[] = isHeaded
    ? first.slice(Number(isNamed)).map((heading) => requirePlace(heading, columns))
    : columns.slice(target.column).map((column) => ({ column }));
  const seen = new Set<WorksheetRow>();

  return lines.flatMap((cells, at) => {
    if (isNamed && !cells.some(Boolean)) return [];
    const row = isNamed ? rowNamed(cells[0] ?? "", target) : rows[target.row + at];
    if (!row)
      throw new Unreadable(
        `The block has ${lines.length} rows, and ${rows.length - target.row} are left from here.`,
      );
    if (seen.has(row)) throw new Unreadable(`${subjectOf(row)} is in the block twice. Keep one of its rows.`);
    seen.add(row);
    return cells.slice(Number(isNamed)).flatMap((text, place): Typing[] => {
      const { column, units } = places[place] ?? {};
      if (!column && text) throw new Unreadable("The block is wider than the worksheet.");
      return column ? [[row, column, units && /\d$/.test(text) ? `${text} ${units}` : text]] : [];
    });
  });
}

/** Among the rows of the compound that has the focus. */
function rowNamed(name: string, { rows, row: focused }: Target): WorksheetRow {
  const found = rows.find(
    (row) => isSameName(subjectOf(row), name) && row.compound === rows[focused]?.compound,
  );
  if (!found) throw new Unreadable(`${quote(name)} is no sample or control of this batch.`);
  return found;
}

function placeOf(heading: string, columns: readonly Column[]): Place {
  const { key, units, aside } = readHeading(heading);
  const column = columns.find(({ name, title }) => key === keyOf(title) || keyOf(heading) === keyOf(name));
  return { column, units: column?.units && (units || aside) };
}

function requirePlace(heading: string, columns: readonly Column[]): Place {
  const place = placeOf(heading, columns);
  if (place.column || !heading) return place;
  throw new Unreadable(
    `The worksheet has no column ${quote(heading)}. It has ${columns.map(headingOf).join(", ")}.`,
  );
}
