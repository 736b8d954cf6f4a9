import { CONTROL_KINDS, type ControlKind, controlId, KINDS } from "./kinds.ts";
import { intervalOf, type QcRule } from "./method.ts";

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

/** The order of a run: checks of calibration, other controls, samples and a closing CCV. The first sample is the proposed parent. */
export function runOrder(
  batchName: string,
  rules: readonly QcRule[],
  sampleIds: readonly string[],
): Position[] {
  const kinds = [...new Set([...CALIBRATION, ...CONTROL_KINDS])].filter((kind) =>
    rules.some((rule) => rule.kind === kind),
  );
  const every = (kind: ControlKind) => intervalOf(rules, kind);
  function control(kind: ControlKind, samplesBefore: number): Position {
    const number = Number.isFinite(every(kind)) ? `-${Math.ceil(samplesBefore / every(kind)) + 1}` : "";
    return { id: controlId(kind, batchName) + number, type: KINDS[kind].title };
  }

  const positions = sampleIds.flatMap((sampleId, index) => {
    const due = kinds.filter((kind) => index % every(kind) === 0);
    const before = due.flatMap((kind) => (SUFFIXES[kind] ? [] : control(kind, index)));
    const after = due.flatMap((kind) =>
      SUFFIXES[kind] ? { id: `${sampleId} ${SUFFIXES[kind]}`, type: KINDS[kind].title } : [],
    );
    return [...before, { id: sampleId, type: "Sample" }, ...after];
  });
  const isClosed = positions.length > 0 && Number.isFinite(every("ccv"));
  return isClosed ? [...positions, control("ccv", sampleIds.length)] : positions;
}
