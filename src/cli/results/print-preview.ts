import { COMPLETED, FAILED, PASSED } from "../../rules/results/statuses.ts";
import type { ImportedSample, Output } from "../../sdk/index.ts";
import { withFlags } from "./print-report.ts";

const VERDICTS = { [PASSED]: "passes", [FAILED]: "FAILS", [COMPLETED]: "neither passes nor fails" };

/** What a merge would submit, what it would replace, and the verdict that would follow. */
export function describeSample(sample: ImportedSample): string {
  const { sample_id, name, named, matched_by, files, status, test_results, replaced, warnings } = sample;
  const match = matched_by === "id" ? "" : `, as ${matched_by} ${named}`;
  const results = Object.entries(test_results.categories).flatMap(([category, assay]) => [
    `  ${category} (${assay && "input_units" in assay.info_fields ? assay.info_fields.input_units : ""})`,
    ...(assay?.compounds ?? []).map(
      ({ name, value, finding }) => `    ${name.padEnd(28)} ${value ?? finding}`,
    ),
  ]);
  return [
    `${sample_id} ${JSON.stringify(name)} (${files.join(", ")}${match}): ${VERDICTS[status]}`,
    ...results,
    ...replaced.map(({ category, name, field, previous, units }) =>
      `  replaces ${name ?? category} ${field}: ${previous} ${units ?? ""}`.trimEnd(),
    ),
    ...warnings.map(({ message }) => `  warning: ${withFlags(message)}`),
  ].join("\n");
}

export function describeBatches({ batch, other_batches }: Output<"importResults">, verb: string): string[] {
  return (batch ? [batch, ...other_batches] : []).map(({ name, status, missing, findings }) => {
    const notes = [...missing.map((what) => `Missing: ${what}`), ...findings.map(({ message }) => message)];
    return [`Batch ${name} ${verb} ${status}.`, ...notes].join("\n  ");
  });
}
