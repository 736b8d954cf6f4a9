import { type ComponentType, type ReactNode, useState } from "react";
import { awaitsReceipt } from "../../../../src/rules/samples/list-cells.ts";
import { IN_PROGRESS, PLACED } from "../../../../src/rules/samples/order-statuses.ts";
import { TAKEN_OFF } from "../../../../src/rules/samples/taken-off.ts";
import type { Sample } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";
import { isLabSample, useAnySample } from "../use-sample.ts";
import { CorrectDialog, LogAgainDialog, RejectDialog, RestoreDialog } from "./correction-dialogs.tsx";
import { ReceiveDialog } from "./receive-dialog.tsx";

interface Action {
  label: string;
  when(sample: Sample): boolean;
  Dialog: ComponentType<{ sample: Sample; onClose(): void }>;
}

export function isOpen({ order_status_id }: Pick<Sample, "order_status_id">): boolean {
  return order_status_id === PLACED || order_status_id === IN_PROGRESS;
}

// biome-ignore format: a table
const ACTIONS: readonly Action[] = [
  { label: "Correct tests or regulator's id", Dialog: CorrectDialog, when: (sample) => isOpen(sample) && !sample.rejection },
  { label: "Reject", Dialog: RejectDialog, when: (sample) => !sample.rejection && !sample.date_published },
  { label: "Reject and log again", Dialog: LogAgainDialog,
    when: (sample) => isOpen(sample) && !sample.rejection && !sample.date_published && sample.regulator_sample_id !== null },
  { label: "Restore", Dialog: RestoreDialog, when: (sample) => sample.rejection !== null },
];

export function DeskMenu({ sample }: { sample: Sample }): ReactNode {
  const [chosen, setChosen] = useState<Action>();
  const offered = ACTIONS.filter(({ when }) => !sample.historic && when(sample));
  if (!useSession().can("orders.write") || offered.length === 0) return null;
  return (
    <>
      <Menu label="Correct or reject the sample">
        {offered.map((action) => (
          <MenuItem key={action.label} onSelect={() => setChosen(action)}>
            {action.label}
          </MenuItem>
        ))}
      </Menu>
      {chosen && <chosen.Dialog sample={sample} onClose={() => setChosen(undefined)} />}
    </>
  );
}

/** Notices that the sample was rejected or, for the lab, that it has not been received yet. */
export function DeskNotices(): ReactNode {
  const sample = useAnySample();
  const { can } = useSession();
  const [receiving, setReceiving] = useState(false);
  const receive = (
    <Button small onClick={() => setReceiving(true)}>
      Receive sample
    </Button>
  );
  return (
    <>
      {sample.rejection && (
        <Notice
          tone="caution"
          title={`This sample was ${sample.rejection.reason === TAKEN_OFF ? "taken off" : "rejected"}, and is not being tested`}
        >
          <Time value={sample.rejection.date} />: {sample.rejection.reason}
        </Notice>
      )}
      {isLabSample(sample) && awaitsReceipt(sample) && (
        <Notice title="Not received yet" action={can("orders.write") && receive} />
      )}
      {receiving && <ReceiveDialog ids={[sample.id]} onClose={() => setReceiving(false)} />}
    </>
  );
}
