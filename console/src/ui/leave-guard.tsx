import type { ReactNode, RefObject } from "react";
import { useBeforeUnload, useBlocker } from "react-router";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

/** Asks before a link, a scan or a reload takes away a form that has been typed into. */
export function LeaveGuard({
  unsaved,
  children,
}: {
  unsaved: RefObject<boolean>;
  children: string;
}): ReactNode {
  const blocker = useBlocker(() => unsaved.current);
  useBeforeUnload((event) => unsaved.current && event.preventDefault());
  if (blocker.state !== "blocked") return null;
  return (
    <Dialog title="Leave this page?" description={children} onClose={blocker.reset}>
      <div className="form-actions">
        <Button onClick={blocker.reset}>Stay</Button>
        <Button variant="danger" onClick={blocker.proceed}>
          Leave
        </Button>
      </div>
    </Dialog>
  );
}
