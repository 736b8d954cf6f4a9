import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import { batchName } from "../../quality/batch-rows.ts";
import type { ReportPeriod } from "../period.ts";
import { scan } from "../scan.ts";
import { assayRow } from "./source.ts";

/** The period's batches that were invalidated or accepted, or have a failure that no rerun has put right. */
export async function* troubledBatches({ db, labId, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  const batches = ofLab(db, labId)
    .selectFrom("batches")
    .select(["id", "created_at", "name", "status", "test_type_id", "sample_ids", "evaluation"]);

  for await (const page of scan(batches, ["created_at", "id"], times)) {
    yield page
      .filter(({ status, evaluation }) =>
        status === "open" ? fromJson(evaluation).findings.length > 0 : status !== "passed",
      )
      .map((batch) => ({
        figure: "qc_failures",
        ...assayRow(batch.test_type_id),
        part: batch.status === "open" ? "failed" : batch.status,
        sampleIds: fromJson(batch.sample_ids),
        note: `Batch ${batchName(batch)}`,
      }));
  }
}
