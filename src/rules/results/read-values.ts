import { MAX_NAME_LENGTH, MAX_TEXT_LENGTH } from "./caps.ts";
import { type Fraction, isNegative, MAX_DECIMAL_LENGTH, MAX_EXPONENT, parseDecimal } from "./fraction.ts";
import { isDate } from "./is-date.ts";
import { quote, type Remarks } from "./remarks.ts";

/** What an accepted key can hold. */
export type Scalar = string | number | boolean;

/** Each reader gives the value, or records a fault and gives undefined. */
type Reader<T> = (raw: unknown, key: string, remarks: Remarks) => T | undefined;

export function isObject(raw: unknown): raw is Record<string, unknown> {
  return typeof raw === "object" && raw !== null && !Array.isArray(raw);
}

/** An optional key that is null or empty counts as left out. */
export function isAbsent(raw: unknown): boolean {
  return raw === undefined || raw === null || (typeof raw === "string" && raw.trim() === "");
}

export function wrongType(raw: unknown, key: string, remarks: Remarks, expected: string): undefined {
  return remarks.fault("invalid_field", key, `${key} must be ${expected}, not ${quote(raw)}.`);
}

function textReader(maxLength: number): Reader<string> {
  return (raw, key, remarks) => {
    if (typeof raw !== "string") return wrongType(raw, key, remarks, "a string");
    if (raw.length > maxLength && [...raw].length > maxLength) {
      return remarks.fault(
        "invalid_data",
        key,
        `${key} is longer than the limit of ${maxLength} characters.`,
      );
    }
    if (raw.includes("\0"))
      return remarks.fault("invalid_data", key, `Remove the NUL character from ${key}.`);
    return raw;
  };
}

export const readName = textReader(MAX_NAME_LENGTH);
export const readText = textReader(MAX_TEXT_LENGTH);

export const readDecimal: Reader<Fraction> = (raw, key, remarks) => {
  if (typeof raw !== "string") return wrongType(raw, key, remarks, 'decimal text in quotes, such as "1.5"');
  const value = parseDecimal(raw);
  if (!value) {
    const form = `at most ${MAX_DECIMAL_LENGTH} characters, a point and no comma, any exponent within ±${MAX_EXPONENT}`;
    const hint = key === "value" ? " A result with no number, such as ND, is a finding." : "";
    return remarks.fault("conversion_error", key, `${key} ${quote(raw)} is not a decimal (${form}).${hint}`);
  }
  if (isNegative(value))
    return remarks.fault("invalid_data", key, `${key} cannot be negative: ${quote(raw)}.`);
  return value;
};

const FLAGS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

/** Undefined for what is not a flag. */
export function flagValue(raw: unknown): boolean | undefined {
  return raw === undefined || typeof raw === "object" ? undefined : FLAGS.get(String(raw).toLowerCase());
}

export const readFlag: Reader<boolean> = (raw, key, remarks) =>
  flagValue(raw) ?? wrongType(raw, key, remarks, "true or false");

export function readChoice<T extends string>(
  raw: unknown,
  key: string,
  remarks: Remarks,
  choices: readonly T[],
  code: "invalid_data" | "invalid_unit" = "invalid_data",
): T | undefined {
  if (typeof raw !== "string") return wrongType(raw, key, remarks, "a string");
  return (
    choices.find((choice) => choice === raw) ??
    remarks.fault(code, key, `${key} cannot be ${quote(raw)}. Use one of: ${choices.join(", ")}.`)
  );
}

export const EARLIEST_DATE = "2012-01-01";

export const readDate: Reader<string> = (raw, key, remarks) => {
  if (typeof raw !== "string") return wrongType(raw, key, remarks, "a date in quotes, as YYYY-MM-DD");
  if (!isDate(raw)) {
    return remarks.fault(
      "invalid_date",
      key,
      `${key} ${quote(raw)} is not a real date written as YYYY-MM-DD.`,
    );
  }
  if (raw < EARLIEST_DATE) {
    return remarks.fault("suspicious_date", key, `${key} ${raw} is before 2012. Check the year.`);
  }
  return raw;
};

/** For a replacer of `JSON.stringify`, so that objects which say the same give the same text. */
export function inKeyOrder(value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}
