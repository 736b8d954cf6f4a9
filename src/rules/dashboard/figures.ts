export interface Figure {
  title: string;
  /** What a row stands for. */
  rows: string;
  /** What is counted. */
  unit: "samples" | "tests" | "certificates" | "batches";
  /** The kinds that a row's count is split into, with their labels. */
  parts: Readonly<Record<string, string>>;
  /** The part whose share of the total is the row's `rate`. */
  rateOf?: string;
}

const VERDICTS = { parts: { failed: "Failed", passed: "Passed" }, rateOf: "failed" };

/** A backlog's parts, by the most days since receipt that each holds. */
export const AGES = [
  { part: "days_0_2", label: "0 to 2 days", upTo: 2 },
  { part: "days_3_5", label: "3 to 5 days", upTo: 5 },
  { part: "days_6_10", label: "6 to 10 days", upTo: 10 },
  { part: "days_11_up", label: "Over 10 days", upTo: Number.POSITIVE_INFINITY },
] as const;

const TABLE = {
  volume: {
    title: "Samples received and published",
    rows: "Period",
    unit: "samples",
    parts: { received: "Received", published: "Published" },
  },
  turnaround: {
    title: "Turnaround by assay",
    rows: "Assay",
    unit: "tests",
    parts: { published: "Published" },
  },
  on_time: {
    title: "On time by assay",
    rows: "Assay",
    unit: "tests",
    parts: { on_time: "On time", late: "Late" },
    rateOf: "on_time",
  },
  backlog: {
    title: "Backlog by assay and age",
    rows: "Assay",
    unit: "tests",
    parts: Object.fromEntries(AGES.map(({ part, label }) => [part, label])),
  },
  revenue_by_client: {
    title: "Work and revenue by client",
    rows: "Client",
    unit: "samples",
    parts: { finished: "Finished" },
  },
  failures_by_assay: { title: "Failure rate by assay", rows: "Assay", unit: "samples", ...VERDICTS },
  failures_by_client: { title: "Failure rate by client", rows: "Client", unit: "samples", ...VERDICTS },
  failures_by_compound: {
    title: "Failure rate by compound",
    rows: "Compound",
    unit: "samples",
    parts: { failed: "Failed" },
    rateOf: "failed",
  },
  amendments: {
    title: "Amendments by reason",
    rows: "Reason",
    unit: "certificates",
    parts: { amended: "Amended" },
  },
  overrides: {
    title: "Overridden checks",
    rows: "Check",
    unit: "certificates",
    parts: { overridden: "Overridden" },
  },
  qc_failures: {
    title: "QC failures by assay",
    rows: "Assay",
    unit: "batches",
    parts: {
      failed: "Unresolved",
      invalidated: "Invalidated",
      accepted: "Accepted",
    },
  },
} satisfies Record<string, Figure>;

export type FigureName = keyof typeof TABLE;

/** The dashboard's figures. The API, the CSV and the console all read this table. */
export const FIGURES: Readonly<Record<FigureName, Figure>> = TABLE;

export const FIGURE_NAMES = Object.keys(FIGURES) as FigureName[];
