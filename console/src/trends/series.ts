import { asLeast } from "../../../src/rules/results/shown.ts";
import type { Report, TrendSample } from "../../../src/sdk/index.ts";

export interface Point {
  sample: TrendSample;
  report: Report;
  /** As it is written: with "at least" where a part of it was not tested. */
  shown: Report;
  /** A strain, or else a name, and a type. */
  product: string;
  /** A total, its basis and its unit. Figures that differ in any of these are never drawn together. */
  measure: string;
}

/** Each sample's product, spelt as its first sample has it. Case and spaces do not tell products apart. */
export function productsOf(samples: readonly TrendSample[]): Map<TrendSample, string> {
  const spellings = new Map<string, string>();
  const oldestFirst = samples.toSorted((a, b) => a.date.localeCompare(b.date) || a.id.localeCompare(b.id));
  return new Map(
    oldestFirst.map((sample) => {
      const name = (sample.strain_name?.trim() || sample.name).trim().replace(/\s+/g, " ");
      const spelling = `${name} (${sample.type_name})`;
      const key = spelling.normalize("NFKC").toLowerCase();
      if (!spellings.has(key)) spellings.set(key, spelling);
      return [sample, spellings.get(key) ?? spelling];
    }),
  );
}

/** Every published total, oldest first. A retest or a correction does not move a batch. */
export function pointsOf(samples: readonly TrendSample[]): Point[] {
  return [...productsOf(samples)].flatMap(([sample, product]) => {
    // By measure, since a dry assay may list one total twice: as measured and as dried.
    const reports = new Map(sample.totals.map((total) => [measureOf(total), total]));
    return [...reports].map(([measure, { report, at_least }]) => ({
      sample,
      report,
      shown: at_least ? asLeast(report) : report,
      product,
      measure,
    }));
  });
}

function measureOf({ name, display_name, report, dry_weight }: TrendSample["totals"][number]): string {
  const basis = dry_weight && !name.endsWith("_dry") ? " (dry weight)" : "";
  return `${display_name}${basis} (${report.units})`;
}

/** A key's distinct values, sorted by how many samples have each, most first. */
export function commonestFirst(points: readonly Point[], key: "product" | "measure"): string[] {
  const samples = new Map<string, Set<string>>();
  for (const point of points)
    samples.set(point[key], (samples.get(point[key]) ?? new Set<string>()).add(point.sample.id));
  return [...samples].sort(([, a], [, b]) => b.size - a.size).map(([value]) => value);
}
