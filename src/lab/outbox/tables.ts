import type { Generated, Selectable } from "kysely";
import type { Flag, Json } from "../../platform/database/json.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { EventType } from "../../rules/event-types.ts";
import type { AttemptOutcome, ChannelName, DeliveryState } from "./queue/states.ts";

declare module "../../platform/database/tables.ts" {
  interface Tables {
    webhooks: {
      id: Generated<number>;
      lab_id: number;
      client_id: number | null;
      created_at: string;
      /** The row stays, since its deliveries say which reports have gone out. */
      deleted: Flag;
      /** Null while the endpoint is enabled. */
      disabled_reason: string | null;
      sealed_secret: string;
      sealed_old_secret: string | null;
      old_secret_until: string | null;
      events: Json<EventType[]>;
      url: string;
    };
    deliveries: {
      id: Generated<number>;
      lab_id: number;
      client_id: number | null;
      channel: ChannelName;
      /** Deliveries with one destination share its senders: `webhook:7`, `email:1`. */
      destination: string;
      webhook_id: number | null;
      in_order: Flag;
      kept: Flag;
      message_id: string;
      type: string;
      order_id: string | null;
      sample_id: string | null;
      version: number | null;
      state: DeliveryState;
      created_at: string;
      /** Null unless pending. During an attempt, when another server may take over. */
      due_at: string | null;
      /** When it was last put in the queue; `tries` counts from then. */
      queued_at: string;
      tries: number;
      attempt_count: number;
      last_error: string | null;
      body: string;
    };
    delivery_attempts: {
      delivery_id: number;
      number: number;
      started_at: string;
      outcome: AttemptOutcome;
      duration_ms: number | null;
      http_status: number | null;
      error: string | null;
      response: string | null;
    };
  }
}

export type WebhookRow = Selectable<Tables["webhooks"]>;
export type DeliveryRow = Selectable<Tables["deliveries"]>;
export type AttemptRow = Selectable<Tables["delivery_attempts"]>;
