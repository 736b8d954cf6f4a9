import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { DecisionRule } from "../../../rules/catalog/info-fields.ts";
import { assaysIn, distinctRows } from "../../../rules/results/assays.ts";
import type { CitedLimitSet, CompoundResult, Results } from "../../../rules/results/lab-data.ts";
import { COMPLETED } from "../../../rules/results/statuses.ts";
import { printsAsNumber } from "../../../rules/results/words.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Assay, Fact } from "./certificate.ts";
import { factsOf, infoText, present, textOf } from "./wording.ts";

const SCOPE =
  "The results relate only to the items tested. This certificate may be reproduced only in full, " +
  "unless the laboratory approves otherwise.";

/** Explained where a certificate uses them, as a heading, a result or a verdict. */
const TERMS: readonly (readonly [term: string, meaning: string])[] = [
  ["ND", "not detected"],
  ["LOD", "limit of detection"],
  ["LOQ", "limit of quantitation"],
  ["<LOQ", "below the limit of quantitation"],
  ["ULOQ", "upper limit of quantitation"],
  [">ULOQ", "above the upper limit of quantitation"],
  ["TNTC", "too numerous to count"],
  ["RSD", "relative standard deviation"],
  ["RPD", "relative percent difference"],
  ["Spike", "spike recovery"],
  ["SD", "standard deviation"],
  ["Completed", "neither passed nor failed"],
  ["Undecided", "the result does not show on which side of its limit it lies"],
];

/** The small print that closes a certificate. */
export function statementsOf(snapshot: Snapshot, results: Results, assays: Assay[]): Fact[] {
  const { lab, sample } = snapshot;
  const limitSets = results.limit_sets?.map(limitSetText).join("; ");
  const formats = results.report_formats ?? [];
  return factsOf([
    ["Attestation", attestation(snapshot, results)],
    ["Remarks", infoText(results.categories.general, "footnote")],
    ["Sample notes", textOf(sample.notes)],
    ["Stated by the client", clientStatement(sample)],
    ["Decision rule", decisionRule(results)],
    ["Limits", limitSets ?? null],
    ["Report format", formats.map(({ name, version }) => `${name} (version ${version})`).join("; ")],
    ["Scope", SCOPE],
    ["Terms", termsUsed(assays)],
    ["Disclaimer", lab.disclaimer],
  ]);
}

/** A format's statement may vouch for the QC, and Assay cannot read it, so any statement gets the exception. */
function attestation({ accepted_batches = [] }: Snapshot, { report_formats = [] }: Results): string | null {
  const statements = [...new Set(present(report_formats.map(({ statement }) => statement)))];
  if (statements.length === 0) return null;
  const exceptions = accepted_batches.map(
    ({ name, category }) =>
      `Exception: the quality control of batch ${name} (${CATEGORIES[category].title}) did not meet all of its ` +
      "requirements. The laboratory reviewed the batch and accepted it.",
  );
  return [...statements, ...exceptions].join("\n");
}

function clientStatement({ client_report_heading, client_notes }: Snapshot["sample"]): string | null {
  const quoted = present([client_report_heading, client_notes]).map((text) => `“${text}”`);
  return quoted.length > 0 ? `Not verified by the laboratory: ${quoted.join(" ")}` : null;
}

function limitSetText({
  name,
  version,
  valid_from,
  in_force_on,
  citations,
  expired = [],
}: CitedLimitSet): string {
  const details = present([
    `version ${version}`,
    in_force_on && `as in force on ${in_force_on}`,
    valid_from && `valid from ${valid_from}`,
    ...expired.map((end) => `but its ${CATEGORIES[end.category].title} limits ended on ${end.valid_until}`),
  ]);
  return `${name} (${details.join(", ")})${citations ? `: ${citations.join("; ")}` : ""}`;
}

function decisionRule(results: Results): string {
  const subtracting = assaysIn(results).flatMap(([category, assay]) => {
    const named = (rule: DecisionRule) =>
      distinctRows(assay).flatMap((row) => (ruleOf(row) === rule ? row.display_name : []));
    if (infoText(assay, "decision_rule") !== "subtract_uncertainty") return named("subtract_uncertainty");
    const exceptions = named("simple").join(", ");
    return CATEGORIES[category].title + (exceptions && ` (except ${exceptions})`);
  });
  const simple =
    "the unrounded result is compared with its limit, without allowance for measurement uncertainty.";
  return subtracting.length === 0
    ? `Simple acceptance: ${simple}`
    : `${subtracting.join(", ")}: the stated measurement uncertainty is subtracted from the unrounded result ` +
        `before it is compared with its limit. Otherwise ${simple}`;
}

/** Whatever the rule, nothing is subtracted from a judged figure that has no uncertainty. */
function ruleOf({ decision_rule, report, status }: CompoundResult): CompoundResult["decision_rule"] {
  return status !== COMPLETED && printsAsNumber(report) && !report.uncertainty ? "simple" : decision_rule;
}

function termsUsed(assays: Assay[]): string {
  const used = new Set(
    assays.flatMap(({ verdict, tables }) => [
      verdict.label,
      ...tables.flatMap(({ columns, rows }) => [
        ...columns.map((column) => column.heading),
        ...rows.flatMap((row) => [...row.cells, row.verdict?.label]),
      ]),
    ]),
  );
  return present(TERMS.map(([term, meaning]) => used.has(term) && `${term}: ${meaning}`)).join("; ");
}
