import type { ReactNode } from "react";
import type { SHARED_EVENTS } from "../../../src/rules/samples/custody.ts";
import { api } from "../api/client.ts";
import { inParts } from "../samples/bulk/in-parts.ts";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextArea, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { OccurredField, occurredIn } from "./occurred-field.tsx";

interface Props {
  ids: string[];
  onClose(): void;
  onDone(): void;
}

function record(ids: string[], event: (typeof SHARED_EVENTS)[number], values: FormValues): Promise<unknown> {
  const entry = {
    event,
    location: event === "moved" ? values.text("location") : null,
    date_occurred: occurredIn(values),
    note: values.optional("note"),
  };
  return inParts(ids, (sample_ids) => api.recordCustodyOfSamples({ sample_ids, ...entry }));
}

export function MoveDialog({ ids, onClose, onDone }: Props): ReactNode {
  return (
    <FormDialog
      title={`Move ${counted(ids.length, "sample")}`}
      submit="Move"
      success="Moved"
      action={(values) => record(ids, "moved", values)}
      {...{ onClose, onDone }}
    >
      <TextField name="location" label="To" required />
      <OccurredField />
      <TextArea name="note" label="Note" rows={2} />
    </FormDialog>
  );
}

export function DisposeDialog({ ids, onClose, onDone }: Props): ReactNode {
  return (
    <FormDialog
      danger
      title={`Dispose of ${counted(ids.length, "sample")}`}
      description="All that is left of each leaves the lab. The entry can never be removed."
      submit="Record"
      success="Recorded"
      action={(values) => record(ids, values.text("event") === "returned" ? "returned" : "disposed", values)}
      {...{ onClose, onDone }}
    >
      <SelectField
        name="event"
        label="How"
        options={[
          { value: "disposed", label: "Destroyed" },
          { value: "returned", label: "Returned to the client" },
        ]}
      />
      <OccurredField />
      <TextArea name="note" label="Note" rows={2} hint="Such as the method, and who witnessed it." />
    </FormDialog>
  );
}
