// What a change to a control's row means for the batch's QC. A recorded control never changes, so a correction is a
// further run of it.

import { fromJson, toJson } from "../../platform/database/json.ts";
import { withoutEntry } from "../../platform/forms/json-list.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import type { Unit } from "../../rules/catalog/units.ts";
import { rangeAt } from "../../rules/qc/dilution.ts";
import { KINDS } from "../../rules/qc/kinds.ts";
import { recurs } from "../../rules/qc/method.ts";
import type { QcReading } from "../../rules/qc/reading.ts";
import { asPreparation, type Sheet } from "../../rules/worksheet/kinds.ts";
import { correctedPreparation, reworkedKeys } from "../../rules/worksheet/rework.ts";
import { controlNamed } from "../../rules/worksheet/rows.ts";
import { assess } from "../../rules/worksheet/sheet.ts";
import { checkControl, type NewControl } from "../quality/controls/check-control.ts";
import type { ControlRow } from "../quality/tables.ts";
import { refusalOfRow } from "./read-edits.ts";
import type { RowEdit, Worksheet } from "./worksheet.ts";

export interface ControlRun {
  control: NewControl;
  /** The run that it corrects. */
  rerun_of: number | undefined;
  /** A further one of a kind that recurs, which the reason for another row's correction is not about. */
  isFurther: boolean;
}

const RECORDED = "The control is recorded with this row, so it cannot be left incomplete.";

export function runOf(
  worksheet: Worksheet,
  edit: RowEdit,
  recorded: readonly ControlRow[],
  catalog: Catalog,
): ControlRun | undefined {
  const { batch, method, sheet, sampleIds } = worksheet;
  const named = controlNamed(edit.control ?? "", sampleIds);
  // A file may have another name for the one blank, or call a duplicate after its parent's LIMS id.
  const isTheOne = ({ kind, sample_id }: ControlRow) =>
    kind === named?.kind &&
    sample_id === named.sample_id &&
    (sample_id !== null || !recurs(method.rules, kind));
  const earlier = recorded.findLast(
    (run) =>
      (run.label?.toLowerCase() === edit.control?.toLowerCase() || isTheOne(run)) &&
      (edit.compound === null || fromJson(run.results).some(({ name }) => name === edit.compound)),
  );
  const { keys } = assess(sheet, edit.after);
  if (earlier && !keys && assess(sheet, edit.before).keys) throw refusalOfRow(edit, RECORDED);
  if (!keys) return undefined;
  if (sheet.kind === "preparation") return earlier && reworkedRun(earlier, edit, sheet);
  if (!named) return undefined;

  const { value, finding, loq, max } = keys;
  const results = [{ name: edit.compound, value, finding, loq, max } as QcReading];
  const sent = { ...named, label: edit.control, units: sheet.units as Unit, results };
  const { control, errors } = checkControl(sent, batch, method, catalog);
  const [fault] = Object.values(errors).flat();
  if (fault) throw refusalOfRow(edit, withoutEntry(fault));
  return { control, rerun_of: earlier?.id, isFurther: !earlier && recurs(method.rules, named.kind) };
}

function reworkedRun(earlier: ControlRow, edit: RowEdit, { nominal }: Sheet): ControlRun | undefined {
  const { id, kind, units, sample_id, label } = earlier;
  const readings = earlier.readings && fromJson(earlier.readings);
  const from = readings && (readings.values ?? (nominal && { ...nominal }));
  const values = from && correctedPreparation(from, readings.values ? edit.before : from, edit.after);
  if (!values) return undefined;
  const results = fromJson(earlier.results).map((result) => ({
    ...result,
    ...(nominal && KINDS[kind].hasParent && rangeAt(result, asPreparation(from), asPreparation(values))),
    ...reworkedKeys({ ...result }, readings.vials[result.name] ?? {}, from, values),
  }));
  const control = { kind, units, sample_id, label, results, readings: toJson({ ...readings, values }) };
  return { control, rerun_of: id, isFurther: false };
}
