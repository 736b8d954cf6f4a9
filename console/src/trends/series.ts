import type { OwnSampleSummary, TotalResult } from "../api/client.ts";

export interface Point {
  sample: OwnSampleSummary;
  total: TotalResult;
  /** When the batch was made, as nearly as is known. A retest or a correction does not move it. */
  date: string;
  product: string;
  /** A total and its unit. Figures in different units are never drawn together. */
  measure: string;
}

/** Every published total, oldest first. */
export function pointsOf(samples: readonly OwnSampleSummary[]): Point[] {
  return samples
    .flatMap((sample) =>
      Object.values(sample.lab_data?.categories ?? {})
        .flatMap(({ totals }) => totals)
        .map((total) => ({
          sample,
          total,
          date: sample.production_date ?? sample.date_samples_collected ?? sample.date_created,
          product: `${sample.strain_name ?? sample.name} (${sample.type_name})`,
          measure: `${total.display_name} (${total.report.units})`,
        })),
    )
    .sort((a, b) => a.date.localeCompare(b.date) || a.sample.id.localeCompare(b.sample.id));
}

/** The values of a key, that of the most samples first. */
export function commonestFirst(points: readonly Point[], key: "product" | "measure"): string[] {
  const samples = new Map<string, Set<string>>();
  for (const point of points)
    samples.set(point[key], (samples.get(point[key]) ?? new Set<string>()).add(point.sample.id));
  return [...samples].sort(([, a], [, b]) => b.size - a.size).map(([value]) => value);
}

/** Round steps from zero that reach the largest value. */
export function ticksUpTo(largest: number): number[] {
  const rough = (largest || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.floor((largest || 1) / step) + 2 }, (_, at) =>
    Number((at * step).toPrecision(3)),
  );
}
