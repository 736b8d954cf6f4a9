import { pdfSaying, png } from "../../support/uploads.ts";
import { isSoundDraft } from "../changes.ts";
import type { Sample } from "../model.ts";
import { bystander, type Operation, type Operations, pickSample, STAFF, type Step } from "./operation.ts";

const [PDF, PNG] = [await pdfSaying("A made-up certificate"), png()];

export const fileOperations: Operations = {
  // The lab writes its own certificate for the sample as it is. The file's name stands for what it says.
  uploadCoa: {
    ...uploading(async ({ lab, model }, sample) => {
      // Without a draft, the file may be for the results that follow it.
      const { lab_data_draft } = (await lab.must("getSample", { sample_id: sample.id })).sample;
      const verdict = lab_data_draft && isSoundDraft(model, sample) ? "pass" : "other";
      return new File([PDF], `own-${verdict}-${sample.order.client}.pdf`);
    }),
    weight: 4,
  },
  uploadCoaAddition: uploading(() => new File([PDF], "chromatogram.pdf")),
  uploadSampleImage: uploading(() => new File([PNG], "photo.png")),
  uploadSampleAttachment: bystander(({ id }) => ({ sample_id: id, file: new File(["Cause"], "report.txt") })),

  // A former system's Pass, under a sample's own id or with that as its LIMS id, must never become that sample's.
  importHistory: {
    weight: 1,
    run(step) {
      const { id, order } = pickSample(step);
      const table = `Client,Sample ID,LIMS ID,Type,Date Published,Status,Lead (ppb)
        ${order.client},${step.pick([id, `Old ${id}`])},${id},Trim,2020-03-07,Pass,12`;
      return step.send(step.pick(["key", "admin"]), { file: new File([table], "history.csv"), submit: true });
    },
  },

  removeSampleFile: {
    weight: 8,
    async run(step) {
      const { id: sample_id } = pickSample(step, ({ hasUploads }) => hasUploads);
      const { files } = await step.lab.must("listSampleFiles", { sample_id });
      await step.send(step.pick(STAFF), { sample_id, file_id: step.pick<{ id: string }>(files).id });
    },
  },
};

function uploading(fileFor: (step: Step, sample: Sample) => File | Promise<File>): Operation {
  return {
    weight: 1,
    async run(step) {
      const sample = pickSample(step);
      const file = await fileFor(step, sample);
      if (!(await step.send(step.pick(STAFF), { sample_id: sample.id, file })).ok) return;
      sample.hasUploads = true;
      sample.isUnsure = true;
    },
  };
}
