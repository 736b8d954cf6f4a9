import type { ReportFormat } from "../results/report-format-schema.ts";

const CALIFORNIA = {
  heading: "Regulatory Compliance Testing",
  statement:
    "The laboratory attests that it ran all the laboratory quality control samples that 4 CCR 15730 requires, " +
    "and that they met their acceptance criteria.",
};

/**
 * For a lab to copy and check against the rule. They name no formula of total THC, since whether California
 * counts Δ8-THC could not be confirmed.
 */
export const STARTING_FORMATS: readonly Omit<ReportFormat, "id" | "version">[] = [
  {
    name: "California: flower",
    ...CALIFORNIA,
    assays: { cannabinoids: { report_units: "%", secondary_report_units: "mg/g", digits: 2, basis: "dry" } },
    headline: [],
  },
  {
    name: "California: manufactured products",
    ...CALIFORNIA,
    assays: { cannabinoids: { report_units: "mg/g", secondary_report_units: "%", digits: 2 } },
    headline: [],
  },
];
