import type { ReactNode } from "react";
import { EVENT_TYPES } from "../../../../src/rules/event-types.ts";
import type { Input, Webhook } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import { CheckboxGroup, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { ShownOnce } from "../shown-once.tsx";

const MEANINGS: Record<Webhook["events"][number], string> = {
  "order.created": "An order is placed",
  "order.status_changed": "An order moves on",
  "order.corrected": "An order moves to another client",
  "sample.added": "A sample is added to an order",
  "sample.received": "A sample is received on its own",
  "sample.rejected": "A sample is rejected",
  "sample.restored": "A rejection is taken back",
  "sample.corrected": "A sample's tests or tag are corrected",
  "sample.published": "Results are published",
  "sample.withdrawn": "Results are withdrawn",
  "sample.suspended": "A certificate is suspended. Also sent if you choose withdrawals",
  "sample.reinstated": "It stands again. Also sent if you choose withdrawals",
  "regulator_report.ready": "The regulator's report, in full",
};

export function WebhookFields({ webhook }: { webhook?: Webhook }): ReactNode {
  const types = EVENT_TYPES[useSession().audience];
  return (
    <>
      <TextField
        name="url"
        label="URL"
        type="url"
        placeholder="https://"
        defaultValue={webhook?.url}
        required
      />
      <CheckboxGroup
        name="events"
        label="Events"
        options={types.map((type) => ({ value: type, label: type, hint: MEANINGS[type] }))}
        defaultValue={webhook?.events ?? types}
      />
    </>
  );
}

/** Typed as a client's, which a lab's routes take too; the form offers each only its own events. */
export function webhookIn(values: FormValues): Input<"createOwnWebhook"> {
  return { url: values.text("url"), events: values.all("events") as Input<"createOwnWebhook">["events"] };
}

export function SigningSecret({ secret, onClose }: { secret: string; onClose(): void }): ReactNode {
  return (
    <ShownOnce
      title="The webhook's secret"
      description="Your receiver checks each message with it, using any Standard Webhooks library."
      secrets={{ "Signing secret": secret }}
      onClose={onClose}
    />
  );
}
