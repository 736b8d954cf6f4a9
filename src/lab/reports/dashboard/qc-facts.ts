import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import { batchName } from "../../quality/batch-rows.ts";
import type { ReportPeriod } from "../period.ts";
import { scan } from "../scan.ts";
import { assayRow } from "./source.ts";

/** The period's batches that were invalidated or had a control fail, also where its rerun passed. */
export async function* troubledBatches({ db, labId, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  const failedControl = ofLab(db, labId)
    .selectFrom("controls")
    .where("controls.status", "in", ["failed", "rerun"]);
  const batches = ofLab(db, labId)
    .selectFrom("batches")
    .select(["id", "created_at", "name", "status", "test_type_id", "sample_ids"]);

  for await (const page of scan(batches, ["created_at", "id"], times)) {
    if (page.length === 0) return;
    const controls = await failedControl
      .select("batch_id")
      .where(
        "batch_id",
        "in",
        page.map(({ id }) => id),
      )
      .execute();
    const failed = new Set(controls.map(({ batch_id }) => batch_id));
    yield page
      .filter(({ id, status }) => failed.has(id) || status === "failed" || status === "invalidated")
      .map((batch) => ({
        figure: "qc_failures",
        ...assayRow(batch.test_type_id),
        part: batch.status === "open" ? "failed" : batch.status,
        sampleIds: fromJson(batch.sample_ids),
        note: `Batch ${batchName(batch)}`,
      }));
  }
}
