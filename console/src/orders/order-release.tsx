import { type ReactNode, useState } from "react";
import { api, type Order } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Checkbox, Reason, TextArea } from "../ui/fields.tsx";
import { Card, Facts } from "../ui/page.tsx";

/** What keeps the order's results from its client, and the ways to end that. */
export function OrderRelease({ order }: { order: Order }): ReactNode {
  const { can } = useSession();
  const [asking, setAsking] = useState<"hold" | "release" | "paid">();
  const { id, hold, paid, samples } = order;
  const paysFirst = useApi("getClient", { id: order.client_id }).data?.client.hold_until_paid;
  const heldBy = (cause: string) =>
    samples.filter(({ release }) => release?.reasons.some(({ code }) => code === cause)).length;
  const [unpaid, unfiled, retests] = [heldBy("payment"), heldBy("filing"), heldBy("first_result")];
  const isHeld = hold !== null || unpaid + unfiled > 0;
  const onClose = () => setAsking(undefined);
  const button = (question: typeof asking, label: string) => (
    <Button small onClick={() => setAsking(question)}>
      {label}
    </Button>
  );
  const actions = (
    <>
      {can("orders.write") && button("paid", paid ? "Mark unpaid" : "Mark paid")}
      {!hold && can("results.publish") && button("hold", "Hold")}
      {isHeld && can("results.publish") && button("release", "Release")}
    </>
  );
  return (
    <Card title="Release to the client" actions={actions}>
      {!isHeld && retests + heldBy("suspended") === 0 && <p className="muted">Nothing is held.</p>}
      <Facts
        facts={[
          ["Held because", hold?.reason],
          ["The client is told", hold?.message],
          ["Payment", paid ? "Paid" : paysFirst && "Not paid"],
          ["Waiting for payment", unpaid > 0 && counted(unpaid, "sample")],
          ["Waiting to be filed", unfiled > 0 && counted(unfiled, "sample")],
          ["Waiting for a first result", retests > 0 && counted(retests, "retest")],
        ]}
      />
      {asking === "hold" && (
        <FormDialog
          title={`Hold order ${id}?`}
          description="What is published from now on waits until you release it. The client keeps what it has."
          submit="Hold results"
          success="Order held"
          action={(values) =>
            api.holdOrder({ id, reason: values.text("reason"), message: values.optional("message") })
          }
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
      )}
      {asking === "paid" && (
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
      )}
      {asking === "release" && (
        <ReleaseDialog {...{ id, unfiled, onClose }} isUnpaid={paysFirst === true && !paid} />
      )}
    </Card>
  );
}

interface ReleaseProps {
  id: string;
  unfiled: number;
  isUnpaid: boolean;
  onClose(): void;
}

/** A release does not end the wait for the state or for a first result. */
function afterRelease({ samples }: Order): string {
  const held = samples.filter(({ awaiting_release }) => awaiting_release).length;
  return held > 0 ? `Still held from the client: ${counted(held, "sample")}` : "Order released";
}

function ReleaseDialog({ id, unfiled, isUnpaid, onClose }: ReleaseProps): ReactNode {
  const [goesAhead, setGoesAhead] = useState(false);
  return (
    <FormDialog
      title={`Release order ${id}?`}
      description={`Results that wait for nothing else go to the client${isUnpaid ? ", now and later, although it has not been paid" : ""}.`}
      submit="Release now"
      action={(values) => api.releaseOrder({ id, reason: goesAhead ? values.text("reason") : undefined })}
      success={({ order }) => afterRelease(order)}
      onClose={onClose}
    >
      {unfiled > 0 && (
        <Checkbox
          name={goesAhead ? "ahead" : "reason"}
          label={`Also release the ${counted(unfiled, "sample")} that the state does not have yet`}
          checked={goesAhead}
          onChange={({ target }) => setGoesAhead(target.checked)}
        />
      )}
      {goesAhead && <Reason label="Why before the state?" />}
    </FormDialog>
  );
}
