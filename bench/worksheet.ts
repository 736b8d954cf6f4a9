import { alternate, figure, printHeading, printRow, ratio } from "./figures.ts";
import { fetchText } from "./load.ts";
import { startAssay } from "./processes.ts";
import { addLabs, type BenchLab, type Setting, submission } from "./setting.ts";

const ROWS = 100;
const MOISTURE = 10;
const WEIGHTS = { pan_g: "1.512", wet_g: "3.512", dry_g: "3.277" };
const SAME_RESULT = {
  categories: {
    moisture: {
      info_fields: { input_units: "%", report_units: "%" },
      compounds: [{ name: "percent_moisture", value: "11.75" }],
    },
  },
};

/** Saving a worksheet whose every row gives a result, against submitting those results into a batch one by one. */
export async function worksheet({ databases, rounds, emptyStore }: Setting): Promise<void> {
  const columns = ["Database", `${ROWS} submissions, ms`, "One worksheet, ms", "Worksheet ÷ submissions"];
  printHeading(`A moisture worksheet of ${ROWS} rows`, columns);
  for (const database of databases) {
    const store = await emptyStore(database);
    const labs = await addLabs(store, 2 * (rounds + 1), ROWS);
    await using assay = await startAssay(store);

    async function timed(enter: (lab: BenchLab, batchId: number) => Promise<void>): Promise<number> {
      const lab = labs.pop() as BenchLab;
      const post = async (path: string, fields: Record<string, string>) =>
        JSON.parse(
          await fetchText(assay.url, { key: lab.key, method: "POST", path: `/v0/labs/${path}`, fields }),
        );
      const { method } = await post("methods", {
        name: "Oven",
        test_type_id: `${MOISTURE}`,
        max_samples: `${ROWS}`,
      });
      const { batch } = await post("batches", {
        method_id: `${method.id}`,
        sample_ids: lab.sampleIds.join(),
      });
      const began = performance.now();
      await enter(lab, batch.id);
      return performance.now() - began;
    }

    async function submit(lab: BenchLab): Promise<void> {
      for (const id of lab.sampleIds) await fetchText(assay.url, submission(lab, id, SAME_RESULT));
    }

    async function save({ key, sampleIds }: BenchLab, batchId: number): Promise<void> {
      const rows = JSON.stringify(sampleIds.map((sample_id) => ({ sample_id, ...WEIGHTS })));
      await fetchText(assay.url, {
        key,
        method: "PATCH",
        path: `/v0/labs/batch/${batchId}/worksheet`,
        fields: { rows },
      });
    }

    const median = await alternate(
      rounds,
      () => timed(submit),
      () => timed(save),
    );
    printRow([
      database,
      figure(median((submitting) => submitting)),
      figure(median((_, saving) => saving)),
      ratio(median((submitting, saving) => saving / submitting)),
    ]);
  }
}
