import { stringify } from "csv-stringify/sync";

/** Tells a spreadsheet that the file is UTF-8. */
export const BYTE_ORDER_MARK = "\ufeff";

export type CsvValue = string | number | boolean | null | undefined;

/** The library's own guard looks at a cell's start alone, but another locale also splits cells at `;` or a tab. */
const FORMULA_START = /(^|[;\t\r\n])(?=[^\S\t\r\n]*"*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g;

/** Text that needs neither quotes nor an apostrophe, as nearly all does. */
const PLAIN = /^[\p{L}\d<>%][^",;\t\r\n]*$/u;

/** A cell that is no live formula: an apostrophe keeps it text. */
export function csvCell(value: CsvValue): string {
  const text = String(value ?? "");
  if (text === "" || PLAIN.test(text)) return text;
  return stringify([[text.replace(FORMULA_START, "$1'")]], { eof: false, quoted_match: /[;\t\r\n]/ });
}

export function csvRow(values: readonly CsvValue[]): string {
  return `${values.map(csvCell).join()}\r\n`;
}
