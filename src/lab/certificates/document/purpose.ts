import { dayIn } from "../../../rules/dates.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import { complianceCaution, isForCompliance } from "../../../rules/samples/fields.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Notice } from "./certificate.ts";
import { VERDICTS } from "./verdicts.ts";
import { present } from "./wording.ts";

/** The report format's heading, unless it would pass a research sample off as tested for compliance. */
export function headingOf({ sample }: Snapshot, { report_formats }: Results): string | null {
  const heading = report_formats?.find((format) => format.heading)?.heading ?? null;
  return !isForCompliance(sample.purpose) && /complian/i.test(heading ?? "") ? "Not for Compliance" : heading;
}

export function notForCompliance({ sample }: Snapshot): Notice | null {
  const caution = complianceCaution(sample.purpose);
  return caution === null ? null : { title: "Not for compliance", lines: [caution], tone: "caution" };
}

/** What the certificate says of a retest or a remediated sample, and of the result that came before. */
export function earlierTest({ sample, lab }: Snapshot): string[] {
  const { purpose, retest_of: id, retest_of_status: status, retest_of_published: published } = sample;
  const result = status ? `: ${VERDICTS[status].label}` : "";
  const first = published && `The first result was issued ${dayIn(lab.time_zone, published)}${result}.`;
  return present([
    purpose === "remediation" && "This sample was tested after remediation.",
    id ? `This is a retest of sample ${id}.` : purpose === "retest" && "This is a retest.",
    first,
  ]);
}
