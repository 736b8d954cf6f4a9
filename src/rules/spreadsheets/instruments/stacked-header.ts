import { addTo } from "../add-to.ts";
import { readChannel } from "../cells/channel.ts";
import { readHeading } from "../cells/heading.ts";
import { findingOf } from "../cells/result.ts";
import { looksLikeUnit } from "../cells/unit.ts";
import { type Row, textAt } from "../files/sheet.ts";
import { type Column, columnsOf } from "../layouts/columns.ts";
import { isNumber } from "./outline.ts";
import type { Vendor } from "./vendors.ts";

/** A matrix's header, however many rows it takes. */
export interface StackedHeader {
  readonly depth: number;
  /** The row with a heading for each column. */
  readonly headings: Row;
  /** The columns that say what each row is. */
  readonly side: readonly Column[];
  /** The columns of each compound or, in a transposed matrix, of each sample. */
  readonly groups: ReadonlyMap<string, readonly Column[]>;
}

/** Reads the header that starts at the first of these rows. */
export function readStackedHeader(rows: readonly Row[], { names }: Vendor): StackedHeader | null {
  const [top, ...below] = rows;
  if (!top) return null;
  if (names === "above") return below[0] ? withNamesAbove(top, below[0]) : null;
  return names === "below" ? withNamesBelow(top, below) : withNamesBeside(top);
}

/** A name stands over its group's first column only. A compound's `Method` and `Results` groups are joined. */
function withNamesAbove(names: Row, headings: Row): StackedHeader {
  const [side, groups] = [[] as Column[], new Map<string, Column[]>()];
  let [name, at] = ["", 0];
  for (const column of columnsOf(headings)) {
    for (; at <= column.index; at += 1) name = textAt(names, at).replace(/ (?:results|method)$/i, "") || name;
    if (/^(?:|sample|compound)$/i.test(name)) side.push(column);
    else addTo(groups, name, column);
  }
  return { depth: 2, headings, side, groups };
}

const QUANTITY = /^(?:amount|(?:rel)?area|height|rettime|(?:extcal|raw)[a-z]+)$/;
/** Qtegra writes a unit as `Y (ppb)`, and an internal standard's recovery as `Y (%)`. */
const QTEGRA_UNIT = /^Y \((.+)\)$/i;

/** Under each quantity stand its unit, its channel and its compound, in rows that are empty at the side. */
function withNamesBelow(top: Row, rows: readonly Row[]): StackedHeader | null {
  const columns = columnsOf(top);
  const start = columns.find(({ key }) => QUANTITY.test(key))?.index ?? 0;
  const end = rows.findIndex((row) => row.cells.slice(0, start).some(Boolean));
  const stack = end === -1 ? rows : rows.slice(0, end);
  if (start === 0 || stack.length === 0) return null;

  const [side, groups] = [[] as Column[], new Map<string, Column[]>()];
  for (const column of columns) {
    const texts = stack.map((row) => textAt(row, column.index)).filter((text) => !/^0?$/.test(text));
    if (!QUANTITY.test(column.key)) {
      side.push({ ...readHeading(texts.at(-1) ?? column.printed), index: column.index });
      continue;
    }
    const unit =
      texts.length > 2 ? texts[0] : texts.find((text) => QTEGRA_UNIT.test(text) || looksLikeUnit(text));
    const name = texts.findLast((text) => text !== unit);
    if (!name || isNumber(name) || findingOf(name)) return null;
    const units = unit?.replace(QTEGRA_UNIT, "$1") ?? column.units;
    addTo(groups, /^Y \(%\)$/i.test(unit ?? "") ? `${name} (ISTD)` : name, { ...column, units });
  }
  // Qtegra leaves the column of samples without a heading.
  if (!textAt(top, start - 1)) side.push({ ...readHeading("Sample Name"), index: start - 1 });
  return { depth: 1 + stack.length, headings: top, side, groups };
}

/** Each heading is an element with its unit. One without a unit, or in counts, is an RSD or an intensity. */
function withNamesBeside(headings: Row): StackedHeader {
  const [side, groups] = [[] as Column[], new Map<string, Column[]>()];
  for (const column of columnsOf(headings)) {
    const name = column.label.replace(/ ?\(cps\)/i, "");
    if (!column.units && !readChannel(name)) side.push(column);
    else addTo(groups, name, { ...column, key: column.units ? "conc" : "intensity" });
  }
  return { depth: 1, headings, side, groups };
}
