import { sql } from "kysely";
import { systemOf } from "../../platform/actor.ts";
import { invalidFields } from "../../platform/api-error.ts";
import { fromJson } from "../../platform/database/json.ts";
import { acrossLabs, ofLab } from "../../platform/database/scoped.ts";
import type { Store } from "../../platform/store.ts";
import type { Change } from "../../platform/writer/change.ts";
import { reevaluateForParents } from "../quality/follow-parents.ts";
import type { SampleRow } from "../samples/tables.ts";

const AT_A_TIME = 25;

/** Settles some of the samples that an earlier release judged, by today's rules. True if there may be more. */
export async function settleUpgraded({ database, writer }: Store): Promise<boolean> {
  const waiting = await acrossLabs(database.read)
    .selectFrom("samples")
    .select(["lab_id", "id"])
    .where("awaits_upgrade", "=", sql.lit(1))
    .orderBy("lab_id")
    .orderBy("seq", "desc")
    .limit(AT_A_TIME)
    .execute();
  const settled = waiting.map(({ lab_id, id }) =>
    writer.write(systemOf(lab_id), async (change) => {
      await ofLab(change.db, lab_id)
        .updateTable("samples")
        .set({ awaits_upgrade: 0 })
        .where("id", "=", id)
        .execute();
      // An earlier release waited for a parent that was rejected, and passed a duplicate above the range.
      await reevaluateForParents(change, [id], ["waiting"]);
      change.touch(id);
    }),
  );
  await Promise.all(settled);
  return waiting.length > 0;
}

/** A reviewer's word that a version may stay out, although today's rules would not pass it. */
export async function letStand(change: Change, sample: SampleRow, reason: string): Promise<void> {
  const { id, published_version: version } = sample;
  const cause = fromJson(sample.reissue_causes).find(({ code }) => code === "new_rules");
  if (!cause) throw invalidFields({ sample_ids: [`${id} has no certificate that an upgrade has marked.`] });
  await ofLab(change.db, change.labId)
    .updateTable("publications")
    .set({ let_stand_reason: reason })
    .where("sample_id", "=", id)
    .where("version", "=", version)
    .execute();
  change.audit({ action: "sample.let_stand", id, reason, details: { version, cause: cause.message } });
  change.touch(id);
}
