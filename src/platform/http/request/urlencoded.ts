import { isUtf8 } from "node:buffer";
import querystring from "node:querystring";
import { MAX_NAME_LENGTH } from "../../../rules/results/caps.ts";
import { invalidRequest } from "../../api-error.ts";
import type { Field } from "../../forms/read-fields.ts";
import { MAX_FIELDS, tooManyFields } from "./form-limits.ts";

const REPLACEMENT = "\ufffd";

/** `latin1` holds one character for each byte that was sent. */
export function parseUrlencoded(latin1: string): Field[] {
  const ascii = latin1.replace(/[\x80-\xff]+/g, escape);
  const pairs = ascii.split(/&+/, MAX_FIELDS + 1);
  if (pairs.length > MAX_FIELDS) throw tooManyFields();
  const fields = pairs.filter(Boolean).map(fieldOf);
  // Invalid UTF-8 has become U+FFFD by now, but the caller may also have sent that character itself.
  const replaced = fields.find((field) => field.some((text) => text.includes(REPLACEMENT)));
  if (replaced) utf8(Buffer.from(ascii.replace(/%[\da-f]{2}/gi, unescape), "latin1"), replaced[0]);
  return fields;
}

/** `URLSearchParams` gives the same, but takes three times as long over a panel of results. */
function fieldOf(pair: string): Field {
  const text = pair.replaceAll("+", " ");
  const at = text.includes("=") ? text.indexOf("=") : text.length;
  return [querystring.unescape(text.slice(0, at)), querystring.unescape(text.slice(at + 1))];
}

export function utf8(bytes: Buffer, field: string): string {
  if (isUtf8(bytes)) return bytes.toString();
  const name = field.slice(0, MAX_NAME_LENGTH);
  throw invalidRequest(`Encode ${name} as UTF-8.`, { [name]: ["Encode this as UTF-8."] });
}
