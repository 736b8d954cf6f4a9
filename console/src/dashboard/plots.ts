import type { PlotOptions } from "@observablehq/plot";
import type { FigureRow } from "../api/client.ts";
import type { Plot } from "../charts/chart.tsx";
import { counted } from "../ui/counted.ts";
import { amount, percent } from "./wording.ts";

export interface Drawn {
  rows: readonly FigureRow[];
  /** Each part's label and color, in the order that they stack. */
  parts: readonly { part: string; label: string; color: string }[];
  linkTo(key: string, part?: string): string;
}

export type Draw = (plot: Plot, width: number, drawn: Drawn) => PlotOptions;

const ROW_HEIGHT = 26;
const CHARACTER_WIDTH = 6.4;
/** What every bar takes from its entry in `cellsOf`. */
const CELL = { fill: "color", href: "href", title: "title" };

/** The parts side by side, one group for each day, week or month. */
export const columns: Draw = (plot, width, drawn) => {
  const { rows } = drawn;
  const every = Math.ceil(rows.length / (width / 64));
  const labels = new Map(rows.map(({ key, label }) => [key, label]));
  const most = Math.max(...cellsOf(drawn).map(({ count }) => count));
  return {
    marginLeft: 36,
    fx: {
      type: "band",
      label: null,
      padding: 0.25,
      round: false,
      ticks: rows.filter((_, at) => at % every === 0).map(({ key }) => key),
      tickFormat: (key) => labels.get(key),
      axis: "bottom",
    },
    x: { axis: null, padding: 0.05, round: false, domain: drawn.parts.map(({ part }) => part) },
    y: { label: null, grid: true, nice: true, ticks: Math.min(most, 5), tickFormat: "d", tickSize: 0 },
    marks: [
      plot.barY(cellsOf(drawn), { ...CELL, fx: "key", x: "part", y: "count" }),
      plot.ruleY([0], { stroke: "var(--line-strong)" }),
    ],
  };
};

/** A bar for each row, split into its parts. */
export const stacks: Draw = (plot, width, drawn) =>
  rowChart(plot, width, drawn, {
    length: ({ total }) => total,
    text: ({ total }) => String(total),
    bars: [plot.barX(cellsOf(drawn), { ...CELL, y: "key", x: "count", stroke: "var(--surface)" })],
  });

/** Bars of equal length, split by each part's share. */
export const shares: Draw = (plot, width, drawn) =>
  rowChart(plot, width, drawn, {
    length: () => 1,
    text: ({ rate, total }) => `${percent(rate)} of ${total}`,
    bars: [plot.barX(cellsOf(drawn), { ...CELL, y: "key", x: "share", stroke: "var(--surface)" })],
  });

export const failureRates: Draw = (plot, width, drawn) =>
  rowChart(plot, width, drawn, {
    length: ({ rate }) => rate ?? 0,
    text: ({ rate, total }) => `${percent(rate)} of ${total}`,
    bars: [
      plot.barX(
        cellsOf(drawn).filter(({ part }) => part === "failed"),
        { ...CELL, y: "key", x: "share" },
      ),
    ],
  });

export const revenues: Draw = (plot, width, drawn) => {
  const length = ({ revenue }: FigureRow) => Number(revenue);
  return rowChart(plot, width, drawn, {
    length,
    text: ({ revenue, total }) => `${amount(revenue)} for ${counted(total, "sample")}`,
    bars: [
      plot.barX(drawn.rows, {
        y: "key",
        x: length,
        fill: drawn.parts[0]?.color,
        href: ({ key }) => drawn.linkTo(key),
      }),
    ],
  });
};

export const DURATIONS = [
  { label: "Median", color: "var(--accent)", x: "median_days" },
  { label: "90th percentile", color: "var(--chart-pale)", x: "p90_days" },
];

export const durations: Draw = (plot, width, drawn) =>
  rowChart(plot, width, drawn, {
    length: ({ p90_days }) => p90_days ?? 0,
    text: ({ median_days, p90_days }) => `${median_days} / ${p90_days} days`,
    bars: DURATIONS.toReversed().map(({ x, color }) =>
      plot.barX(drawn.rows, { y: "key", x, fill: color, href: ({ key }) => drawn.linkTo(key) }),
    ),
  });

interface RowMarks {
  length(row: FigureRow): number;
  /** Written at the bar's end, in place of an axis. */
  text(row: FigureRow): string;
  bars: NonNullable<PlotOptions["marks"]>;
}

function rowChart(
  plot: Plot,
  width: number,
  { rows, linkTo }: Drawn,
  { length, text, bars }: RowMarks,
): PlotOptions {
  const widthOf = (texts: string[]): number =>
    12 + CHARACTER_WIDTH * Math.max(...texts.map((each) => each.length));
  const marginRight = widthOf(rows.map(text));
  const marginLeft = Math.min(widthOf(rows.map(({ label }) => label)), (width - marginRight) * 0.7);
  const ofRow = { y: "key", href: ({ key }: FigureRow) => linkTo(key) };
  return {
    height: ROW_HEIGHT * rows.length,
    margin: 0,
    marginLeft,
    marginRight,
    x: { axis: null, domain: [0, Math.max(...rows.map(length)) || 1] },
    y: { axis: null, type: "band", padding: 0.3, domain: rows.map(({ key }) => key) },
    marks: [
      ...bars,
      plot.text(rows, { ...ofRow, x: length, text, textAnchor: "start", dx: 6 }),
      plot.text(rows, {
        ...ofRow,
        text: "label",
        title: "label",
        frameAnchor: "left",
        dx: -marginLeft,
        fill: "var(--text)",
        lineWidth: marginLeft / 12,
        textOverflow: "ellipsis",
      }),
    ],
  };
}

function cellsOf({ rows, parts, linkTo }: Drawn) {
  return rows.flatMap(({ key, label, counts, total }) =>
    parts.map(({ part, label: partLabel, color }) => {
      const count = counts[part] ?? 0;
      const title = `${label}\n${partLabel}: ${count}`;
      return { key, part, count, share: count / total, color, title, href: linkTo(key, part) };
    }),
  );
}
