import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { labSettings } from "../accounts/profile.ts";
import type { FrozenBatch, Snapshot } from "../samples/snapshot.ts";
import { batchName, controlsOf, methodOf } from "./batch-rows.ts";
import type { BatchBehind } from "./batches-behind.ts";

/** What a certificate says of the batches behind its results. */
export async function freezeQc(
  db: Db,
  lab: LabRow,
  batches: readonly BatchBehind[],
): Promise<Pick<Snapshot, "qc" | "accepted_batches">> {
  const behind = batches.filter(({ compounds }) => compounds.length > 0);
  return {
    qc: labSettings(lab).print_qc ? await freezeControls(db, behind) : [],
    accepted_batches: behind.flatMap(({ batch }) =>
      batch.status === "accepted"
        ? { name: batchName(batch), category: categoryOfTest(batch.test_type_id) }
        : [],
    ),
  };
}

/** A spike's or a duplicate's parent may be another client's sample, so neither its id nor an amount in it is kept. */
async function freezeControls(db: Db, behind: readonly BatchBehind[]): Promise<FrozenBatch[]> {
  const frozen: FrozenBatch[] = [];
  for (const { batch, compounds } of behind) {
    const method = await methodOf(db, batch);
    const controls = (await controlsOf(db, batch)).map(({ kind, reason, rerun_of, outcomes }) => ({
      kind,
      rerun_reason: rerun_of === null ? null : reason,
      results: fromJson(outcomes)
        .filter(({ name, status }) => compounds.includes(name) && status !== "waiting")
        .map(({ name, status, figure, found, allowed, stands }) => ({
          name,
          status,
          figure,
          found,
          allowed,
          stands,
        })),
    }));
    frozen.push({
      name: batchName(batch),
      category: categoryOfTest(batch.test_type_id),
      status: batch.status,
      method: `${method.name} (version ${method.version})`,
      instrument: fromJson(batch.equipment).find(({ kind }) => kind === "instrument")?.name ?? null,
      date_tested: batch.date_tested,
      accepted_because:
        batch.status === "accepted" && batch.acceptance ? fromJson(batch.acceptance).reason : null,
      compounds,
      controls,
    });
  }
  return frozen;
}
