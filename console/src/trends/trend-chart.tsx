import type { ReactNode } from "react";
import { AT_LEAST } from "../../../src/rules/results/shown.ts";
import { FINDING_WORDS, printsAsNumber } from "../../../src/rules/results/words.ts";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import { Chart } from "../charts/chart.tsx";
import type { Point } from "./series.ts";

/** Pixels that a batch needs for its name and figure to be written. */
const LABEL_WIDTH = 64;

/**
 * One dot for each batch that has a number. A result without one has no height and breaks the line: it is written
 * at the top edge if it is above the method's range, and else at the bottom.
 */
export function TrendChart({ points, label }: { points: readonly Point[]; label: string }): ReactNode {
  const names = new Map(points.map(({ sample }) => [sample.id, sample.batch_id ?? sample.name]));
  const figure = ({ report }: Point): number => (printsAsNumber(report) ? Number(report.text) : Number.NaN);
  const text = ({ shown }: Point): string => shown.text.replace(AT_LEAST, "≥ ");
  const findings = points.filter(({ report }) => !printsAsNumber(report));
  const above = findings.filter(
    ({ report }) => report.text.startsWith(">") || report.text === FINDING_WORDS.too_numerous,
  );
  const others = findings.filter((point) => !above.includes(point));
  const highest = Math.max(0, ...points.map(figure).filter(Number.isFinite));
  const batch = {
    x: ({ sample }: Point) => sample.id,
    href: ({ sample }: Point) => `/samples/${sample.id}`,
    title: ({ sample, shown }: Point) => `${names.get(sample.id)}: ${figureText(shown)}`,
  };

  return (
    <Chart
      label={label}
      options={(Plot, width) => {
        const every = Math.ceil((points.length * LABEL_WIDTH) / width);
        return {
          marginTop: 32,
          x: { type: "point", domain: [...names.keys()], axis: null },
          y: { domain: [0, highest * 1.1 || 1], nice: true, grid: true, label: null },
          marks: [
            Plot.axisX(
              [...names.keys()].filter((_, at) => at % every === 0),
              { text: (id: string) => names.get(id), lineWidth: 6, textOverflow: "ellipsis", label: null },
            ),
            Plot.line(points, { x: batch.x, y: figure, stroke: "var(--accent)" }),
            Plot.dot(points, { ...batch, y: figure, r: 4, fill: "var(--accent)" }),
            every === 1
              ? Plot.text(points, { x: batch.x, y: figure, text, dy: -12, fill: "var(--text)" })
              : null,
            Plot.dot(above, {
              ...batch,
              frameAnchor: "top",
              symbol: "triangle",
              r: 5,
              fill: "var(--caution)",
            }),
            Plot.text(above, { ...batch, frameAnchor: "top", text, dy: -22, fill: "var(--text)" }),
            Plot.text(others, { ...batch, frameAnchor: "bottom", text, dy: -4, fill: "var(--text)" }),
          ],
        };
      }}
    />
  );
}
