import { comparable } from "../../samples/entry-warnings.ts";
import { keyOf } from "../cells/heading.ts";
import { looksLikeUnit } from "../cells/unit.ts";
import { filledTexts, type Row, textAt } from "../files/sheet.ts";
import { BOUND_HEADINGS, type Column, columnsOf, keysOf, textIn } from "../layouts/columns.ts";
import { findProfile } from "../layouts/profiled.ts";
import { isAligned } from "../layouts/table.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { emptyReport, quote, Unreadable } from "../report.ts";
import { isStatistic } from "../runs/controls.ts";
import { DETAIL_HEADINGS, type Detail, type HistoryTable, historyColumns, requireColumns } from "./header.ts";
import { describeSamples, type Entry, type PastSample } from "./past-sample.ts";
import { problem, type Remark, remarksIn } from "./remarks.ts";

const MOST_ROWS_ABOVE = 50;
const MOST_ROWS_OF_A_SAMPLE = 2000;
const MOST_SHARED_ROWS = 20;
const MOST_STRAY_ROWS = 1000;
const BOUND_KEYS = keysOf(Object.values(BOUND_HEADINGS).join());

export interface Registered {
  table: HistoryTable;
  samples: PastSample[];
  /** About rows that are no sample's. */
  remarks: Remark[];
}

/** Both throw `Unreadable` where no sample of the table can be trusted. */
export interface Register {
  take(row: Row): void;
  finish(): Registered;
}

/** Where the rows wait until their results are read, by their sample's `index`. */
type Keep = (index: number, row: Row) => void;

/** Sorts a table's rows to their samples, in whatever order they come. It holds the samples' details, and no row. */
export function createRegister(
  sheet: HistoryTable["sheet"],
  options: ReadOptions,
  mostSamples: number,
  keep: Keep,
): Register {
  let body: Register | undefined;
  const above: Row[] = [];
  const noHeader = () => new Unreadable('No row has headings such as "Sample ID" and "Client". Add one.');
  return {
    take(row) {
      if (body) return body.take(row);
      const columns = historyColumns(row, options);
      if (columns) {
        requireColumns(columns);
        body = registerBody({ sheet, above, header: row, columns, shared: [] }, options, mostSamples, keep);
      } else if (above.push(row) > MOST_ROWS_ABOVE) throw noHeader();
    },
    finish() {
      if (!body) throw noHeader();
      return body.finish();
    },
  };
}

function registerBody(table: HistoryTable, options: ReadOptions, mostSamples: number, keep: Keep): Register {
  const { sheet, header, columns } = table;
  const details = (Object.keys(DETAIL_HEADINGS) as Detail[]).flatMap((name) => {
    const column = columns[name];
    return column ? { name, column } : [];
  });
  // The readers of results would take a license for a figure, or a type for a control's.
  const withheld = new Set(
    [
      ...details.map(({ column }) => column),
      ...columnsOf(header).filter(({ printed }) => isSkipped(options, printed)),
      ...[columns.published, columns.formerId],
    ].map((column) => column?.index),
  );
  withheld.delete(columns.id?.index);
  const entries = new Map<string, Entry>();
  const remarks: Remark[] = [];
  const misaligned = new Map<string, Remark>();
  let [latest, unclaimed]: [Entry?, Remark?] = [];
  let strays = 0;
  const placeOf = (row: Row, column?: Column) => ({
    ...sheet.place,
    row: row.number,
    column: column?.printed,
  });

  function spoil(entry: Entry | undefined, remark: Remark): void {
    if (entry) entry.fault ??= remark;
  }

  function noteStray(remark: Remark): Remark {
    if (++strays > MOST_STRAY_ROWS)
      throw new Unreadable(
        `Over ${MOST_STRAY_ROWS} rows belong to no sample. Row ${remark.place.row}: ${remark.cause}`,
      );
    remarks.push(remark);
    return remark;
  }

  /** Any of its cells may be its sample's id. */
  function takeIfMisaligned(row: Row): boolean {
    if (row.cells.length <= header.cells.length) return false;
    const report = emptyReport();
    isAligned({ sheet: { ...sheet, rows: [] }, header, rows: [], report }, row);
    const [remark] = remarksIn(report);
    if (!remark) return false;
    noteStray(remark);
    for (const text of filledTexts(row)) misaligned.set(text.toUpperCase(), remark);
    return true;
  }

  /** For a row that has no date and names no known sample. */
  function takeIfOfNoSample(row: Row, id: string): boolean {
    const texts = filledTexts(row);
    if (texts.join() === filledTexts(header).join()) return true;
    if (historyColumns(row, options))
      throw new Unreadable(`Row ${row.number} has other headings. Put each table in a file of its own.`);
    if (BOUND_KEYS.includes(keyOf(texts[0] ?? "")) || texts.every(looksLikeUnit)) {
      if (table.shared.push(row) > MOST_SHARED_ROWS)
        throw new Unreadable("Many rows hold only units or limits. Keep one of each, under the headings.");
    } else if (texts.length === 1 || isStatistic(texts[0] ?? "")) {
      noteStray({ kind: "set_aside", place: placeOf(row), cause: "Not a row of a sample." });
    } else if (id === "") takeNameless(row);
    else return false;
    return true;
  }

  /** It may be the failing result of the sample above it, or of the one below. */
  function takeNameless(row: Row): void {
    const cause = "The row names no sample, so those beside it may lack a result. Fill in its id.";
    unclaimed = noteStray(problem(placeOf(row, columns.id), cause));
    spoil(latest, unclaimed);
  }

  function open(id: string, row: Row): Entry {
    if (entries.size >= mostSamples)
      throw new Unreadable(`The table has more than ${mostSamples} samples, which is the limit. Split it.`);
    const entry = {
      index: entries.size,
      id,
      place: placeOf(row),
      rows: 0,
      details: {},
      published: new Map(),
    };
    entries.set(id.toUpperCase(), entry);
    return entry;
  }

  function add(entry: Entry, row: Row, published: string): void {
    if (++entry.rows > MOST_ROWS_OF_A_SAMPLE) {
      spoil(entry, problem(entry.place, `A sample has at most ${MOST_ROWS_OF_A_SAMPLE} rows.`));
      return;
    }
    for (const { name, column } of details) {
      const [text, earlier] = [textAt(row, column.index), entry.details[name]];
      if (text === "" || text === earlier) continue;
      if (earlier === undefined) entry.details[name] = text;
      else if (!entry.fault && comparable(text) !== comparable(earlier)) {
        const cause = `The sample has ${quote(text)} here and ${quote(earlier)} above. Make them agree, or leave the column out with the "skip" option.`;
        spoil(entry, { ...problem(placeOf(row, column), cause), group: "rows differ" });
      }
    }
    if (published) entry.published.set(published.slice(0, 10), published);
    const cells = row.cells.map((cell, index) => (withheld.has(index) ? "" : cell));
    keep(entry.index, { number: row.number, cells });
  }

  return {
    take(row) {
      if (takeIfMisaligned(row) || (options.hidden === "skip" && sheet.hiddenRows?.has(row.number))) return;
      const id = textIn(row, columns.formerId) || textIn(row, columns.id);
      const published = textIn(row, columns.published);
      const known = entries.get(id.toUpperCase());
      if (!known && !/\d/.test(published) && takeIfOfNoSample(row, id)) return;
      if (id === "") return takeNameless(row);
      latest = known ?? open(id, row);
      if (unclaimed) spoil(latest, unclaimed);
      unclaimed = undefined;
      add(latest, row, published);
    },
    finish() {
      if (entries.size === 0 && remarks.length === 0)
        throw new Unreadable("There are no samples below the headings.");
      for (const [key, remark] of misaligned) spoil(entries.get(key), remark);
      const order =
        options.dateOrder ?? findProfile({ ...sheet, rows: [header] }, options)?.settings.date_order;
      return { table, samples: describeSamples([...entries.values()], columns, order), remarks };
    },
  };
}
