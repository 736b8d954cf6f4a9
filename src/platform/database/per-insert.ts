/** SQLite takes 32,766 parameters in a statement. */
const VALUES_PER_INSERT = 10_000;

/** Splits rows of one shape into as many as one statement can insert, however wide their table grows. */
export function* perInsert<Row extends object>(rows: readonly Row[]): Generator<Row[]> {
  const step = Math.floor(VALUES_PER_INSERT / Object.keys(rows[0] ?? {}).length);
  for (let start = 0; start < rows.length; start += step) yield rows.slice(start, start + step);
}
