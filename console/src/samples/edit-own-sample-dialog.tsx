import type { ReactNode } from "react";
import { api, type OwnSample } from "../api/client.ts";
import { FormDialog } from "../ui/dialog.tsx";
import type { FormValues } from "../ui/form.tsx";
import { useTouched } from "../ui/hooks/use-touched.ts";
import { CorrectionFields, readCorrection } from "./desk/correction-dialogs.tsx";
import { useEntryDoubts } from "./desk/entry-doubts.ts";
import { MAIN_FIELDS } from "./field-groups.ts";
import { FurtherFields, SampleControls } from "./sample-fields.tsx";

export function EditOwnSampleDialog({ sample, onClose }: { sample: OwnSample; onClose(): void }): ReactNode {
  const { touched, onChange } = useTouched();
  const doubtsAbout = useEntryDoubts();
  const editIn = (values: FormValues) => ({
    ...Object.fromEntries([...touched].map((name) => [name, values.optional(name)])),
    ...readCorrection(values, touched),
  });
  return (
    <FormDialog
      wide
      title={`Edit ${sample.id}`}
      description="You can change it until the lab receives the order."
      submit="Save"
      success="Sample saved"
      warn={(values) => doubtsAbout([editIn(values)])}
      action={(values) => api.editOwnSample({ ...editIn(values), sample_id: sample.id })}
      onClose={onClose}
    >
      <div className="stack" onChange={onChange}>
        <div className="fields pairs">
          <SampleControls names={MAIN_FIELDS} defaults={sample} industryId={sample.industry_id} />
        </div>
        <CorrectionFields sample={sample} />
        <FurtherFields defaults={sample} />
      </div>
    </FormDialog>
  );
}
