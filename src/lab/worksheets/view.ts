import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { KINDS } from "../../rules/qc/kinds.ts";
import { CALIBRATION, runOrder } from "../../rules/qc/run-order.ts";
import { controlNamed, keyOf, nestedCells, type RowKey } from "../../rules/worksheet/rows.ts";
import { assess, figureText } from "../../rules/worksheet/sheet.ts";
import { batchName } from "../quality/batch-rows.ts";
import { getSampleRows } from "../samples/sample-rows.ts";
import type { WorksheetView } from "./schemas.ts";
import { compoundsIn, shownValues, type Worksheet } from "./worksheet.ts";

export async function worksheetView(db: Db, worksheet: Worksheet): Promise<WorksheetView> {
  const { batch, sheet, sampleIds, etag } = worksheet;
  const sampleOf = await getSampleRows(db, wholeLab(batch.lab_id), sampleIds);
  const rows = listedRows(worksheet).map((key) => {
    const values = shownValues(worksheet, key);
    const { keys, doubt = null } = assess(sheet, values);
    const [sample, control] = [
      key.sample_id && sampleOf(key.sample_id),
      controlNamed(key.control ?? "", sampleIds),
    ];
    const cells = Object.entries(worksheet.rows.get(keyOf(key))?.cells ?? {});
    return {
      ...key,
      name: (sample ? fromJson(sample.fields).name : control && KINDS[control.kind].title) ?? null,
      ...nestedCells(sheet, values),
      entered: Object.fromEntries(cells.map(([name, { by, at }]) => [name, { by: by.name, at }])),
      figure: keys ? figureText(sheet, keys) : null,
      warning: doubt,
    };
  });
  return { batch_id: batch.id, ...sheet, rows, etag };
}

/** The run list's rows, and then those of any further controls. A check of calibration is not prepared. */
function listedRows(worksheet: Worksheet): RowKey[] {
  const { batch, method, sheet, sampleIds, rows } = worksheet;
  const rules = method.rules.filter(
    ({ kind }) => sheet.kind !== "preparation" || !CALIBRATION.includes(kind),
  );
  const run = runOrder(batchName(batch), rules, sampleIds).map(({ id }) =>
    sampleIds.includes(id) ? { sample_id: id, control: null } : { sample_id: null, control: id },
  );
  return compoundsIn(worksheet).flatMap((compound) => {
    const further = [...rows.values()].filter((row) => row.control !== null && row.compound === compound);
    const keys = [...run, ...further].map(({ sample_id, control }) => ({ sample_id, control, compound }));
    return [...new Map(keys.map((key) => [keyOf(key), key])).values()];
  });
}
