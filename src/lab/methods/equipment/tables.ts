import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../../platform/database/json.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import type { Attachment } from "../../attachments/attachments.ts";

export const EQUIPMENT_KINDS = ["instrument", "lot"] as const;

export type EquipmentKind = (typeof EQUIPMENT_KINDS)[number];

declare module "../../../platform/database/tables.ts" {
  interface Tables {
    /** Instruments and lots of standards: what a batch is run with, and what can be out of date. */
    equipment: {
      id: Generated<number>;
      lab_id: number;
      kind: EquipmentKind;
      name: string;
      /** A serial number, or a lot number. */
      number: string | null;
      /** The day that a calibration is due, or that a lot expires. */
      valid_until: string | null;
      archived: Flag;
      files: Generated<Json<Attachment[]>>;
    };
  }
}

export type EquipmentRow = Selectable<Tables["equipment"]>;
