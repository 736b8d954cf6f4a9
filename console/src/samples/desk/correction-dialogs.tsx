import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { api, type Sample } from "../../api/client.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { Reason, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { useTouched } from "../../ui/hooks/use-touched.ts";
import { useEntryDoubts } from "./entry-doubts.ts";
import { PackageChoice, WithPackages } from "./packages.tsx";

interface Props {
  sample: Sample;
  onClose(): void;
}

export function RejectDialog({ sample: { id }, onClose }: Props): ReactNode {
  return (
    <FormDialog
      danger
      title={`Reject ${id}`}
      description="It leaves the work queues and takes no results. You can restore it later."
      submit="Reject sample"
      success="Sample rejected"
      action={(values) => api.rejectSample({ sample_id: id, reason: values.text("reason") })}
      onClose={onClose}
    >
      <Reason hint="The client sees this." />
    </FormDialog>
  );
}

export function RestoreDialog({ sample: { id }, onClose }: Props): ReactNode {
  return (
    <FormDialog
      title={`Restore ${id}`}
      description="It returns to the work queues, with any draft that it had."
      submit="Restore sample"
      success="Sample restored"
      action={(values) => api.restoreSample({ sample_id: id, reason: values.text("reason") })}
      onClose={onClose}
    >
      <Reason />
    </FormDialog>
  );
}

/** The tests, and the regulator's id while there is none. */
export function CorrectionFields({
  sample,
  typeId = sample.type_id,
}: {
  sample: Pick<Sample, "test_packages" | "regulator_sample_id" | "client_id" | "type_id">;
  typeId?: number | undefined;
}): ReactNode {
  return (
    <>
      <WithPackages>
        {(packages) => (
          <PackageChoice
            name="test_package_ids"
            packages={packages}
            ordered={sample.test_packages}
            clientId={sample.client_id}
            typeId={typeId}
          />
        )}
      </WithPackages>
      {sample.regulator_sample_id === null && (
        <TextField
          name="regulator_sample_id"
          label="Regulator's sample id"
          hint="Once set, it cannot be changed."
        />
      )}
    </>
  );
}

/** The tests only if a box was touched, so that saving before the packages have loaded takes none away. */
export function readCorrection(values: FormValues, touched: ReadonlySet<string>) {
  return {
    test_package_ids: touched.has("test_package_ids")
      ? values.all("test_package_ids").map(Number)
      : undefined,
    regulator_sample_id: values.optional("regulator_sample_id") ?? undefined,
  };
}

type Tested = Pick<Sample, "test_packages">;

/** The server takes the whole list, so only what was ticked or unticked is laid over the sample's packages as they are now. */
export function mergePackages(ticked: number[] | undefined, seen: Tested, now: Tested): number[] | undefined {
  if (!ticked) return undefined;
  const before = seen.test_packages.map(({ id }) => id);
  const kept = now.test_packages
    .map(({ id }) => id)
    .filter((id) => ticked.includes(id) || !before.includes(id));
  return [...new Set([...kept, ...ticked.filter((id) => !before.includes(id))])];
}

export function CorrectDialog({ sample: live, onClose }: Props): ReactNode {
  const [sample] = useState(live);
  const doubtsAbout = useEntryDoubts();
  const { touched, onChange } = useTouched();
  async function correct(values: FormValues): Promise<unknown> {
    const correction = readCorrection(values, touched);
    if (!correction.test_package_ids && !correction.regulator_sample_id)
      throw new Error("Nothing has been changed.");
    const { sample: now, etag } = await api.getSample({ sample_id: sample.id });
    const test_package_ids = mergePackages(correction.test_package_ids, sample, now);
    return api.correctSample(
      { sample_id: sample.id, reason: values.text("reason"), ...correction, test_package_ids },
      { ifMatch: etag },
    );
  }
  return (
    <FormDialog
      title={`Correct ${sample.id}`}
      description="A draft is judged again. Only a reviewer can take off a test that has results."
      submit="Save"
      success="Sample corrected"
      warn={(values) => doubtsAbout([readCorrection(values, touched)])}
      action={correct}
      onClose={onClose}
    >
      <div className="stack" onChange={onChange}>
        <CorrectionFields sample={sample} />
        <Reason />
      </div>
    </FormDialog>
  );
}

export function LogAgainDialog({ sample, onClose }: Props): ReactNode {
  const navigate = useNavigate();
  const doubtsAbout = useEntryDoubts();
  const tagIn = (values: FormValues) => ({ regulator_sample_id: values.optional("regulator_sample_id") });
  return (
    <FormDialog
      title={`Reject ${sample.id} and log it again`}
      description="A regulator's id never changes. The new sample gets these details and tests, but no results or files."
      submit="Reject and log again"
      success="Logged again. Print a new label"
      warn={(values) => doubtsAbout([tagIn(values)])}
      action={(values) =>
        api.logSampleAgain({ sample_id: sample.id, reason: values.text("reason"), ...tagIn(values) })
      }
      onDone={(answer) => navigate(`/samples/${answer.sample.id}`)}
      onClose={onClose}
    >
      <TextField
        name="regulator_sample_id"
        label="The right regulator's id"
        hint={`It was ${sample.regulator_sample_id}.`}
      />
      <Reason hint="The client sees this." />
    </FormDialog>
  );
}
