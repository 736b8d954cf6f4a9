import { z } from "zod";
import { BYTE_ORDER_MARK, csvRow } from "../../../platform/csv.ts";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { downloadRoute, type Route, route } from "../../../platform/http/route.ts";
import { FIGURE_NAMES, FIGURES } from "../../../rules/dashboard/figures.ts";
import { stepFor } from "../../../rules/dashboard/period.ts";
import { periodFields, readPeriod } from "../period.ts";
import { figuresSchema, readFigures } from "./dashboard.ts";
import { countedSampleSchema, samplesBehind } from "./samples-behind.ts";

const common = { method: "GET", tag: "Dashboard", permission: "read" } as const;

/** One line for each part of each row, so that every figure fits the same columns. */
function asCsv(figures: z.output<typeof figuresSchema>): string {
  const lines = FIGURE_NAMES.flatMap((figure) =>
    figures[figure].rows.flatMap(({ label, counts, total, rate, median_days, p90_days, revenue }) =>
      Object.entries(counts).map(([part, count]) => {
        const { unit, rateOf } = FIGURES[figure];
        const percent = part === rateOf && rate !== null ? (100 * rate).toFixed(1) : null;
        return [
          figure,
          label,
          part,
          count,
          unit,
          figure === "volume" ? null : total,
          percent,
          median_days,
          p90_days,
          revenue,
        ];
      }),
    ),
  );
  const header = [
    "figure",
    "row",
    "part",
    "count",
    "unit",
    "total",
    "percent",
    "median_days",
    "p90_days",
    "revenue",
  ];
  return BYTE_ORDER_MARK + [header, ...lines].map(csvRow).join("");
}

export const dashboardRoutes: Route[] = [
  route({
    ...common,
    name: "getDashboard",
    path: "/v0/labs/dashboard",
    summary: "Read the lab's figures for a period",
    query: periodFields,
    answer: {
      from: z.string(),
      to: z.string(),
      step: z.enum(["day", "week", "month"]).describe("What a row of `volume` covers"),
      figures: figuresSchema,
    },
    async handle({ db, caller, query }) {
      const dashboard = await readPeriod(db, caller, query);
      return { ...dashboard.period, step: stepFor(dashboard.period), figures: await readFigures(dashboard) };
    },
  }),
  downloadRoute({
    ...common,
    name: "exportDashboard",
    path: "/v0/labs/dashboard.csv",
    summary: "Download the lab's figures as CSV",
    query: periodFields,
    download: "text/csv; charset=utf-8",
    async handle({ db, caller, query }) {
      const dashboard = await readPeriod(db, caller, query);
      const { from, to } = dashboard.period;
      return { filename: `dashboard-${from}-to-${to}.csv`, body: asCsv(await readFigures(dashboard)) };
    },
  }),
  route({
    ...common,
    name: "listDashboardSamples",
    path: "/v0/labs/dashboard/samples",
    summary: "List the samples behind a figure",
    query: {
      figure: z.enum(FIGURE_NAMES, `Choose one of ${FIGURE_NAMES.join(", ")}.`),
      key: shortText.describe("One row of the figure").optional(),
      part: shortText.describe("One of a row's `counts`").optional(),
      ...periodFields,
      ...pageFields,
    },
    answer: { samples: z.array(countedSampleSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await samplesBehind(await readPeriod(db, caller, query), query);
      return { samples: items, ...paging };
    },
  }),
];
