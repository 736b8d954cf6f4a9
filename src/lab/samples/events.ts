import type { Status } from "../../rules/results/lab-data.ts";
import type { OrderStatusId } from "../../rules/samples/order-statuses.ts";
import type { SampleRow } from "./tables.ts";

interface OrderEvent {
  clientId: number;
  data: { order_id: string; status: OrderStatusId };
}

interface PublicationEvent {
  clientId: number;
  data: { order_id: string; sample_id: string; version: number; status: Status | null };
}

interface SampleEvent<Details = unknown> {
  clientId: number;
  data: { order_id: string; sample_id: string } & Details;
}

export function eventAbout({ id, order_id, client_id }: SampleRow): SampleEvent {
  return { clientId: client_id, data: { order_id, sample_id: id } };
}

declare module "../../platform/writer/change.ts" {
  interface Events {
    "order.created": OrderEvent;
    "order.status_changed": OrderEvent;
    "order.corrected": OrderEvent;
    "sample.added": SampleEvent;
    /** `withOrder`: the whole order was received, so webhooks get one event for the order instead. */
    "sample.received": SampleEvent & { withOrder: boolean };
    "sample.rejected": SampleEvent<{ reason: string }>;
    "sample.restored": SampleEvent;
    "sample.corrected": SampleEvent;
    /** Its published version no longer stands, and its client has lost sight of it. */
    "sample.suspended": PublicationEvent;
    /** The cause of a suspension was put right, and the same version stands again. */
    "sample.reinstated": PublicationEvent;
    /** Its published version has come to need a reissue, or no longer does. No webhook gets this. */
    "sample.standing_changed": { sampleId: string; version: number; stands: boolean };
    "sample.published": PublicationEvent;
    "sample.withdrawn": PublicationEvent;
  }
}
