import { Barcode, PackageCheck, Refrigerator, Send, Signature, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { useSession } from "../../api/session.ts";
import { DisposeDialog, MoveDialog } from "../../custody/shared-entry-dialogs.tsx";
import { Button, LinkButton } from "../../ui/button.tsx";
import { ReceiveDialog } from "../desk/receive-dialog.tsx";
import { ApproveDialog, PublishDialog } from "./release-dialogs.tsx";

interface Props {
  ids: string[];
  /** On a list of one assay's tests, approval is of that assay alone. */
  category?: AssayCategory | undefined;
  onDone(): void;
}

const DIALOGS = {
  receive: { label: "Receive", icon: PackageCheck, permission: "orders.write", Dialog: ReceiveDialog },
  approve: { label: "Approve", icon: Signature, permission: "results.approve", Dialog: ApproveDialog },
  publish: { label: "Publish", icon: Send, permission: "results.publish", Dialog: PublishDialog },
  move: { label: "Move", icon: Refrigerator, permission: "orders.write", Dialog: MoveDialog },
  dispose: { label: "Dispose of", icon: Trash2, permission: "orders.write", Dialog: DisposeDialog },
} as const;

/** What can be done to the ticked samples of any list. */
export function BulkActions({ ids, category, onDone }: Props): ReactNode {
  const { can } = useSession();
  // The dialog keeps the samples that it was opened for, though the list behind it refreshes.
  const [open, setOpen] = useState<{ action: (typeof DIALOGS)[keyof typeof DIALOGS]; ids: string[] }>();
  const offered = Object.values(DIALOGS).filter(({ permission }) => can(permission));
  return (
    <>
      {ids.length > 0 && (
        <>
          {offered.map((action) => (
            <Button small key={action.label} icon={action.icon} onClick={() => setOpen({ action, ids })}>
              {action.label}
            </Button>
          ))}
          <LinkButton small icon={Barcode} to={`/labels?samples=${ids.join()}`}>
            Print labels
          </LinkButton>
        </>
      )}
      {open && (
        <open.action.Dialog ids={open.ids} {...{ category, onDone }} onClose={() => setOpen(undefined)} />
      )}
    </>
  );
}
