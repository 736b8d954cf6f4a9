import { toFlag } from "../../../platform/database/json.ts";
import { boolean, date } from "../../../platform/forms/scalars.ts";
import { clearable, filled, shortText } from "../../../platform/forms/text.ts";
import { defineRecord } from "../../../platform/records/define-record.ts";
import { equipmentName } from "../../../rules/qc/equipment-name.ts";
import type { EquipmentKind } from "./tables.ts";

export const equipmentFields = {
  name: filled(shortText),
  number: clearable(shortText).describe("The serial number, or the lot number"),
  valid_until: clearable(date).describe(
    "The day that calibration is due, or that the lot expires. It may still be used on that day",
  ),
};

const declare = (kind: EquipmentKind) =>
  defineRecord({
    table: "equipment",
    where: { kind },
    noun: kind,
    schemaId: "Equipment",
    tag: "Methods",
    permission: "settings.manage",
    routes: ["list", "create", "get", "edit"],
    notes: { edit: "A batch that has QC or results keeps the date that held when it was run." },
    fields: { ...equipmentFields, archived: boolean.describe("New batches cannot use it") },
    defaults: { number: null, valid_until: null, archived: false },
    nameOf: equipmentName,
    fromRow: (row) => ({ ...row, archived: row.archived === 1 }),
    toRow: (fields) => ({ ...fields, kind, archived: toFlag(fields.archived) }),
  });

/** Instruments, and lots of standards. */
export const equipment = { instrument: declare("instrument"), lot: declare("lot") };
