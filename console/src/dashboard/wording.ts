import type { FigureName } from "../../../src/rules/dashboard/figures.ts";
import type { Period, Step } from "../../../src/rules/dashboard/period.ts";

export function percent(rate: number | null): string {
  return rate === null ? "–" : rate.toLocaleString(undefined, { style: "percent", maximumFractionDigits: 1 });
}

export function amount(text: string | undefined): string {
  return Number(text ?? 0).toLocaleString(undefined, { minimumFractionDigits: 2 });
}

export function dayText(day: string, parts: Intl.DateTimeFormatOptions = { dateStyle: "medium" }): string {
  return new Date(day).toLocaleDateString(undefined, { ...parts, timeZone: "UTC" });
}

export function stepText(step: Step, start: string): string {
  return dayText(
    start,
    step === "month" ? { month: "short", year: "numeric" } : { month: "short", day: "numeric" },
  );
}

/** The address of the samples behind a figure, one of its rows, or one part of either. */
export function samplesBehind(
  period: Period,
  figure: FigureName,
  within: { key?: string; part?: string } = {},
): string {
  return `/dashboard/samples?${new URLSearchParams({ figure, ...within, from: period.from, to: period.to })}`;
}
