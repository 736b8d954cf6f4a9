import { type ReactNode, useState } from "react";
import { api } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Reason } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAnySample } from "./use-sample.ts";

/** Says that the sample comes from a former system. Withdrawing is all that the lab can do with it. */
export function HistoricNotice(): ReactNode {
  const { id: sample_id, former_id, withdrawn, coa } = useAnySample();
  const { can, isLab } = useSession();
  const [asking, setAsking] = useState(false);
  if (former_id === null || withdrawn) return null;
  const withdraw = (
    <Button small onClick={() => setAsking(true)}>
      Withdraw
    </Button>
  );
  return (
    <>
      <Notice
        title={`Issued as ${former_id}, in the lab's former system`}
        action={isLab && can("results.publish") && withdraw}
      >
        Its verdict is the one that was issued then.{" "}
        {coa ? "Its certificate is the original." : "Its certificate was not brought along."}
      </Notice>
      {asking && (
        <FormDialog
          danger
          title={`Withdraw ${former_id}?`}
          description="The client loses the results and the certificate at once, and gets no message. You can then import the sample again."
          submit="Withdraw now"
          success="Withdrawn"
          action={(values) => api.withdrawSample({ sample_id, reason: values.text("reason") })}
          onClose={() => setAsking(false)}
        >
          <Reason />
        </FormDialog>
      )}
    </>
  );
}
