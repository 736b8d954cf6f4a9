import type { ReactNode } from "react";
import { KINDS } from "../../../src/rules/qc/kinds.ts";
import type { Batch, BatchDecision } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { useDisplayName } from "../settings/testing/compounds.tsx";
import { Button } from "../ui/button.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";
import { AcceptDialog } from "./batch-dialogs.tsx";

/** The batch's status, and what to do next. */
export function BatchNotices({ batch }: { batch: Batch }): ReactNode {
  const { can } = useSession();
  const { dialog, show, close } = useDialog();
  const displayName = useDisplayName();
  const { status, missing, acceptance, invalidation } = batch;
  const findings = batch.findings.map(({ message }) => message);
  const uncovered = batch.uncovered.map(
    ({ compound, kinds, sample_ids }) =>
      `${displayName(compound)} is missing from: ${kinds.map((kind) => KINDS[kind].title).join(", ")}. Reported by ${sample_ids.join(", ")}.`,
  );
  const unbracketed = batch.unbracketed.map(({ message }) => message);
  const holdsSome = [...batch.uncovered, ...batch.unbracketed].some(({ accepted }) => !accepted);
  const holds = status === "failed" || (holdsSome && !invalidation && status !== "open");
  const accept = () =>
    show(<AcceptDialog batch={batch} doubts={[...findings, ...uncovered, ...unbracketed]} onClose={close} />);
  return (
    <>
      {status === "open" && (
        <Notice title="Its results are held until its controls are in">
          Waiting for: {missing.join(", ") || "the first results"}.
        </Notice>
      )}
      {status === "passed" && !holds && <Notice tone="pass" title="Every control passed" />}
      {holds && (
        <Notice
          tone="fail"
          title={status === "failed" ? "Its results cannot be published" : "Some results cannot be published"}
          action={
            can("results.publish") && (
              <Button small onClick={accept}>
                Accept…
              </Button>
            )
          }
        >
          Run the control again, rerun the samples in a new batch, or have a reviewer accept this one.
        </Notice>
      )}
      {acceptance && <Decided tone="caution" deed="Accepted" {...acceptance} />}
      {invalidation && <Decided tone="fail" deed="Invalidated" {...invalidation} />}
      <Messages tone={acceptance ? "caution" : "fail"} title="Findings" messages={findings} />
      <Messages tone="caution" title="Not covered by the controls" messages={uncovered} />
      <Messages tone="caution" title="Not between good CCVs" messages={unbracketed} />
      <Messages tone="caution" title="Out of date" messages={batch.out_of_date} />
      {batch.analyst_not_authorized && <Notice tone="caution" title={batch.analyst_not_authorized} />}
      {dialog}
    </>
  );
}

function Decided({
  tone,
  deed,
  by,
  date,
  reason,
}: BatchDecision & { tone: "caution" | "fail"; deed: string }): ReactNode {
  return (
    <Notice tone={tone} title={`${deed} by ${by}`}>
      <Time value={date} />: {reason}
    </Notice>
  );
}
