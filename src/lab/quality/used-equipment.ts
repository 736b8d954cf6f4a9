import type { FieldErrors } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { equipmentName } from "../../rules/qc/equipment-name.ts";
import { equipment } from "../methods/equipment/equipment.ts";
import { indexForRecall } from "./inquiries/equipment-samples.ts";
import type { BatchRow, UsedEquipment } from "./tables.ts";

export interface EquipmentChoice {
  instrument_id?: number | null | undefined;
  balance_id?: number | null | undefined;
  lot_ids?: number[] | undefined;
}

type EquipmentKind = UsedEquipment["kind"];

const FIELDS = { instrument: "instrument_id", balance: "balance_id", lot: "lot_ids" } as const;

export function choiceOf(used: readonly UsedEquipment[]): Required<EquipmentChoice> {
  const ids = (kind: EquipmentKind) => used.flatMap((item) => (item.kind === kind ? item.id : []));
  return {
    instrument_id: ids("instrument")[0] ?? null,
    balance_id: ids("balance")[0] ?? null,
    lot_ids: ids("lot"),
  };
}

/** What the choice names, with today's dates. A kind that it leaves out stays as it was. */
export async function chooseEquipment(
  { db, labId }: Change,
  used: readonly UsedEquipment[],
  { instrument_id, balance_id, lot_ids }: EquipmentChoice,
): Promise<{ equipment: BatchRow["equipment"]; errors: FieldErrors }> {
  const errors: FieldErrors = {};
  async function choose(kind: EquipmentKind, ids: number[] | undefined): Promise<UsedEquipment[]> {
    if (!ids) return used.filter((item) => item.kind === kind);
    const records = kind === "balance" ? "instrument" : kind;
    const found = await equipment[records].all(db, labId, ids);
    const usable = found.filter((row) => !row.archived || used.some(({ id }) => id === row.id));
    if (usable.length < ids.length)
      errors[FIELDS[kind]] = [`Choose among the lab's ${records}s that are not archived.`];
    return usable.map(({ id, name, number, valid_until }) => ({ id, kind, name, number, valid_until }));
  }
  const listed = (id: number | null | undefined) => (id === undefined ? undefined : id === null ? [] : [id]);
  const chosen = [
    ...(await choose("instrument", listed(instrument_id))),
    ...(await choose("balance", listed(balance_id))),
    ...(await choose("lot", lot_ids)),
  ];
  return { equipment: toJson(chosen), errors };
}

export async function indexEquipment(change: Change, batch: BatchRow): Promise<void> {
  const { db, labId } = change;
  await ofLab(db, labId).deleteFrom("batch_equipment").where("batch_id", "=", batch.id).execute();
  // A moisture analyzer is both the instrument and the balance.
  const rows = [...new Set(fromJson(batch.equipment).map(({ id }) => id))].map((id) => ({
    lab_id: labId,
    equipment_id: id,
    batch_id: batch.id,
  }));
  if (rows.length === 0) return;
  await db.insertInto("batch_equipment").values(rows).execute();
  await indexForRecall(change, { batch_id: batch.id });
}

/** A sentence for each instrument or lot that was past its date on the day of the test. */
export function outOfDate(batch: BatchRow, today: string): string[] {
  const day = batch.date_tested ?? today;
  return fromJson(batch.equipment).flatMap(({ kind, name, number, valid_until }) => {
    if (valid_until === null || valid_until >= day) return [];
    const item = equipmentName({ name, number });
    return kind !== "lot"
      ? `The calibration of ${item} was due on ${valid_until}.`
      : `The lot of ${item} expired on ${valid_until}.`;
  });
}
