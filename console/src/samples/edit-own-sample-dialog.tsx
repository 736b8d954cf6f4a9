import { type ReactNode, useState } from "react";
import { api, type OwnSample } from "../api/client.ts";
import { PrioritySelect } from "../orders/priority.tsx";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import type { FormValues } from "../ui/form.tsx";
import { useTouched } from "../ui/hooks/use-touched.ts";
import { CorrectionFields, mergePackages, readCorrection } from "./desk/correction-dialogs.tsx";
import { useEntryDoubts } from "./desk/entry-doubts.ts";
import { useChosenType } from "./desk/packages.tsx";
import { MAIN_FIELDS } from "./field-groups.ts";
import { FurtherFields, SampleControls } from "./sample-fields.tsx";

export function EditOwnSampleDialog({
  sample: live,
  onClose,
}: {
  sample: OwnSample;
  onClose(): void;
}): ReactNode {
  const [sample] = useState(live);
  const { touched, onChange } = useTouched();
  const type = useChosenType(sample.type_id);
  const doubtsAbout = useEntryDoubts();
  const editIn = (values: FormValues) => ({
    ...Object.fromEntries([...touched].map((name) => [name, values.optional(name)])),
    ...readCorrection(values, touched),
  });

  async function save(values: FormValues): Promise<unknown> {
    const edit = editIn(values);
    const { sample: now } = await api.getOwnSample({ sample_id: sample.id });
    const test_package_ids = mergePackages(edit.test_package_ids, sample, now);
    return api.editOwnSample({ ...edit, test_package_ids, sample_id: sample.id });
  }

  return (
    <FormDialog
      wide
      title={`Edit ${sample.id}`}
      description="You can change it until the lab receives the order."
      submit="Save"
      success="Sample saved"
      warn={(values) => doubtsAbout([editIn(values)])}
      action={save}
      onClose={onClose}
    >
      <div className="stack" onChange={onChange}>
        <div className="fields pairs" onChange={type.onChange}>
          <SampleControls names={MAIN_FIELDS} defaults={sample} industryId={sample.industry_id} />
          <PrioritySelect chosen={sample.priority_id} />
        </div>
        <CorrectionFields sample={sample} typeId={type.typeId} />
        <FurtherFields
          defaults={{
            ...sample,
            due_date: sample.due_date ?? sample.requested_due_date,
            date_received: sample.date_received ?? sample.stated_date_received,
          }}
        />
      </div>
    </FormDialog>
  );
}

export function RemoveOwnSample({ sample: { id } }: { sample: OwnSample }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Take off the order</Button>
      {asking && (
        <FormDialog
          danger
          title={`Take ${id} off the order?`}
          description="It will be neither tested nor billed. Only the lab can put it back."
          submit="Take it off"
          success="Sample taken off"
          action={() => api.removeOwnSample({ sample_id: id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
