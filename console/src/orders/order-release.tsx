import { type ComponentType, type ReactNode, useState } from "react";
import { api, type Order } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { unlessChanged } from "../api/stale.ts";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Checkbox, Reason, TextArea } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Card, Facts } from "../ui/page.tsx";

interface DialogProps {
  /** As it was when the dialog opened. */
  seen: Order;
  /** The order's at that moment. It moves with each of its samples. */
  etag: string | undefined;
  onClose(): void;
}

/** What keeps the order's results from its client, and the ways to end that. */
export function OrderRelease({ order, etag }: { order: Order; etag: string | undefined }): ReactNode {
  const { can } = useSession();
  const [open, setOpen] = useState<{ Dialog: ComponentType<DialogProps> } & Omit<DialogProps, "onClose">>();
  const { hold, paid } = order;
  const paysFirst = usePaysFirst(order);
  const heldBy = (cause: string) => idsHeldBy(order, cause).length;
  const [unpaid, unfiled, retests] = [heldBy("payment"), heldBy("filing"), heldBy("first_result")];
  const [outdated, overtaken] = [heldBy("outdated"), heldBy("failing_draft")];
  const isHeld = hold !== null || unpaid + unfiled > 0;
  const button = (Dialog: ComponentType<DialogProps>, label: string) => (
    <Button small onClick={() => setOpen({ Dialog, seen: order, etag })}>
      {label}
    </Button>
  );
  const actions = (
    <>
      {can("orders.write") && button(PaymentDialog, paid ? "Mark unpaid" : "Mark paid")}
      {!hold && can("results.publish") && button(HoldDialog, "Hold")}
      {isHeld && can("results.publish") && button(ReleaseDialog, "Release")}
    </>
  );
  return (
    <Card title="Release to the client" actions={actions}>
      {!isHeld && retests + outdated + overtaken + heldBy("suspended") === 0 && (
        <p className="muted">Nothing is held.</p>
      )}
      <Facts
        facts={[
          ["Held because", hold?.reason],
          ["The client is told", hold?.message],
          ["Payment", paid ? "Paid" : paysFirst && "Not paid"],
          ["Waiting for payment", unpaid > 0 && counted(unpaid, "sample")],
          ["Waiting to be filed", unfiled > 0 && counted(unfiled, "sample")],
          ["Waiting for a first result", retests > 0 && counted(retests, "retest")],
          ["Waiting for a reissue", outdated > 0 && counted(outdated, "sample")],
          ["Waiting for a failing draft's review", overtaken > 0 && counted(overtaken, "sample")],
        ]}
      />
      {open && <open.Dialog seen={open.seen} etag={open.etag} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}

function usePaysFirst({ client_id }: Order): boolean {
  return useApi("getClient", { id: client_id }).data?.client.hold_until_paid === true;
}

function idsHeldBy({ samples }: Order, cause: string): string[] {
  return samples.flatMap(({ id, release }) =>
    release?.reasons.some(({ code }) => code === cause) ? id : [],
  );
}

function HoldDialog({ seen: { id }, onClose }: DialogProps): ReactNode {
  async function hold(values: FormValues): Promise<unknown> {
    const reason = values.text("reason");
    // Work on the samples is no cause to refuse a hold, so the order is read again.
    const { order, etag } = await api.getOrder({ id });
    // After a lost answer, the hold is this person's own.
    if (order.hold && order.hold.reason.trim() !== reason.trim()) {
      throw new Error(
        `Nothing was done: a colleague has held this order meanwhile, because of “${order.hold.reason}”. Cancel, and look it over.`,
      );
    }
    return api.holdOrder({ id, reason, message: values.optional("message") }, { ifMatch: etag });
  }
  return (
    <FormDialog
      title={`Hold order ${id}?`}
      description="What is published from now on waits until you release it. The client keeps its certificates, but an amendment suspends the one that it replaces."
      submit="Hold results"
      success="Order held"
      action={hold}
      onClose={onClose}
    >
      <Reason hint="The client does not see it." />
      <TextArea
        name="message"
        label="Message"
        hint="Optional. The client sees it on each held sample."
        rows={2}
      />
    </FormDialog>
  );
}

function PaymentDialog({ seen: { id, paid }, onClose }: DialogProps): ReactNode {
  return (
    <FormDialog
      title={`Mark order ${id} as ${paid ? "unpaid" : "paid"}?`}
      description={
        paid
          ? "The client keeps what it has."
          : "Results that wait only for payment go to the client at once."
      }
      submit={paid ? "Mark unpaid" : "Mark paid"}
      success="Order saved"
      action={() => api.editOrder({ id, paid: !paid })}
      onClose={onClose}
    />
  );
}

/** A release does not end the wait for the state or for a first result. */
function afterRelease({ samples }: Order): string {
  const held = samples.filter(({ awaiting_release }) => awaiting_release).length;
  return held > 0 ? `Still held from the client: ${counted(held, "sample")}` : "Order released";
}

function ReleaseDialog({ seen, etag, onClose }: DialogProps): ReactNode {
  const { id } = seen;
  const isUnpaid = usePaysFirst(seen) && !seen.paid;
  const unfiled = idsHeldBy(seen, "filing");
  const [goesAhead, setGoesAhead] = useState(false);

  function release(values: FormValues): Promise<{ order: Order }> {
    const reason = goesAhead ? values.text("reason") : undefined;
    return unlessChanged("the order or a sample", api.releaseOrder({ id, reason }, { ifMatch: etag }));
  }

  return (
    <FormDialog
      title={`Release order ${id}?`}
      description={`Results that wait for nothing else go to the client${isUnpaid ? ", now and later, although it has not been paid" : ""}.`}
      submit="Release now"
      action={release}
      success={({ order }) => afterRelease(order)}
      onClose={onClose}
    >
      {unfiled.length > 0 && (
        <Checkbox
          name={goesAhead ? "ahead" : "reason"}
          label={`Also release the ${counted(unfiled.length, "sample")} that the state does not have yet`}
          checked={goesAhead}
          onChange={({ target }) => setGoesAhead(target.checked)}
        />
      )}
      {goesAhead && <Reason label="Why before the state?" />}
    </FormDialog>
  );
}
