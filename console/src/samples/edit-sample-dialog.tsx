import { type ReactNode, useRef, useState } from "react";
import { SAMPLE_DATES } from "../../../src/rules/samples/entry-warnings.ts";
import { AssayError, api, type Sample } from "../api/client.ts";
import { valueText } from "../audit/wording.ts";
import { PrioritySelect } from "../orders/priority.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import type { FormValues } from "../ui/form.tsx";
import { useTouched } from "../ui/hooks/use-touched.ts";
import { useEntryDoubts } from "./desk/entry-doubts.ts";
import { ALL_FIELDS, FIELDS, MAIN_FIELDS } from "./field-groups.ts";
import { claimsJson } from "./label-claims-field.tsx";
import { FurtherFields, SampleControls } from "./sample-fields.tsx";
import { useSample } from "./use-sample.ts";

export function EditSampleDialog({ onClose }: { onClose(): void }): ReactNode {
  const [opened] = useState(useSample());
  /** The newest state of the sample that this person has been shown. */
  const seen = useRef(opened);
  const { touched, onChange } = useTouched();
  const doubtsAbout = useEntryDoubts();
  const { sample } = opened;

  function warn(values: FormValues): Promise<string[]> | string[] {
    if (!SAMPLE_DATES.some((name) => touched.has(name))) return [];
    return doubtsAbout([Object.fromEntries(SAMPLE_DATES.map((name) => [name, values.optional(name)]))]);
  }

  async function save(values: FormValues): Promise<void> {
    // Removing a claim changes no control.
    if (values.text("label_claims") !== claimsJson(sample.label_claims)) touched.add("label_claims");
    const edit = Object.fromEntries([...touched].map((name) => [name, values.optional(name)]));
    const send = () => api.editSample({ ...edit, sample_id: sample.id }, { ifMatch: seen.current.etag });
    try {
      await send();
    } catch (error) {
      if (!(error instanceof AssayError && error.code === "precondition_failed")) throw error;
      const { sample: now, etag } = await api.getSample({ sample_id: sample.id });
      const changes = changesBetween(seen.current.sample, now);
      seen.current = { sample: now, etag };
      if (changes.length > 0) {
        throw new Error(
          `A colleague changed this sample meanwhile. ${changes.join(" ")} Save again to store the fields that you edited.`,
        );
      }
      // Only its results, files or order have changed, and this edit overwrites none of those.
      await send();
    }
  }

  return (
    <FormDialog
      wide
      title={`Edit ${sample.id}`}
      description={
        sample.date_published && "The published certificate keeps the old details until you publish again."
      }
      submit="Save"
      success="Sample saved"
      warn={warn}
      action={save}
      onClose={onClose}
    >
      <div className="stack" onChange={onChange}>
        <div className="fields pairs">
          <SampleControls names={MAIN_FIELDS} defaults={sample} industryId={sample.industry_id} />
          <PrioritySelect chosen={sample.priority_id} />
        </div>
        <FurtherFields defaults={sample} />
      </div>
    </FormDialog>
  );
}

function changesBetween(before: Sample, after: Sample): string[] {
  return ALL_FIELDS.filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name])).map(
    (name) =>
      `${FIELDS[name].label} is now ${after[name] === null ? "empty" : `“${valueText(name, after[name])}”`}.`,
  );
}
