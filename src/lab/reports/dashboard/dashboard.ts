import { z } from "zod";
import { FIGURE_NAMES, type FigureName } from "../../../rules/dashboard/figures.ts";
import { stepsOf } from "../../../rules/dashboard/period.ts";
import {
  addTo,
  type FigureRow,
  figureRowSchema,
  newTally,
  rowOf,
  sumOf,
  type Tally,
} from "../../../rules/dashboard/tally.ts";
import type { ReportPeriod } from "../period.ts";
import { verdicts, versions } from "./publication-facts.ts";
import { troubledBatches } from "./qc-facts.ts";
import type { Source } from "./source.ts";
import { backlog, billedWork, publishedTests, receipts } from "./work-facts.ts";

/** Where each figure's facts come from. */
export const SOURCES: Record<FigureName, readonly Source[]> = {
  volume: [receipts, versions],
  turnaround: [publishedTests],
  on_time: [publishedTests],
  backlog: [backlog],
  revenue_by_client: [billedWork],
  failures_by_assay: [verdicts],
  failures_by_client: [verdicts],
  failures_by_compound: [verdicts],
  amendments: [versions],
  overrides: [versions],
  qc_failures: [troubledBatches],
};

const figureSchema = z
  .object({ overall: figureRowSchema, rows: z.array(figureRowSchema) })
  .meta({ id: "Figure" });

export const figuresSchema = z.object(eachFigure(() => figureSchema)).meta({ id: "Figures" });

export async function readFigures(dashboard: ReportPeriod): Promise<z.output<typeof figuresSchema>> {
  const tallies = eachFigure(() => ({ overall: newTally("All"), rows: new Map<string, Tally>() }));
  for (const step of stepsOf(dashboard.period)) tallies.volume.rows.set(step, newTally(step));

  for (const source of new Set(Object.values(SOURCES).flat())) {
    for await (const facts of source(dashboard)) {
      for (const fact of facts) {
        const { overall, rows } = tallies[fact.figure];
        const row = rows.get(fact.key) ?? newTally(fact.label);
        rows.set(fact.key, row);
        addTo(row, fact);
        addTo(overall, fact);
      }
    }
  }

  /** A compound's failure rate is relative to the total for its whole assay. */
  function totalFor(figure: FigureName, key: string): number | undefined {
    if (figure !== "failures_by_compound") return undefined;
    const assay = tallies.failures_by_assay.rows.get(key.split("/")[0] ?? "");
    return assay && sumOf(assay.counts);
  }

  return eachFigure((figure) => {
    const rows = [...tallies[figure].rows].map(([key, tally]) =>
      rowOf(figure, key, tally, totalFor(figure, key)),
    );
    const overall = rowOf(figure, "all", tallies[figure].overall);
    if (figure === "failures_by_compound") overall.rate = null;
    return { overall, rows: figure === "volume" ? rows : rows.sort(worstFirst(figure)) };
  });
}

function worstFirst(figure: FigureName): (a: FigureRow, b: FigureRow) => number {
  const badness = (row: FigureRow): number =>
    figure === "on_time" ? -(row.rate ?? 0) : (row.rate ?? row.p90_days ?? Number(row.revenue ?? row.total));
  return (a, b) => badness(b) - badness(a) || b.total - a.total || a.label.localeCompare(b.label);
}

function eachFigure<T>(make: (figure: FigureName) => T): Record<FigureName, T> {
  return Object.fromEntries(FIGURE_NAMES.map((figure) => [figure, make(figure)])) as Record<FigureName, T>;
}
