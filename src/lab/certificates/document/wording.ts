import { dayIn } from "../../../rules/dates.ts";
import type { CategoryResult, Report } from "../../../rules/results/lab-data.ts";
import { flagValue } from "../../../rules/results/read-values.ts";
import { printsAsNumber } from "../../../rules/results/words.ts";
import type { Fact } from "./certificate.ts";

type Value = string | number | boolean | null | undefined;

const UNIT_SYMBOLS = new Map([
  ["ph", "pH"],
  ["cfu/m^3", "cfu/m³"],
]);

export function unitSymbol(units: string): string {
  return UNIT_SYMBOLS.get(units) ?? units;
}

export function withUnits({ text, units }: Pick<Report, "text" | "units">): string {
  return printsAsNumber({ text }) ? `${text} ${unitSymbol(units)}` : text;
}

/** Null for a value that is not set. */
export function textOf(value: Value): string | null {
  return value === null || value === undefined || value === "" ? null : String(value);
}

/** A flag as it was submitted, bare or quoted. Null if it was not. */
export function flagOf(value: Value): boolean | null {
  const text = textOf(value);
  return text === null ? null : flagValue(text.trim()) === true;
}

export function infoText(result: CategoryResult | undefined, field: string): string | null {
  return textOf(result?.info_fields[field]);
}

export function present<T>(values: readonly (T | null | undefined | false | "")[]): T[] {
  return values.filter((value): value is T => Boolean(value));
}

/** The facts that have a value. */
export function factsOf(entries: readonly (readonly [label: string, text: string | null])[]): Fact[] {
  return present(entries.map(([label, text]) => text && { label, text }));
}

/** An instant to the minute, with its time zone: `2026-03-18 14:05 PDT`. */
export function timeIn(timeZone: string, instant: string): string {
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" } as const;
  return `${dayIn(timeZone, instant)} ${new Date(instant).toLocaleTimeString("en-US", { timeZone, ...clock })}`;
}
