/** The kinds of record in an .xls file's stream that tell of formulas. */
const RECORD = { formula: 0x0006, end: 0x000a, uncalculated: 0x005e, begin: 0x0809 };
const CALCULATE_ON_LOAD = 0x02;
/** What a program that cannot calculate stores as a formula's result: zero, or an empty text. */
const PLACEHOLDERS = ["0000000000000000", "030000000000ffff"];

/** The formulas of an .xls file whose stored result cannot be trusted. The library does not give their flags. */
export function* uncalculatedCells(stream: Buffer): Iterable<{ sheet: number; row: number; column: number }> {
  // The workbook's own records come before the first sheet's, and a chart's stand within its sheet's.
  let [sheet, depth, isStale] = [-2, 0, false];
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const kind = stream.readUInt16LE(at);
    if (kind === RECORD.begin) {
      if (depth === 0) [sheet, isStale] = [sheet + 1, false];
      depth += 1;
    } else if (kind === RECORD.end) depth = Math.max(0, depth - 1);
    else if (kind === RECORD.uncalculated) isStale = true;
    else if (kind === RECORD.formula && at + 20 <= stream.length) {
      const isFlagged = (stream.readUInt16LE(at + 18) & CALCULATE_ON_LOAD) !== 0;
      if (isStale || (isFlagged && PLACEHOLDERS.includes(stream.toString("hex", at + 10, at + 18))))
        yield { sheet, row: stream.readUInt16LE(at + 4), column: stream.readUInt16LE(at + 6) };
    }
  }
}
