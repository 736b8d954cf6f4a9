import { downloadRoute, forBoth, type Route } from "../http/route.ts";
import { clientSampleFilters, labSampleFilters } from "../samples/sample-filters.ts";
import { exportResults } from "./export-results.ts";

export const exportRoutes: Route[] = forBoth((audience) => {
  const isLab = audience === "lab";
  return [
    downloadRoute({
      name: isLab ? "exportResults" : "exportOwnResults",
      method: "GET",
      path: `/v0/${audience}s/results/export`,
      tag: isLab ? "Results" : "For clients",
      summary: "Download published results as CSV",
      description:
        "One row a compound or total, for every sample that the filters of the sample list select.",
      permission: "read",
      query: isLab ? labSampleFilters : clientSampleFilters,
      download: "text/csv; charset=utf-8",
      handle: async ({ db, caller, query }) => ({
        filename: "results.csv",
        body: await exportResults(db, caller, query),
      }),
    }),
  ];
});
