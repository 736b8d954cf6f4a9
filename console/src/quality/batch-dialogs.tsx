import type { ReactNode } from "react";
import { api, type Batch } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Messages } from "../ui/messages.tsx";
import { Loaded } from "../ui/states.tsx";
import { AffectedTable } from "./affected-table.tsx";
import { BatchFields, batchDetails } from "./batch-fields.tsx";
import { pickedSamples, SamplePicker } from "./sample-picker.tsx";

interface Props {
  /** As it stood when the dialog was opened. */
  batch: Batch;
  onClose(): void;
}

export function EditBatchDialog({ batch, onClose }: Props): ReactNode {
  return (
    <FormDialog
      wide
      title={`Edit batch ${batch.name}`}
      description={batch.started && "It has QC or results, so no sample can leave it."}
      submit="Save"
      success="Saved"
      action={(values) =>
        api.editBatch(
          {
            id: batch.id,
            ...batchDetails(values, batch),
            sample_ids: pickedSamples(values),
            reason: values.optional("reason") ?? undefined,
          },
          { ifMatch: batch.etag },
        )
      }
      onClose={onClose}
    >
      <SamplePicker testTypeId={batch.test_type_id} chosen={batch.sample_ids} />
      <BatchFields batch={batch} />
      {batch.started && (
        <TextField
          name="reason"
          label="Reason"
          hint="Only a reviewer, with a reason, takes an instrument or a standard off a batch that has published results."
        />
      )}
    </FormDialog>
  );
}

export function AcceptDialog({ batch, doubts, onClose }: Props & { doubts: string[] }): ReactNode {
  return (
    <FormDialog
      title={`Accept batch ${batch.name}?`}
      submit="Accept batch"
      success="Accepted"
      action={(values) =>
        api.acceptBatch({ id: batch.id, reason: values.text("reason") }, { ifMatch: batch.etag })
      }
      onClose={onClose}
    >
      <Messages tone="caution" title="Its results are released in spite of this" messages={doubts} />
      <TextArea
        required
        name="reason"
        label="Why can the results be trusted?"
        hint="Printed beside each affected result, on every certificate."
      />
    </FormDialog>
  );
}

export function InvalidateDialog({ batch: { id, name }, onClose }: Props): ReactNode {
  return (
    <FormDialog
      danger
      title={`Invalidate batch ${name}?`}
      description="This cannot be undone. The certificates that rest on it are suspended, their clients are told not to rely on them, and its samples return to the backlog."
      submit="Invalidate batch"
      success="Invalidated"
      action={(values) => api.invalidateBatch({ id, reason: values.text("reason") })}
      onClose={onClose}
    >
      <Loaded query={useApi("getAffectedByBatch", { id })}>
        {({ affected }) => <AffectedTable rows={affected} />}
      </Loaded>
      <TextArea required name="reason" label="What went wrong?" hint="Kept in the audit trail." />
    </FormDialog>
  );
}
