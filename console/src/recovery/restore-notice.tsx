import type { ReactNode } from "react";
import { RESTORE_CHECKS } from "../../../src/rules/restore-checks.ts";
import { api, type RestoreNotice as Restore } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";

/** Stands above an admin's every page after a restore, until one of them has gone through it. */
export function RestoreNotice(): ReactNode {
  const restore = useApi("getService", {}).data?.restore;
  const { dialog, show, close } = useDialog();
  if (!restore) return null;
  const open = (
    <Button small onClick={() => show(<RestoreDialog restore={restore} onClose={close} />)}>
      See what to check
    </Button>
  );
  return (
    <div className="page above-page">
      <Notice tone="fail" title="The records were restored from a backup" action={open}>
        Whatever happened after <Time value={restore.date_backed_up} /> is lost. Until you have gone through
        the checks, nothing is sent or filed, and public pages call no certificate current.
      </Notice>
      {dialog}
    </div>
  );
}

function RestoreDialog({ restore, onClose }: { restore: Restore; onClose(): void }): ReactNode {
  return (
    <FormDialog
      wide
      title="What to check after the restore"
      description="Sent emails, Metrc and your own copies of certificates show what happened after the backup."
      submit="Confirm"
      success="Restore confirmed"
      action={() => api.confirmRestore({})}
      onClose={onClose}
    >
      {RESTORE_CHECKS.map((check, index) => (
        <Checkbox wide required key={check} name={`check_${index}`} label={check} />
      ))}
      {restore.voided.length > 0 && (
        <Notice tone="caution" title="The master key was lost, so these are void">
          <ul>
            {restore.voided.map(({ what, renew }) => (
              <li key={what}>
                <b>{what}:</b> {renew}
              </li>
            ))}
          </ul>
          <Checkbox
            wide
            required
            name="voided"
            label="I have renewed or noted these. Confirming ends this list."
          />
        </Notice>
      )}
    </FormDialog>
  );
}
