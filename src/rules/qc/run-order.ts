import { CONTROL_KINDS, type ControlKind, controlId, KINDS } from "./kinds.ts";
import type { QcRule } from "./method.ts";

export interface Position {
  /** A sample's id, or the name by which an import knows the control again. */
  id: string;
  type: string;
}

/** After the parent's id, as labs write them. */
export const SUFFIXES: Partial<Record<ControlKind, string>> = {
  duplicate: "DUP",
  spike: "MS",
  spike_duplicate: "MSD",
};
export const CALIBRATION: ControlKind[] = ["icv", "ccv"];

/** The order of a run: checks of calibration, other controls, then samples. The first is the proposed parent. */
export function runOrder(
  batchName: string,
  rules: readonly QcRule[],
  sampleIds: readonly string[],
): Position[] {
  const kinds = [...new Set([...CALIBRATION, ...CONTROL_KINDS])].filter((kind) =>
    rules.some((rule) => rule.kind === kind),
  );
  const every = (kind: ControlKind) =>
    Math.min(...rules.map((rule) => (rule.kind === kind && rule.every) || Infinity));

  return sampleIds.flatMap((sampleId, index) => {
    const due = kinds.filter((kind) => index % every(kind) === 0);
    const before = due.flatMap((kind) => {
      const number = Number.isFinite(every(kind)) ? `-${index / every(kind) + 1}` : "";
      return SUFFIXES[kind] ? [] : { id: controlId(kind, batchName) + number, type: KINDS[kind].title };
    });
    const after = due.flatMap((kind) =>
      SUFFIXES[kind] ? { id: `${sampleId} ${SUFFIXES[kind]}`, type: KINDS[kind].title } : [],
    );
    return [...before, { id: sampleId, type: "Sample" }, ...after];
  });
}
