import { mergeResults, reweigh } from "../changes.ts";
import { COMPOUNDS, compoundsOf } from "../menu.ts";
import { type Batch, lastBatch, type Result, type Sample } from "../model.ts";
import { type Operations, pickSample, reason, STAFF, type Step } from "./operation.ts";

export const worksheetOperations: Operations = {
  editWorksheet: {
    weight: 10,
    async run(step) {
      const { pick, chance, send } = step;
      const sample = pickSample(step, (each) => lastBatch(each, "metals") ?? lastBatch(each, "pesticides"));
      const last = lastBatch(sample, "pesticides");
      const batch = pick(sample.batches.filter((each) => each.assay === "metals" || each === last));
      const who = pick(STAFF);
      const enter = async (cells: object) => {
        const rows = [{ sample_id: sample.id, ...cells }];
        return (await send(who, { id: batch.id, rows, reason: chance(0.9) ? reason : undefined })).ok;
      };

      if (batch.assay === "metals") {
        const [before, grams] = [sample.weights[batch.id], pick([0.5, 0.5, 0.1, 2.5])];
        if (!(await enter({ mass_g: grams, volume_ml: 1, dilution: 1 })) || grams === before?.grams) return;
        sample.weights[batch.id] = { grams, by: who };
        if (before) reweigh(step.model, sample, batch, before.grams / grams, who);
        return;
      }
      // The pesticides' method has its results typed in.
      const name = pick(compoundsOf("pesticides"));
      const { value } = pick([
        ...COMPOUNDS[name].clean,
        ...COMPOUNDS[name].clean,
        COMPOUNDS[name].troubled[0],
      ]);
      const [cell, result] = [`${batch.id} ${name}`, String(value ?? "ND")];
      if (!(await enter({ compound: name, result })) || sample.typed[cell] === result) return;
      sample.typed[cell] = result;
      const found: Result = value ? { name, value } : { name, finding: "not_detected" };
      mergeResults(step.model, sample, { assay: "pesticides", results: [found], batch }, who);
    },
  },
};

/** Imports what an instrument found in the sample's vial, which the worksheet's weight turns into these results. */
export async function importVials(
  { model, pick, send }: Step,
  sample: Sample,
  batch: Batch,
  results: Result[],
) {
  const { grams, by } = sample.weights[batch.id];
  const lines = [
    ["Sample", "", ...results.map(({ name }) => `${COMPOUNDS[name].title} Results`)],
    ["Name", "Type", ...results.map(() => "Calc. Conc.")],
    [sample.id, "Sample", ...results.map(({ value }) => (value ? (value * grams).toFixed(6) : "ND"))],
  ];
  const [who, file] = [pick(STAFF), new File([lines.join("\n")], "vials.csv")];
  if ((await send(who, { file, submit: true, batch_id: batch.id, units: "ug/mL" })).ok)
    mergeResults(model, sample, { assay: "metals", results, batch, weighedBy: by }, who);
}
