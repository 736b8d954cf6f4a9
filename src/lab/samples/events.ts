import type { Status } from "../../rules/results/lab-data.ts";
import type { OrderStatusId } from "../../rules/samples/order-statuses.ts";
import type { SampleRow } from "./tables.ts";

interface OrderEvent {
  clientId: number;
  data: { order_id: string; status: OrderStatusId };
}

/** It names no client, so it reaches none. A client hears of a version through `sample.release_changed`. */
interface PublicationEvent {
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
    /** Its published version no longer stands. */
    "sample.suspended": PublicationEvent;
    /** The cause of a suspension was put right, and the same version stands again. */
    "sample.reinstated": PublicationEvent;
    /** Its published version has come to need a reissue, or no longer does. No webhook gets this. */
    "sample.standing_changed": { sampleId: string; version: number; stands: boolean };
    "sample.published": PublicationEvent;
    "sample.withdrawn": PublicationEvent;
    /** What the client has of the sample has changed. `news` is the event that the client gets. */
    "sample.release_changed": {
      news: PublicationEvent & {
        type: "sample.published" | "sample.withdrawn" | "sample.suspended" | "sample.reinstated";
        clientId: number;
        /** The version that the client had before, or 0. */
        follows: number;
        amends: boolean;
      };
    };
  }
}
