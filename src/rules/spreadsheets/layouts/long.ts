import { readHeading } from "../cells/heading.ts";
import { looksLikeResult } from "../cells/result.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import {
  expectedIn,
  factorsIn,
  type InstrumentColumns,
  injectionIn,
  isNoAnalyte,
  measured,
} from "../instruments/injection.ts";
import { hasNumber } from "../instruments/outline.ts";
import type { Vendor } from "../instruments/vendors.ts";
import { addNote } from "../report.ts";
import { isStatistic } from "../runs/controls.ts";
import { boundsIn } from "./bounds.ts";
import { type Column, figureIn, figuresIn, findPlainColumns, INFO_HEADINGS, textIn } from "./columns.ts";
import { doubtFinder, doubtOfUnits, failureFinder } from "./doubts.ts";
import { readLongHeader } from "./long-header.ts";
import type { Context, SheetReading } from "./reading.ts";
import { isResultColumn } from "./result-column.ts";
import { roleIn } from "./row-role.ts";
import { hasSampleColumn, isAligned, placeOf, sampleIn, setAsideText, type Table } from "./table.ts";
import type { Titles } from "./titles.ts";

/** One row a result. A table of areas counts too, so that it is refused for what it is. */
export function isLongHeader(columns: readonly Column[]): boolean {
  if (!columns.some((column) => isResultColumn(column) || /^(?:peak)?area$/.test(column.key))) return false;
  const { analyte, cas } = findPlainColumns(columns).found;
  const isOnlyName = analyte?.key === "name" && !columns.some(isResultColumn);
  return Boolean(analyte ?? cas) && !isOnlyName;
}

/** Reads a table with one row a result, whether a person laid it out or a vendor's program did. */
export function readLong(table: Table, titles: Titles, context: Context, vendor?: Vendor): SheetReading[] {
  const { sheet, report } = table;
  const header = readLongHeader(table, context, vendor);
  if (!header) return [];
  const { found, result, unitsColumn } = header;
  const named = hasSampleColumn(found) || Boolean(vendor && found.dataFile);
  const doubtIn = doubtFinder(header.unread, context.options, found.dilution);
  const failureIn = failureFinder(header.unread.concat(found.qualifier ?? []), context.options);

  return header.rows.flatMap((row): SheetReading | [] => {
    if (titles.take(row, named)) return [];
    const name = nameIn(row, found) || (found.analyte ? "" : (titles.compound ?? ""));
    const text = textIn(row, result);
    // Under columns that were pointed at, an unknown word beside a compound is a result all the same.
    const isPointedAt = table.pointed && text && textIn(row, found.analyte) && context.names.knows(name);
    if (vendor ? !isPointedAt && isNoPeak(row, name, text, vendor, found) : isRemark(row, name, text)) {
      if (!vendor || (name && filledTexts(row).length === 1 && found.analyte))
        setAsideText(sheet, row, report);
      return [];
    }
    const place = placeOf(sheet, row);
    const statistic = [name, filledTexts(row)[0] ?? ""].slice(0, vendor ? 2 : 1).find(isStatistic);
    if (statistic) {
      addNote(report, "set_aside", place, `"${statistic}" is a row of statistics.`);
      return [];
    }
    if (!isAligned(table, row)) return [];
    const sample = !named ? titles.sample() : vendor ? injectionIn(row, found) : sampleIn(row, found);
    const [units = table.units ?? "", ...others] = [
      textIn(row, unitsColumn),
      result.units,
      unitsInName(name),
    ].filter(Boolean);
    const figure = figureIn(row, result, units);
    const factors = [...titles.factors(), ...factorsIn(row, found)];
    const isInjection = header.isInjection || (!found.cq && titles.factors().length > 0);
    return {
      place,
      sample,
      name,
      otherName: textIn(row, found.cas),
      category: textIn(row, found.category),
      role: roleIn(row, found) ?? (isNoAnalyte(name) ? "no analyte" : undefined),
      well: found.cq && textIn(row, found.well),
      doubt:
        (named ? undefined : titles.doubt?.()) ??
        doubtOfUnits(units, others) ??
        doubtIn(row, text, units, name),
      failedIn: failureIn(row),
      qualifier: textIn(row, found.qualifier),
      info: figuresIn(row, found, INFO_HEADINGS),
      bounds: boundsIn(row, found),
      unreadLod: header.unreadLod && boundsIn(row, { ...found, lod: header.unreadLod }).lod,
      result: figure,
      expected: expectedIn(row, found, figure),
      ...(isInjection &&
        measured(row, found, figure, { factors, isVial: result.index === found.vial?.index, vendor })),
    };
  });
}

function nameIn(row: Row, { analyte, cas, mass }: InstrumentColumns): string {
  const name = textIn(row, analyte) || textIn(row, cas);
  return name && mass ? `${name} ${textIn(row, mass)}`.trim() : name;
}

function isRemark(row: Row, name: string, result: string): boolean {
  return name ? filledTexts(row).length === 1 : !looksLikeResult(result);
}

/** An unnamed peak, or a line of the report that stands within a table's columns. */
function isNoPeak(row: Row, name: string, result: string, vendor: Vendor, found: InstrumentColumns): boolean {
  if (new Set(filledTexts(row)).size === 1) return true;
  if (found.cq) return false;
  if (name === "" || name === "?") return true;
  const isWords = !looksLikeResult(result) && !vendor.noFigure?.test(result);
  return isWords && !hasNumber(row) && !textIn(row, found.peakType) && !hasSampleColumn(found);
}

function unitsInName(name: string): string {
  return /[([]/.test(name) ? readHeading(name).units : "";
}
