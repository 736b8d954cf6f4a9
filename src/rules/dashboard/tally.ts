import { z } from "zod";
import { sumOfPrices } from "../samples/prices.ts";
import { FIGURES, type FigureName } from "./figures.ts";

/** One thing that a figure counts. A figure and the list of samples behind it are made from the same facts. */
export interface Fact {
  figure: FigureName;
  /** The row that it counts in. */
  key: string;
  label: string;
  part: string;
  sampleIds: readonly string[];
  /** What the list of samples says of it. */
  note: string;
  days?: number;
  revenue?: string;
}

export const figureRowSchema = z
  .object({
    key: z.string(),
    label: z.string(),
    counts: z.record(z.string(), z.int()).describe("By part"),
    total: z.int().describe("For a compound, the samples whose assay passed or failed"),
    rate: z.number().nullable().describe("From 0 to 1: the share that failed, or that was on time"),
    median_days: z.number().nullable(),
    p90_days: z.number().nullable().describe("Nine in ten took this long or less"),
    revenue: z.string().optional().describe("What the samples that it counts are billed at"),
  })
  .meta({ id: "FigureRow" });

export type FigureRow = z.output<typeof figureRowSchema>;

/** Takes the same memory however many facts it is given. */
export interface Tally {
  label: string;
  counts: Map<string, number>;
  /** How many facts took each number of days. */
  days: Map<number, number>;
  revenue?: string | null;
}

export function newTally(label: string): Tally {
  return { label, counts: new Map(), days: new Map() };
}

export function addTo(tally: Tally, fact: Fact): void {
  const { counts, days } = tally;
  if (fact.revenue) tally.revenue = sumOfPrices([tally.revenue, fact.revenue]);
  counts.set(fact.part, (counts.get(fact.part) ?? 0) + 1);
  if (fact.days !== undefined) days.set(fact.days, (days.get(fact.days) ?? 0) + 1);
}

export function sumOf(counts: Map<unknown, number>): number {
  return [...counts.values()].reduce((sum, count) => sum + count, 0);
}

export function rowOf(figure: FigureName, key: string, tally: Tally, total = sumOf(tally.counts)): FigureRow {
  const { parts, rateOf } = FIGURES[figure];
  const timed = sumOf(tally.days);
  const nth = (rank: number): number => valueAt(tally.days, rank);
  return {
    key,
    label: tally.label,
    counts: Object.fromEntries(Object.keys(parts).map((part) => [part, tally.counts.get(part) ?? 0])),
    total,
    rate: rateOf && total > 0 ? (tally.counts.get(rateOf) ?? 0) / total : null,
    median_days: timed > 0 ? (nth(Math.ceil(timed / 2)) + nth(Math.floor(timed / 2) + 1)) / 2 : null,
    p90_days: timed > 0 ? nth(Math.ceil((timed * 9) / 10)) : null,
    ...(tally.revenue && { revenue: tally.revenue }),
  };
}

/** The `rank`th smallest value of a histogram, counting from 1. */
function valueAt(histogram: Map<number, number>, rank: number): number {
  let seen = 0;
  for (const [value, count] of [...histogram].sort(([a], [b]) => a - b)) {
    seen += count;
    if (seen >= rank) return value;
  }
  return Number.NaN;
}
