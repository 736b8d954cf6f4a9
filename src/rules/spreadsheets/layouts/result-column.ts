import { findMeasure, looksLikeUnit } from "../cells/unit.ts";
import { concentrationOf, type InstrumentColumns, NO_CONCENTRATION } from "../instruments/injection.ts";
import { isPrepared } from "../options.ts";
import { addNote, quote } from "../report.ts";
import { type Column, keysOf, textIn } from "./columns.ts";
import { isMeasurement } from "./instrument-signs.ts";
import { type Context, POINT_AT_COLUMNS } from "./reading.ts";
import { placeOf, type Table } from "./table.ts";

const RESULT_KEYS = keysOf(
  "result, results, value, result value, test result, final result, reported result, reported value, measured value, amount, concentration, conc, final conc, final concentration, calc conc, calculated concentration",
);

/** A heading that is only a unit, such as `ppm` or `nM`. */
const isUnit = ({ printed }: Column): boolean =>
  /^[mµμunp]M$/.test(printed) || (/[%/]|^pp/i.test(printed) && findMeasure(printed) !== undefined);

export function isResultColumn(column: Column): boolean {
  return RESULT_KEYS.includes(column.key) || isUnit(column);
}

/** The column of a long table that holds its results. Where there is none for certain, the report says why. */
export function chooseResultColumn(
  table: Table,
  { found, rest }: { found: InstrumentColumns; rest: readonly Column[] },
  { options, lacking }: Context,
): Column | undefined {
  if (found.cq) return { ...found.cq, units: "cq" };
  const place = placeOf(table.sheet, table.header);
  const candidates = rest
    .filter(isResultColumn)
    .filter(({ printed }) => !(found.response && printed === "%"));
  if (!found.final && !found.vial && candidates.length === 0) {
    lacking.push({ place, cause: whyNoResults(table, rest) });
    return undefined;
  }
  const others = found.final ? [found.final] : withoutVerdicts(candidates, table);
  const sideBySide = rest.some((column) => column.key === found.analyte?.key);
  if (sideBySide || !isOneResult(others.map(withUnits))) {
    const headings = others.map((column) => quote(column.printed)).join(", ");
    const remedy = sideBySide ? "Put tables one under another." : "Remove or rename all but one.";
    const cause = `More than one column could hold the analyte or its result (${headings}). ${remedy}`;
    addNote(table.report, "problems", place, cause);
    return undefined;
  }
  const result = concentrationOf({ ...found, final: others[0] }, isPrepared(options));
  return result && withUnits(result);
}

function whyNoResults({ rows }: Table, unread: readonly Column[]): string {
  if (unread.some(({ printed }) => printed === "%"))
    return 'Beside areas, "%" may be a share of the areas, which is no result. If it is a concentration, name it "Conc. (%)".';
  const hasFigures = (column: Column) => rows.some((row) => /^\d*[.,]?\d+$/.test(textIn(row, column)));
  const strangers = unread.filter((column) => !isMeasurement(column) && hasFigures(column));
  if (strangers.length === 0) return NO_CONCENTRATION;
  const headings = strangers.slice(0, 5).map(({ printed }) => quote(printed));
  return `The layout is unknown: areas are never results, and a concentration is not known by ${headings.join(" or ")}. ${POINT_AT_COLUMNS} If it has no concentration, export it again with one.`;
}

function withUnits(column: Column): Column {
  const isBare = isUnit(column) || looksLikeUnit(column.printed);
  // Software with no unit set prints the word in its place.
  const aside = column.aside.replace(/^units?$/i, "");
  return { ...column, units: column.units || (isBare ? column.printed : aside) };
}

function withoutVerdicts(candidates: readonly Column[], { rows }: Table): readonly Column[] {
  const figures = candidates.filter(
    (column) => !rows.every((row) => /^(?:pass\w*|fail\w*|)$/i.test(textIn(row, column))),
  );
  return figures.length > 0 ? figures : candidates;
}

/** The same result in two units is read once. Any other second result could be a replicate. */
function isOneResult(columns: readonly Column[]): boolean {
  const units = new Set(columns.map((column) => findMeasure(column.units)?.unit));
  return columns.length <= 1 || (units.size === columns.length && !units.has(undefined));
}
