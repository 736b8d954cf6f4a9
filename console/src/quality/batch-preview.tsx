import type { ReactNode } from "react";
import type { Preview } from "../results/import/use-preview.ts";
import { counted } from "../ui/counted.ts";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Messages } from "../ui/messages.tsx";
import { Card } from "../ui/page.tsx";
import { BatchStatus } from "./batch-status.tsx";
import { ControlsTable } from "./controls-card.tsx";

interface Props {
  preview: Preview;
  /** Previews the file again, treating controls that the batch already has as reruns. */
  onReason(reason: string): void;
}

/** Previews an import's effect on each batch that it is for. Renders nothing for an import without one. */
export function BatchPreview({ preview, onReason }: Props): ReactNode {
  const { batch: first, other_batches, controls, problems, form } = preview;
  const hasReruns =
    form.reason !== undefined || problems.some(({ message }) => message.includes("why it was run again"));
  return (first ? [first, ...other_batches] : []).map((batch) => (
    <Card
      key={batch.id}
      title={
        batch.id === form.batch_id ? "QC after this import" : `QC of batch ${batch.name} after this import`
      }
      description={`The import records ${counted(controls.filter(({ batch_id }) => batch_id === batch.id).length, "new control")}.`}
      actions={<BatchStatus status={batch.status} />}
    >
      <div className="stack">
        <Messages tone="fail" title="Findings" messages={batch.findings.map(({ message }) => message)} />
        <Messages tone="caution" title="Still missing" messages={batch.missing} />
        {batch.qc.length > 0 && <ControlsTable batch={batch} />}
        {hasReruns && batch === first && (
          <Form
            guarded={false}
            submit="Read as reruns"
            action={async (values) => onReason(values.text("reason"))}
          >
            <TextField
              required
              name="reason"
              label="Why were these controls run again?"
              hint="The first runs stay on record."
              defaultValue={form.reason}
            />
          </Form>
        )}
      </div>
    </Card>
  ));
}
