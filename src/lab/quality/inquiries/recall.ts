import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { commaSeparated, integer } from "../../../platform/forms/scalars.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { wordsFor } from "../../../rules/records/words.ts";
import { equipment } from "../../methods/equipment/equipment.ts";
import { EQUIPMENT_KINDS, type EquipmentKind } from "../../methods/equipment/tables.ts";
import { getBatch } from "../batch-rows.ts";
import { invalidateBatch } from "../decisions.ts";
import { batchReason } from "../schemas.ts";
import { type Affected, affectedSchema, batchesUsing, type Days, dayFields } from "./affected.ts";

/** One request holds the lab's lock throughout. */
const MAX_BATCHES = 100;

interface Recall extends Days {
  reason: string;
  batch_ids?: number[] | undefined;
}

async function invalidateUsers(change: Change, equipmentId: number, { reason, batch_ids, ...days }: Recall) {
  const users = batchesUsing(change.db, change.labId, equipmentId, days);
  const rows = await users.select("status").orderBy("batch_id").execute();
  if (batch_ids?.some((id) => !rows.some((row) => row.id === id)))
    throw invalidFields({ batch_ids: ["Choose among the batches that used it on those days."] });
  const ids = rows.flatMap(({ id, status }) =>
    status !== "invalidated" && (batch_ids?.includes(id) ?? true) ? id : [],
  );
  if (ids.length > MAX_BATCHES)
    throw invalidFields({
      to: [`These days have ${ids.length} batches. Invalidate at most ${MAX_BATCHES} at a time.`],
    });

  const affected = new Map<string, Affected>();
  for (const id of ids) {
    const outcome = await invalidateBatch(change, await getBatch(change.db, change, id), reason);
    for (const sample of outcome.affected) affected.set(sample.sample_id, sample);
  }
  return { batch_ids: ids, affected: [...affected.values()] };
}

function recallRoute(kind: EquipmentKind): Route {
  const { title, one } = wordsFor({ noun: kind });
  return route({
    name: `invalidateBatchesOf${title}`,
    method: "POST",
    path: `/v0/labs/${kind}/{id}/invalidate`,
    tag: "Batches",
    summary: `Invalidate the batches that used ${one}, permanently`,
    description: `Up to ${MAX_BATCHES} at a time, published or not. Their samples return to the backlog.`,
    permission: "results.publish",
    params: { id: integer },
    form: {
      reason: batchReason,
      ...dayFields,
      batch_ids: commaSeparated(integer).describe("Only these of them").optional(),
    },
    answer: {
      batch_ids: z.array(z.int()).describe("Those that this request invalidated"),
      affected: z.array(affectedSchema),
    },
    handle: ({ write, params, form }) =>
      write(async (change) =>
        invalidateUsers(change, (await equipment[kind].get(change.db, change.labId, params.id)).id, form),
      ),
  });
}

export const recallRoutes: Route[] = EQUIPMENT_KINDS.map(recallRoute);
