import type { Catalog } from "../../catalog/compound.ts";
import { WORDS } from "../../results/judging/amount.ts";
import type { Results } from "../../results/lab-data.ts";
import { AT_LEAST } from "../../results/shown.ts";
import { createNames } from "../compounds/names.ts";
import { type Row, textOf } from "../files/sheet.ts";
import { type Context, type SheetReading, sampleLabel } from "../layouts/reading.ts";
import type { ReadOptions } from "../options.ts";
import { readSample } from "../read-sample.ts";
import { readSheet } from "../read-sheet.ts";
import { addNote, attempt, emptyReport, quote, type Report } from "../report.ts";
import { asIssued } from "./as-issued.ts";
import type { HistoryTable } from "./header.ts";
import type { PastSample } from "./past-sample.ts";
import { type Remark, remarksIn } from "./remarks.ts";
import { readVerdicts } from "./verdicts.ts";
import { keepingWordedLimits } from "./worded-limits.ts";

/** Columns of Assay's export that repeat a result in another unit or on another basis. */
const RESTATED = ["secondary_result", "secondary_units", "as_received_result"];

const NO_LAYOUT = 'The sample has several rows, and no columns such as "Analyte" and "Result" were found.';

export interface Issued {
  /** Not to be stored if a remark is a problem. */
  results: Results;
  remarks: Remark[];
}

export interface IssuedReader {
  read(samples: readonly PastSample[], rowsOf: (index: number) => Row[]): Issued[];
  /** It grows as samples are read. */
  readonly unknownNames: Report["unknown_names"];
}

/** Reads a few samples' rows at a time, as a sheet of their own, with the readers of any import. */
export function createIssuedReader(table: HistoryTable, catalog: Catalog, given: ReadOptions): IssuedReader {
  const options = { ...given, finalConcentrations: true };
  const ofNames = emptyReport();
  const names = createNames(catalog, options.aliases, ofNames);
  const statuses = [table.columns.rowStatus, table.columns.assayStatus, table.columns.sampleStatus];
  const statusCells = new Set(statuses.map((column) => column?.index));

  function readLayout(rows: readonly Row[]) {
    const report = emptyReport();
    const skip = [...(options.skip ?? []), ...RESTATED];
    const context: Context = { options: { ...options, skip }, names, report, lacking: [] };
    const body = rows.map(({ number, cells }) => ({
      number,
      cells: cells.map((cell, index) => (statusCells.has(index) ? "" : cell)),
    }));
    const sheet = { ...table.sheet, rows: [...table.above, table.header, ...table.shared, ...body] };
    const found = attempt(report, sheet.place, () => readSheet(sheet, [sheet], context));
    for (const { place, cause } of context.lacking) addNote(report, "problems", place, cause);
    const readings = new Map<number | undefined, SheetReading[]>(rows.map(({ number }) => [number, []]));
    for (const reading of found?.readings ?? []) readings.get(reading.place.row)?.push(reading);
    return { found, readings, remarks: remarksIn(report) };
  }

  function read(samples: readonly PastSample[], rowsOf: (index: number) => Row[]): Issued[] {
    const withRows = samples.map((sample) => ({ ...sample, rows: rowsOf(sample.index) }));
    const { found, readings, remarks } = readLayout(withRows.flatMap(({ rows }) => rows));
    return withRows.map(({ id, place, rows }) => {
      const report = emptyReport();
      const verdicts = readVerdicts(table, rows, report);
      if (!found && rows.length > 1) addNote(report, "problems", place, NO_LAYOUT);
      const own = rows.flatMap(({ number }) => readings.get(number) ?? []);
      const label = sampleLabel([id], []);
      const figures = own.flatMap((reading) =>
        found && isResult(reading, report) ? { reading: onOwnBasis(reading), notation: found.notation } : [],
      );
      const context = { options, names, report, preparation: undefined, choices: new Map() };
      const sample = {
        ids: [id],
        place,
        ...keepingWordedLimits(figures, (readings) => readSample({ label, readings }, context)),
      };
      const results = asIssued(sample, verdicts, catalog, report);
      if (figures.length === 0)
        addNote(report, "left_out", place, "No result was found, so the sample goes in without figures.");
      // What the layout says of no sample's row, such as of a heading, holds for them all.
      const ofLayout = remarks
        .filter(({ place: { row } }) => !readings.has(row) || rows.some(({ number }) => number === row))
        .map((remark): Remark => (remark.kind === "set_aside" ? { ...remark, kind: "left_out" } : remark));
      return { results, remarks: [...ofLayout, ...remarksIn(report, id)] };
    });
  }

  return { read, unknownNames: ofNames.unknown_names };
}

function isResult({ role, name, place, result }: SheetReading, report: Report): boolean {
  const text = textOf(result.cell);
  const isPartial = text.startsWith(AT_LEAST) || text === WORDS.unknown;
  if (!role && !isPartial) return true;
  const why = role
    ? "is marked as no result"
    : "is a total that lacked a part, and is worked out again if it can be";
  addNote(report, "left_out", place, `${quote(name)} ${why}.`);
  return false;
}

/** A dry total says so in its name, whatever the basis of its assay. */
function onOwnBasis(reading: SheetReading): SheetReading {
  if (!reading.info?.reported_as_wet || !reading.name.endsWith("_dry")) return reading;
  const { reported_as_wet: _dry, ...info } = reading.info;
  return { ...reading, info };
}
