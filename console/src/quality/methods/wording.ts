import { KINDS } from "../../../../src/rules/qc/kinds.ts";
import type { Control, QcRule } from "../../api/client.ts";

export function controlsInWords(rules: readonly QcRule[]): string {
  const general = rules.filter((rule, at) => rules.findIndex(({ kind }) => kind === rule.kind) === at);
  return (
    general.map(({ kind, every }) => KINDS[kind].title + (every ? ` every ${every}` : "")).join(", ") ||
    "none"
  );
}

/** A title for each run, by its id, that no other run of the batch has: "CCV 2", "LCS, run 2". */
export function controlTitles(runs: readonly Control[]): Map<number, string> {
  return new Map(
    runs.map((run) => {
      const first = run.rerun_of ?? run.id;
      const ofKind = runs.filter(({ kind, rerun_of }) => kind === run.kind && rerun_of === null);
      const number = ofKind.length > 1 ? ` ${ofKind.findIndex(({ id }) => id === first) + 1}` : "";
      const attempt = runs.filter(({ id, rerun_of }) => (rerun_of ?? id) === first).indexOf(run) + 1;
      return [run.id, KINDS[run.kind].title + number + (attempt > 1 ? `, run ${attempt}` : "")];
    }),
  );
}

/** Some of a batch's runs to choose among, each with what its file calls it. */
export function runOptions(
  all: readonly Control[],
  runs: readonly Control[],
): { value: number; label: string }[] {
  const titles = controlTitles(all);
  return runs.map(({ id, label, status }) => ({
    value: id,
    label: `${titles.get(id)}${label ? ` (${label})` : ""}${status === "failed" ? ", failed" : ""}`,
  }));
}
