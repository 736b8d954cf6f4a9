import type { ReactNode } from "react";
import { Link } from "react-router";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { CONTAMINANTS } from "../../../src/rules/results/assays.ts";

interface Props {
  sampleId: string;
  /** Sentences that say why the sample is not a pass. */
  reasons: readonly string[] | undefined;
}

/** Where a reason is a contaminant without a limit, says how to mend that. */
export function NoLimitRemedy({ sampleId, reasons = [] }: Props): ReactNode {
  const category = CONTAMINANTS.find((name) =>
    reasons.some((reason) => reason.startsWith(`${CATEGORIES[name].title} found `)),
  );
  if (!category) return null;
  return (
    <p>
      For what was found with no limit, enter the limit or an exemption{" "}
      <Link to={`/samples/${sampleId}/results?assay=${category}`}>in the results of {sampleId}</Link>, or{" "}
      <Link to="/settings/limits">in the limit set</Link>.
    </p>
  );
}
