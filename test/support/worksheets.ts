import type { Api } from "./api.ts";
import type { TestLab } from "./lab.ts";
import { newBatch, newMethod } from "./quality.ts";
import { rowIn } from "./results.ts";

export const reason = "Misread the balance";

/** A batch of new samples, with ways to work on its worksheet. */
export async function bench(lab: TestLab, method: object, count = 1) {
  const ids: string[] = (await lab.newOrder(Array(count).fill({}), { status_id: 3 })).samples.map(
    ({ id }) => id,
  );
  const method_id = await newMethod(lab, method);
  const batch = await newBatch(lab, method_id, ids);
  const path = `${batch.path}/worksheet`;
  const enter = async (rows: object[], form: object = {}, who: Api = lab) =>
    (await who.patch(path, { rows, ...form })).body;
  return {
    ...batch,
    ids,
    method_id,
    sample_id: ids[0],
    enter,
    /** Enters the first sample's row. */
    put: (cells: object, form?: object, who?: Api) => enter([{ sample_id: ids[0], ...cells }], form, who),
    sheet: async () => (await lab.ok.get(path)).worksheet,
    /** Imports an instrument's concentrations in ng/mL, each line with a name, a type and a figure. */
    async vials(lines: string, form: object = {}, preparation?: string, compound = "Lead") {
      const files = {
        file: { filename: "run.csv", bytes: `Sample,,${compound} Results\nName,Type,Calc. Conc.\n${lines}` },
        ...(preparation && {
          preparation: {
            filename: "prep.csv",
            bytes: `Sample,Mass (g),Volume (mL),Dilution\n${preparation}`,
          },
        }),
      };
      const fields = { batch_id: batch.id, units: "ng/mL", submit: true, ...form };
      return (await lab.post("/v0/labs/results/import", fields, { files })).body;
    },
  };
}

export const draftOf = async (lab: TestLab, id: string) => (await lab.read(id)).lab_data_draft;

export const drafted = async (lab: TestLab, id: string, name: string) => rowIn(await draftOf(lab, id), name);

export async function figuresOf(lab: TestLab, id: string) {
  const { revision } = await draftOf(lab, id);
  return (await lab.ok.get(`/v0/labs/sample/${id}/revision/${revision}`)).figures;
}
