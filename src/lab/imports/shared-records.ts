import type { Services } from "../../platform/services.ts";
import type { MethodDefinition } from "../../rules/qc/method.ts";
import type { ReportFormat } from "../../rules/results/report-format-schema.ts";
import { methodOf } from "../quality/batch-rows.ts";
import type { BatchRow, WorksheetRow } from "../quality/tables.ts";
import { worksheetRows } from "../quality/worksheet-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { formatsOfSample } from "../submissions/context.ts";
import type { Judging } from "../submissions/judging.ts";

/** What the samples of one file have in common. */
export interface SharedRecords {
  batchesOf(sample: SampleRow): Promise<BatchRow[]>;
  methodOf(batch: BatchRow): Promise<MethodDefinition>;
  worksheetOf(batch: BatchRow): Promise<WorksheetRow[]>;
  formatsOf(sample: SampleRow): Promise<ReportFormat[]>;
  judging: Judging;
}

/** Reads each record once, so it is for planning and never for a write. */
export function sharedRecords({ database: { read: db }, judging }: Services): SharedRecords {
  const batches = onceFor("batches", judging.batches);
  return {
    batchesOf: async (sample) => (await batches(sample)).map(({ batch }) => batch),
    methodOf: onceFor("id", (batch: BatchRow) => methodOf(db, batch)),
    worksheetOf: onceFor("id", (batch: BatchRow) => worksheetRows(db, batch)),
    formatsOf: onceFor("test_packages", (sample: SampleRow) => formatsOfSample(db, sample)),
    judging: { ...judging, batches },
  };
}

function onceFor<Row, Found>(column: keyof Row, read: (row: Row) => Promise<Found>) {
  const known = new Map<unknown, Promise<Found>>();
  return (row: Row) => {
    const found = known.get(row[column]) ?? read(row);
    known.set(row[column], found);
    return found;
  };
}
