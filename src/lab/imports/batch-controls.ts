import { z } from "zod";
import { type Scope, wholeLab } from "../../platform/actor.ts";
import { ApiError, invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import { belongsTo } from "../../rules/catalog/catalog.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { mlPerGram } from "../../rules/qc/dilution.ts";
import { type ControlKind, KINDS } from "../../rules/qc/kinds.ts";
import { categoryOfTest, type MethodDefinition } from "../../rules/qc/method.ts";
import { decimal, multiply } from "../../rules/results/fraction.ts";
import { toEcho } from "../../rules/results/rounding.ts";
import type { FileControl } from "../../rules/spreadsheets/read-controls.ts";
import { addNote, quote, type Report } from "../../rules/spreadsheets/report.ts";
import { controlKind } from "../methods/analytical/schemas.ts";
import { controlsOf, findBatch, methodOf, requireNotInvalidated } from "../quality/batch-rows.ts";
import { checkControl, type NewControl } from "../quality/check-control.ts";
import { matchReruns } from "../quality/record-controls.ts";
import type { BatchRow, ControlRow } from "../quality/tables.ts";
import { matchSample } from "./match-sample.ts";

export const importedControlSchema = z
  .object({ kind: controlKind, label: z.string().nullable(), sample_id: z.string().nullable() })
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
  if (!batch) throw invalidFields({ batch_id: ["Use an id from /v0/labs/batches."] });
  requireNotInvalidated(batch);
  return batch;
}

/** The file's controls that the batch needs and does not have yet. The report says what became of the others. */
export async function planControls(
  db: Db,
  catalog: Catalog,
  batch: BatchRow,
  { controls, report }: { controls: readonly FileControl[]; report: Report },
  reason: string | undefined,
): Promise<NewControl[]> {
  const method = await methodOf(db, batch);
  const recorded = await controlsOf(db, batch);
  const unmatched = new Set(recorded);
  const category = categoryOfTest(batch.test_type_id);
  const planned: NewControl[] = [];

  for (const found of controls) {
    const note = (kind: "problems" | "set_aside", cause: string) =>
      addNote(report, kind, found.place, `${quote(found.name)} ${cause}`, found.name);
    const kind = kindOf(found, method);
    const results = found.results.filter(({ name }) => {
      const compound = catalog.find(name);
      return compound && belongsTo(compound, category);
    });
    if (results.length === 0) continue;
    if (!method.rules.some((rule) => rule.kind === kind)) {
      note("set_aside", `is a control (${KINDS[kind].title}) that the batch's method does not ask for.`);
      continue;
    }
    const parent = found.parent && (await matchSample(db, wholeLab(batch.lab_id), found.parent));
    const sample_id = parent && "sample" in parent ? parent.sample.id : null;
    const inProduct = asInProduct({ ...found, results }, method);
    const sent = { kind, units: found.units, results: inProduct.results, sample_id, label: found.name };
    const { control, errors } = checkControl(sent, batch, inProduct.method, catalog);
    const same = [...unmatched].find((run) => isSame(run, control));
    const fault = errors.sample_id
      ? `Name it after a sample of the batch, as in "<sample id> ${kind === "duplicate" ? "DUP" : "MS"}", or skip it.`
      : (Object.values(errors)[0]?.[0]?.replace(/^Entry \d+(, \w+)?: /, "") ??
        (!same && rerunFault(method, recorded, control, reason)));
    if (fault) note("problems", `cannot be recorded. ${fault}`);
    else if (same) {
      unmatched.delete(same);
      note("set_aside", "is in the batch already.");
    } else planned.push(control);
  }
  return planned;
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

function rerunFault(
  { rules }: MethodDefinition,
  recorded: readonly ControlRow[],
  control: NewControl,
  reason: string | undefined,
): string | null {
  try {
    matchReruns(rules, recorded, [control], { reason });
    return null;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return "The batch has such a control already. Give the reason why it was run again.";
  }
}
