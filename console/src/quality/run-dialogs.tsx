import type { ReactNode } from "react";
import { api, type Batch, type ChartPoint, type Control } from "../api/client.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { runOptions } from "./methods/wording.ts";

/** The later controls that could be the rerun of a failed one. */
export function possibleReruns({ qc }: Batch, failed: Control): Control[] {
  return qc.filter(
    ({ id, kind, sample_id, rerun_of }) =>
      failed.status === "failed" &&
      id > failed.id &&
      kind === failed.kind &&
      sample_id === failed.sample_id &&
      rerun_of === null,
  );
}

export function ReplaceDialog({
  batch,
  failed,
  onClose,
}: {
  batch: Batch;
  failed: Control;
  onClose(): void;
}): ReactNode {
  return (
    <FormDialog
      title={`Which control is the rerun of ${runOptions(batch.qc, [failed])[0]?.label}?`}
      description="The first run stays on record. Samples that were injected between the two must be rerun."
      submit="Save"
      success="Saved"
      action={(values) =>
        api.editControl({
          id: batch.id,
          control_id: Number(values.text("control_id")),
          rerun_of: failed.id,
          reason: values.text("reason"),
        })
      }
      onClose={onClose}
    >
      <SelectField
        required
        name="control_id"
        label="Rerun"
        blank="Choose…"
        options={runOptions(batch.qc, possibleReruns(batch, failed))}
      />
      <TextField required name="reason" label="Why was it run again?" />
    </FormDialog>
  );
}

interface ChartedProps {
  point: Omit<ChartPoint, "violations">;
  charted: boolean;
  onClose(): void;
}

export function ChartedDialog({
  point: { batch_id, batch_name, control_id },
  charted,
  onClose,
}: ChartedProps): ReactNode {
  return (
    <FormDialog
      title={`${charted ? "Put back" : "Leave out"} this run of batch ${batch_name}?`}
      description="This is for the charts of all its compounds. The batch's QC stays as it is."
      submit={charted ? "Put it back" : "Leave it out"}
      success="Saved"
      action={(values) =>
        api.editControl({ id: batch_id, control_id, charted, reason: values.text("reason") })
      }
      onClose={onClose}
    >
      <TextField required name="reason" label="Why?" hint="Kept in the audit trail." />
    </FormDialog>
  );
}
