import { listed } from "../../results/remarks.ts";
import type { Row, Sheet } from "../files/sheet.ts";
import {
  type Column,
  type Columns,
  columnFinder,
  columnsOf,
  findPlainColumns,
  SAMPLE_HEADINGS,
} from "../layouts/columns.ts";
import { isLongHeader } from "../layouts/long.ts";
import { findProfile } from "../layouts/profiled.ts";
import { LISTS } from "../lists.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { Unreadable } from "../report.ts";
import { isSameName } from "../spelling.ts";

const OF_A_LIST: Record<string, string> = LISTS.samples.headings;
const asInAList = <Field extends string>(...fields: Field[]) =>
  Object.fromEntries(fields.map((field) => [field, OF_A_LIST[field]])) as Record<Field, string>;

/** Notes and comments are not among them: a former system's may never have been meant for the client. */
export const FIELD_HEADINGS = {
  ...asInAList("name", "type_id", "strain_name", "batch_id", "lot_id", "manifest_id", "purpose"),
  ...asInAList("production_date", "date_samples_collected", "producer_name", "producer_license"),
  ...asInAList("regulator_sample_id", "lims_id"),
  date_received: "date received, received date, receipt date, received on, received",
};

/** What every row of a sample says alike, or leaves empty. */
export const DETAIL_HEADINGS = {
  client: LISTS.clients.headings.name.replace(/, name$/, ""),
  license: `client license, client license number, ${LISTS.clients.headings.license_number}`,
  clientNumber: "client id, client no, client number, customer id, customer no, customer number",
  held: "held, on hold",
  certificate: "certificate, certificate file, coa, coa file, coa filename, pdf, pdf file",
  ...FIELD_HEADINGS,
};

const HEADINGS = {
  id: SAMPLE_HEADINGS.sample,
  formerId: "former id",
  published:
    "date published, published, published on, date reported, report date, reported date, date issued, issue date, issued, date released, coa date, date completed",
  rowStatus: "result status, analyte status, pass fail, verdict, status",
  assayStatus: "category status, assay status, test status",
  sampleStatus: "sample status, overall status, overall result, overall verdict, overall, status, result",
  ...DETAIL_HEADINGS,
};

export type HistoryColumns = Columns<keyof typeof HEADINGS>;
export type Detail = keyof typeof DETAIL_HEADINGS;

const findColumns = columnFinder(HEADINGS);

/** A table of past samples, without their rows. */
export interface HistoryTable {
  sheet: Omit<Sheet, "rows">;
  /** A title there may state the units. */
  above: Row[];
  header: Row;
  columns: HistoryColumns;
  /** Rows of units, LOQs or limits, which hold for every sample. */
  shared: Row[];
}

/** The columns that describe samples, if this row is a header. */
export function historyColumns(row: Row, options: ReadOptions): HistoryColumns | undefined {
  const all = columnsOf(row).filter(({ printed }) => !isSkipped(options, printed));
  // Where a row is one result, "Name" may head the analytes, and "Result" is no verdict.
  const analyte = isLongHeader(all) ? findPlainColumns(all).found.analyte : undefined;
  const { found } = findColumns(
    all.filter((each) => !analyte || (each !== analyte && each.key !== "result")),
  );
  const id = pointedSample(row, all, options) ?? found.id;
  return id && Object.keys(found).length > 1 ? { ...found, id } : undefined;
}

function pointedSample(row: Row, all: readonly Column[], options: ReadOptions): Column | undefined {
  const settings = findProfile({ place: { file: "" }, rows: [row] }, options)?.settings;
  const heading = settings?.headings[(settings.columns?.sample ?? 0) - 1];
  return heading ? all.find(({ printed }) => isSameName(printed, heading)) : undefined;
}

export function requireColumns(columns: HistoryColumns): void {
  const needed = {
    Client: columns.client ?? columns.license,
    Type: columns.type_id,
    "Date Published": columns.published,
    Status: columns.rowStatus ?? columns.assayStatus ?? columns.sampleStatus,
  };
  const missing = Object.entries(needed).flatMap(([heading, column]) => (column ? [] : `"${heading}"`));
  if (missing.length > 0) throw new Unreadable(`The table lacks ${listed(missing)}. Add or rename columns.`);
}
