import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CUSTODY_LABELS, RECORDED_EVENTS } from "../../../src/rules/samples/custody.ts";
import { api } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useSample } from "../samples/use-sample.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextArea, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { CustodyTable } from "./custody-table.tsx";
import { OccurredField, occurredIn } from "./occurred-field.tsx";

type Event = (typeof RECORDED_EVENTS)[number];

const WEIGHT_HINTS: Record<Event, string> = {
  collected: "What the sample weighed.",
  moved: "Only if you weighed it again.",
  aliquot: "What you took.",
  returned: "What went back to the client. All of it, if left empty.",
  disposed: "All of it, if left empty.",
  recovered: "What it weighs now.",
};

export function CustodyPage(): ReactNode {
  const sample_id = useSample().sample.id;
  const [adding, setAdding] = useState(false);
  const add = useSession().can("orders.write") && (
    <Button small icon={Plus} onClick={() => setAdding(true)}>
      Add an entry
    </Button>
  );
  return (
    <Card flush title="Chain of custody" description="Entries can never be changed or removed." actions={add}>
      <Loaded query={useApi("getCustody", { sample_id })}>
        {({ custody }) =>
          custody.length > 0 ? (
            <CustodyTable label="Chain of custody" entries={custody} />
          ) : (
            <Empty title="No entries yet" />
          )
        }
      </Loaded>
      {adding && <EntryDialog sample_id={sample_id} onClose={() => setAdding(false)} />}
    </Card>
  );
}

function EntryDialog({ sample_id, onClose }: { sample_id: string; onClose(): void }): ReactNode {
  const [event, setEvent] = useState<Event>("moved");
  const record = (values: FormValues) =>
    api.recordCustody({
      sample_id,
      event,
      date_occurred: occurredIn(values),
      location: values.optional("location"),
      weight: values.optional("weight"),
      note: values.optional("note"),
    });
  return (
    <FormDialog
      title={`Custody of ${sample_id}`}
      submit="Add entry"
      success="Entry added"
      action={record}
      onClose={onClose}
    >
      <SelectField
        name="event"
        label="What happened"
        options={RECORDED_EVENTS.map((value) => ({ value, label: CUSTODY_LABELS[value] }))}
        value={event}
        onChange={({ target }) => setEvent(target.value as Event)}
      />
      <TextField name="location" label="Where" />
      <TextField
        name="weight"
        label="Weight (g)"
        inputMode="decimal"
        required={event === "aliquot"}
        hint={WEIGHT_HINTS[event]}
      />
      <OccurredField />
      <TextArea name="note" label="Note" required={event === "recovered"} rows={2} />
    </FormDialog>
  );
}
