import { z } from "zod";
import { type Scope, wholeLab } from "../../platform/actor.ts";
import { type FieldErrors, invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import { withoutEntry } from "../../platform/forms/json-list.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { mlPerGram } from "../../rules/qc/dilution.ts";
import { judgeReading } from "../../rules/qc/judge-reading.ts";
import { type ControlKind, KINDS } from "../../rules/qc/kinds.ts";
import { type MethodDefinition, ruleFor } from "../../rules/qc/method.ts";
import { compare, decimal, multiply } from "../../rules/results/fraction.ts";
import { toEcho } from "../../rules/results/rounding.ts";
import { addNote, type NoteKind, quote, type Report } from "../../rules/spreadsheets/report.ts";
import type { FileControl } from "../../rules/spreadsheets/runs/read-controls.ts";
import { describeDispute } from "../../rules/spreadsheets/stated-failures.ts";
import { asPreparation } from "../../rules/worksheet/kinds.ts";
import { controlKind } from "../methods/analytical/schemas.ts";
import { batchName, controlsOf, findBatch, methodOf, requireNotInvalidated } from "../quality/batch-rows.ts";
import { checkControl, type NewControl } from "../quality/controls/check-control.ts";
import { matchReruns, type Rerun } from "../quality/controls/reruns.ts";
import type { PlacedControl } from "../quality/controls/sequences.ts";
import type { BatchRow, ControlRow } from "../quality/tables.ts";
import { matchSample } from "./match-sample.ts";

export const importedControlSchema = z
  .object({
    batch_id: z.int(),
    kind: controlKind,
    label: z.string().nullable(),
    sample_id: z.string().nullable(),
  })
  .meta({ id: "ImportedControl" });

/**
 * Control kinds that the file reader does not distinguish, such as ICV from CCV. The name decides if the
 * method has both.
 */
const FINER_KINDS: readonly [kind: ControlKind, name: RegExp][] = [
  ["icv", /(?<![a-z])icv(?![a-z])/i],
  ["spike_duplicate", /(?<![a-z])msd$/i],
];

export async function batchToImportInto(db: Db, { labId }: Scope, id: number): Promise<BatchRow> {
  const batch = await findBatch(db, labId, id);
  if (!batch) throw invalidFields({ batch_id: ["Choose one of the lab's batches."] });
  requireNotInvalidated(batch);
  return batch;
}

interface PlannedControls {
  /** Those that the batch needs and does not have yet. The report says what became of the others. */
  added: NewControl[];
  /** With those that it has already. */
  inFile: NewControl[];
  /** The CCVs among them, by their `injection`. */
  ccvs: Map<number, PlacedControl>;
  /** The controls of this batch that the analyst says were run again. */
  rerun_of: number[];
  /** One of them takes the place of an earlier run. */
  hasRerun: boolean;
  hasProblem: boolean;
}

/** Checks the controls that a file has for one batch. */
export async function planControls(
  db: Db,
  catalog: Catalog,
  batch: BatchRow,
  { controls, report }: { controls: readonly FileControl[]; report: Report },
  { reason, rerun_of: named = [] }: Rerun,
): Promise<PlannedControls> {
  const method = await methodOf(db, batch);
  const recorded = await controlsOf(db, batch);
  const unmatched = new Set(recorded);
  const rerun_of = named.filter((id) => recorded.some((run) => run.id === id));
  const planned: PlannedControls = {
    added: [],
    inFile: [],
    ccvs: new Map(),
    rerun_of,
    hasRerun: false,
    hasProblem: false,
  };
  const sources: FileControl[] = [];
  function refuse(found: FileControl, fault: string): void {
    planned.hasProblem = true;
    noteControl(report, "problems", found, `cannot be recorded. ${fault}`);
  }

  for (const found of controls) {
    const kind = kindOf(found, method);
    if (!asksFor(method, found)) {
      noteControl(
        report,
        "set_aside",
        found,
        `is a control (${KINDS[kind].title}) that the batch's method does not ask for.`,
      );
      continue;
    }
    const parent = found.parent && (await matchSample(db, wholeLab(batch.lab_id), found.parent));
    const sample_id = parent && "sample" in parent ? parent.sample.id : null;
    const inProduct = asInProduct(found, method);
    const sent = { kind, units: found.units, results: inProduct.results, sample_id, label: found.name };
    const own = found.readings?.values && asPreparation(found.readings.values);
    const { control, errors } = checkControl(sent, batch, inProduct.method, catalog, own);
    const same = [...unmatched].find((run) => isSame(run, control));
    const fault = faultOf(batch, control, errors) ?? (!same && disagreement(found, control, method));
    planned.inFile.push(control);
    if (fault) {
      refuse(found, fault);
      continue;
    }
    if (kind === "ccv")
      planned.ccvs.set(found.injection, same ? { control_id: same.id } : { added: planned.added.length });
    if (same) {
      unmatched.delete(same);
      noteControl(report, "set_aside", found, "is in the batch already.");
    } else {
      planned.added.push({ ...control, readings: found.readings && toJson(found.readings) });
      sources.push(found);
    }
  }

  if (planned.hasProblem && rerun_of.length > 0) return planned;
  const reruns = matchReruns(method.rules, recorded, planned.added, { reason, rerun_of });
  for (const [at, found] of sources.entries()) {
    const rerun = reruns[at];
    if (typeof rerun === "number") planned.hasRerun = true;
    else if (rerun) refuse(found, rerun.message);
  }
  return planned;
}

export function noteControl(
  report: Report,
  kind: NoteKind,
  { place, name }: FileControl,
  cause: string,
): void {
  addNote(report, kind, place, `${quote(name)} ${cause}`, name);
}

export function asksFor(method: MethodDefinition, control: FileControl): boolean {
  const kind = kindOf(control, method);
  return method.rules.some((rule) => rule.kind === kind);
}

function faultOf(batch: BatchRow, { kind }: NewControl, errors: FieldErrors): string | undefined {
  if (batch.status === "invalidated")
    return `Batch ${batchName(batch)} is invalidated. Put its samples in another batch first.`;
  if (errors.sample_id)
    return `Name it after a sample of the batch, as in "<sample id> ${kind === "duplicate" ? "DUP" : "MS"}", or skip it.`;
  const [fault] = Object.values(errors).flat();
  return fault && withoutEntry(fault);
}

/** Where the file expects another amount than the method, or fails a control that the method's rules do not. */
function disagreement(
  { unsettled, failures }: FileControl,
  { kind, units, results }: NewControl,
  { rules }: MethodDefinition,
): string | undefined {
  const readings = new Map(results.map((reading) => [reading.name, reading]));
  for (const { name, column, amounts } of unsettled) {
    const expected = readings.get(name)?.expected;
    if (expected && !amounts.some((amount) => compare(decimal(amount), decimal(expected)) === 0))
      return `The method expects ${expected} ${units} of ${name}, and ${quote(column)} gives another amount, with or without the row's dilution. Correct one, or leave the column out with the "skip" option.`;
  }
  const fails = ({ name }: { name: string }) => {
    const reading = readings.get(name);
    return reading && judgeReading(reading, units, ruleFor(rules, kind, name)).status === "failed";
  };
  // A compound that is not among the results is for another batch to judge.
  const disputed = failures.find(
    ({ compounds }) => compounds.every(({ name }) => readings.has(name)) && !compounds.some(fails),
  );
  if (!disputed || !KINDS[kind].hasParent) return disputed && describeDispute(disputed, "rule");
  return `The column ${quote(disputed.column)} says that it fails. To have the method's rule alone judge it against its parent, leave the column out with the "skip" option.`;
}

function kindOf({ kind, name }: FileControl, { rules }: MethodDefinition): ControlKind {
  const finer = FINER_KINDS.find(
    ([finer, pattern]) => pattern.test(name) && rules.some((rule) => rule.kind === finer),
  );
  return finer?.[0] ?? kind;
}

/**
 * Converts a control's vial concentrations by the method's nominal preparation. Without one, they are used
 * unchanged.
 */
function asInProduct({ basis, results }: FileControl, method: MethodDefinition) {
  if (basis === "product") return { results, method };
  if (!method.preparation) return { results, method: { ...method, units: null } };
  const ratio = mlPerGram(method.preparation);
  const scaled = (figure: string | undefined) => figure && toEcho(multiply(decimal(figure), ratio));
  return {
    method,
    results: results.map((result) => ({
      ...result,
      value: scaled(result.value),
      expected: scaled(result.expected),
      loq: scaled(result.loq),
      max: scaled(result.max),
    })),
  };
}

function isSame(run: ControlRow, { kind, label, units, results }: NewControl): boolean {
  return run.kind === kind && run.label === label && run.units === units && run.results === toJson(results);
}
