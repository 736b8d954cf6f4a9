import type { ReactNode } from "react";
import { dateWarnings } from "../../../../src/rules/samples/entry-warnings.ts";
import { api } from "../../api/client.ts";
import { useToday } from "../../api/session.ts";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { inParts } from "../bulk/in-parts.ts";

export function ReceiveDialog(props: { ids: string[]; onClose(): void; onDone?(): void }): ReactNode {
  const { ids, onClose, onDone } = props;
  const today = useToday();
  const only = ids.length === 1 ? ids[0] : undefined;

  async function receive(values: FormValues): Promise<{ warnings: unknown[] }> {
    const receipt = {
      date_received: values.optional("date_received"),
      temperature: values.optional("temperature"),
      condition: values.optional("condition"),
      location: values.optional("location"),
    };
    if (only) return api.receiveSample({ sample_id: only, weight: values.optional("weight"), ...receipt });
    return inParts(ids, (sample_ids) => api.receiveSamples({ sample_ids, ...receipt }));
  }

  return (
    <FormDialog
      title={`Receive ${only ?? counted(ids.length, "sample")}`}
      description="Other samples of the same order go on waiting. The client sees what has arrived."
      submit="Receive"
      success="Received"
      warn={(values) =>
        dateWarnings({ date_received: values.optional("date_received") }, today).map(({ message }) => message)
      }
      action={receive}
      {...{ onClose, onDone }}
    >
      <div className="fields pairs">
        {only && <TextField name="weight" label="Weight (g)" inputMode="decimal" />}
        <TextField name="temperature" label="Temperature (°C)" />
        <TextField name="location" label="Stored in" />
        <TextField name="date_received" label="Received on" type="date" hint="Today, if left empty." />
        <TextField wide name="condition" label="Condition" placeholder="Such as: sealed, label intact" />
      </div>
    </FormDialog>
  );
}
