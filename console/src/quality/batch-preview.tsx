import type { ReactNode } from "react";
import { recurs } from "../../../src/rules/qc/method.ts";
import type { Preview } from "../results/import/use-preview.ts";
import { counted } from "../ui/counted.ts";
import { CheckboxGroup, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Messages } from "../ui/messages.tsx";
import { Card } from "../ui/page.tsx";
import { BatchStatus } from "./batch-status.tsx";
import { ControlsTable } from "./controls-card.tsx";
import { runOptions } from "./methods/wording.ts";

interface Props {
  preview: Preview;
  /** Previews the file again, with why controls were run again and which ones. */
  onRerun(rerun: { reason: string; rerunOf: number[] }): void;
}

/** Previews an import's effect on each batch that it is for. Renders nothing for an import without one. */
export function BatchPreview({ preview, onRerun }: Props): ReactNode {
  const { batch: first, other_batches, controls, problems, form } = preview;
  const batches = first ? [first, ...other_batches] : [];
  const addedTo = (id: number) => controls.filter(({ batch_id }) => batch_id === id);
  // The batch's only control of a kind needs no naming.
  const choices = batches.map(({ id, qc, method }) => {
    const earlier = qc.slice(0, qc.length - addedTo(id).length);
    const firstRuns = (kind: string) => earlier.filter((run) => run.kind === kind && run.rerun_of === null);
    const runs = earlier.filter(
      ({ id, kind, status }) =>
        (status !== "rerun" || form.rerun_of?.includes(id)) &&
        (recurs(method.rules, kind) || firstRuns(kind).length > 1),
    );
    const mayMend = runs.some(
      ({ kind, status }) => status === "failed" && addedTo(id).some((added) => added.kind === kind),
    );
    return { options: runOptions(qc, runs), mayMend };
  });
  const options = choices.flatMap((choice) => choice.options);
  const hasReruns =
    form.reason !== undefined ||
    choices.some(({ mayMend }) => mayMend) ||
    problems.some(({ message }) => message.includes("why it was run again"));
  return batches.map((batch) => (
    <Card
      key={batch.id}
      title={
        batch.id === form.batch_id ? "QC after this import" : `QC of batch ${batch.name} after this import`
      }
      description={`The import records ${counted(addedTo(batch.id).length, "new control")}.`}
      actions={<BatchStatus status={batch.status} />}
    >
      <div className="stack">
        <Messages tone="fail" title="Findings" messages={batch.findings.map(({ message }) => message)} />
        <Messages tone="caution" title="Still missing" messages={batch.missing} />
        <Messages
          tone="fail"
          title="Not between good CCVs"
          messages={batch.unbracketed.map(({ message }) => message)}
        />
        {batch.qc.length > 0 && <ControlsTable batch={batch} />}
        {hasReruns && batch === first && (
          <Form
            guarded={false}
            submit="Read as reruns"
            action={async (values) =>
              onRerun({ reason: values.text("reason"), rerunOf: values.all("rerun_of").map(Number) })
            }
          >
            {options.length > 0 && (
              <CheckboxGroup
                name="rerun_of"
                label="Which controls does this file replace?"
                options={options}
                defaultValue={form.rerun_of}
              />
            )}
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
