import type { OrderStatusId } from "../orders/statuses.ts";
import type { Status } from "../results/lab-data.ts";

/** Something that a lab and the client concerned may both hear of. Drafts make no event. */
export type LabEvent = { clientId: number } & (
  | { type: "order.created" | "order.status_changed"; data: { order_id: string; status: OrderStatusId } }
  | {
      type: "sample.published" | "sample.withdrawn";
      data: { order_id: string; sample_id: string; version: number; status: Status | null };
    }
);
