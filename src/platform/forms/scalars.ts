import { z } from "zod";
import { parseTimestamp } from "../../rules/dates.ts";
import { isNegative, parseDecimal } from "../../rules/results/fraction.ts";
import { isDate } from "../../rules/results/is-date.ts";
import { flagValue } from "../../rules/results/read-values.ts";

// Each of these reads a form's text, and also the JSON value that means the same.

/** The largest that an integer column holds on both databases. */
const MAX_INTEGER = 2 ** 31 - 1;

export const boolean = z.preprocess((value) => flagValue(value) ?? value, z.boolean("Give true or false."));

export function integerIn(min: number, max: number): z.ZodType<number> {
  const message = `Give a whole number from ${min} to ${max}.`;
  return z.preprocess(
    (value) => (typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
    z.int(message).min(min, message).max(max, message),
  );
}

export const integer = integerIn(0, MAX_INTEGER);

/** One of the ids of a reference list. */
export function idFrom(list: readonly { id: number }[], path: string): z.ZodType<number> {
  return integer.refine((id) => list.some((entry) => entry.id === id), `Use an id from ${path}.`);
}

export const quantity = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "string" ? String(value).trim() : value),
  z
    .string("Give a number.")
    .refine((text) => {
      const number = parseDecimal(text);
      return number !== null && !isNegative(number);
    }, "Give zero or more, without commas, such as 1200 or 12.5.")
    .meta({ format: "decimal" }),
);

export const date = z
  .string("Give a date, such as 2026-03-18.")
  .refine(isDate, "Give a real date with a four-digit year, such as 2026-03-18.")
  .meta({ format: "date" });

export const timestamp = z.preprocess(
  (value) => (typeof value === "string" ? parseTimestamp(value) : value),
  z.string("Give an RFC 3339 timestamp, such as 2026-03-18T14:05:00Z.").meta({ format: "date-time" }),
);

/** A registry, since copies of a schema, such as `describe` makes, inherit their entry. */
const lists = z.registry<{ isList: true }>();

export function isList(field: z.core.$ZodType): boolean {
  return field instanceof z.ZodOptional ? isList(field.unwrap()) : lists.get(field) !== undefined;
}

/** Sent as `a,b`, or as one field for each item. Repeated items count once. */
export function commaSeparated<T>(item: z.ZodType<T>, most = 100): z.ZodType<T[]> {
  return z
    .preprocess(
      (value) => (typeof value === "string" ? value.split(",").flatMap((part) => part.trim() || []) : value),
      z
        .array(item)
        .max(most, `List at most ${most}.`)
        .overwrite((items) => [...new Set(items)]),
    )
    .register(lists, { isList: true });
}
