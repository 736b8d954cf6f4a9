import { z } from "zod";
import type { Json } from "../../platform/database/json.ts";

export const restoreNoticeSchema = z
  .object({
    date_backed_up: z.string().describe("Whatever happened after this is lost"),
    date_restored: z.string(),
    voided: z
      .array(z.object({ what: z.string(), renew: z.string() }))
      .describe("What the master key protected, if that was lost too"),
  })
  .meta({ id: "RestoreNotice" });

type RestoreNotice = z.output<typeof restoreNoticeSchema>;
export type Voided = RestoreNotice["voided"][number];

declare module "../../platform/writer/tables.ts" {
  interface LabsTable {
    /** Set by a restore, until an admin has gone through it. Meanwhile nothing is sent or called current. */
    restore_notice: Json<RestoreNotice> | null;
  }
}
