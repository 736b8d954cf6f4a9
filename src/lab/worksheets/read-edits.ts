import { type ApiError, invalidFields } from "../../platform/api-error.ts";
import { aboutEntry } from "../../platform/forms/json-list.ts";
import { belongsTo } from "../../rules/catalog/catalog.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import { quote } from "../../rules/results/remarks.ts";
import { Unreadable } from "../../rules/spreadsheets/report.ts";
import { isSameCell } from "../../rules/worksheet/cells.ts";
import { controlNamed, flatCells, keyOf, type RowKey, withCells } from "../../rules/worksheet/rows.ts";
import { assess, columnsOf, MAX_COMPOUNDS } from "../../rules/worksheet/sheet.ts";
import type { SentRow } from "./schemas.ts";
import {
  compoundsIn,
  differs,
  type RowEdit,
  rowName,
  shownValues,
  valuesOf,
  type Worksheet,
} from "./worksheet.ts";

const MAX_NAMED = 20;
const MAX_CONTROL_ROWS = 200;

/** The rows that would change. Refuses them all if any cannot be read or cannot be right. */
export function readEdits(worksheet: Worksheet, sent: readonly SentRow[], catalog: Catalog): RowEdit[] {
  const columns = new Map(columnsOf(worksheet.sheet).map((column) => [column.name, column]));
  const compounds = compoundsIn(worksheet);
  const edits = new Map<string, RowEdit>();
  const faults: string[] = [];

  for (const [index, { sample_id, control, compound, ...cells }] of sent.entries()) {
    function attempt<T>(cell: string, read: () => T): T | undefined {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        faults.push(aboutEntry(index, cell, error.message));
        return undefined;
      }
    }

    const key = attempt("", () => ({
      ...subjectNamed(worksheet, sample_id, control),
      compound: compoundNamed(worksheet, compounds, compound, catalog),
    }));
    if (!key) continue;
    const faultsBefore = faults.length;
    const [before, shown] = [valuesOf(worksheet, key), shownValues(worksheet, key)];
    const typed = Object.entries(flatCells(worksheet.sheet, cells)).map(([name, text]) => [
      name,
      attempt(name, () => {
        const column = columns.get(name);
        if (!column)
          throw new Unreadable(`A worksheet of the kind ${worksheet.sheet.kind} has no such cell.`);
        const value = text?.trim() ? column.read(text.trim()) : null;
        return isSameCell(value, before[name]) ? before[name] : value;
      }),
    ]);
    const after = withCells(shown, Object.fromEntries(typed));
    const fault = edits.has(keyOf(key))
      ? `${rowName(key)} is listed twice.`
      : faults.length === faultsBefore && assess(worksheet.sheet, after).fault;
    if (fault) faults.push(aboutEntry(index, "", fault));
    edits.set(keyOf(key), { ...key, before, after: typed.length > 0 ? after : before });
  }

  const rows = [...new Map<string, RowKey>([...worksheet.rows, ...edits]).values()];
  if (
    union(
      compounds,
      rows.map(({ compound }) => compound),
    ).length > MAX_COMPOUNDS
  )
    faults.push(`A worksheet has at most ${MAX_COMPOUNDS} compounds.`);
  if (rows.filter(({ control }) => control).length > MAX_CONTROL_ROWS)
    faults.push(`A worksheet has at most ${MAX_CONTROL_ROWS} rows of controls.`);
  if (faults.length > 0) throw invalidFields({ rows: faults.slice(0, MAX_NAMED) });
  return [...edits.values()].filter(({ before, after }) => differs(before, after));
}

export function refusalOfRow(key: RowKey, cause: string): ApiError {
  return invalidFields({ rows: [`${rowName(key)}: ${cause}`] });
}

/** An instrument's file names its controls as it likes, but a row that gives a result must say what it is of. */
function subjectNamed(
  { sheet, sampleIds }: Worksheet,
  sampleId: string | null | undefined,
  label: string | null | undefined,
): Omit<RowKey, "compound"> {
  const [sample_id, control] = [sampleId?.trim() || null, label?.trim() || null];
  if ((sample_id === null) === (control === null)) throw new Unreadable("Give either sample_id or control.");
  if (sample_id !== null && !sampleIds.includes(sample_id))
    throw new Unreadable(`${quote(sample_id)} is not in this batch.`);
  if (control !== null && sampleIds.includes(control.toUpperCase()))
    throw new Unreadable(`${control} is a sample. Give it as sample_id.`);
  if (control !== null && sheet.kind !== "preparation" && !controlNamed(control, sampleIds))
    throw new Unreadable(`${quote(control)} is no control. Label it as the run list does.`);
  return { sample_id, control };
}

function compoundNamed(
  { sheet, category }: Worksheet,
  compounds: readonly (string | null)[],
  name: string | null | undefined,
  catalog: Catalog,
): string | null {
  const [only] = compounds;
  if (!name) {
    if (only !== undefined && compounds.length === 1) return only;
    throw new Unreadable("Give the row's compound, since the worksheet has not just one.");
  }
  if (sheet.kind === "preparation")
    throw new Unreadable("A preparation is for every compound. Leave that out.");
  const found = catalog.find(name);
  if (found && belongsTo(found, category)) return found.name;
  throw new Unreadable(`${quote(name)} is not a compound of ${CATEGORIES[category].title}.`);
}
