import type { Db } from "../../platform/database/database.ts";
import type { Unscaled } from "../../rules/checks/facts.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { CONTAMINANTS } from "../../rules/results/assays.ts";
import { byName } from "../../rules/results/figures/figure-set.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { PASSED } from "../../rules/results/statuses.ts";
import { printsAsNumber } from "../../rules/results/words.ts";
import { readFigures } from "../samples/figures.ts";
import { standingRevision } from "../samples/publications.ts";
import type { SampleRow } from "../samples/tables.ts";
import { batchName, methodOf } from "./batch-rows.ts";
import type { BatchBehind } from "./batches-behind.ts";
import { cellsOf, extraDilutionOf, worksheetRows } from "./worksheet-rows.ts";

/** Less than this is a difference in weighing. */
const NOTABLE = 2;

/** The results that pass by their LOD or LOQ, although the worksheet has a more dilute extract than they state. */
export async function unscaledResults(
  db: Db,
  sample: SampleRow,
  results: Results | null,
  behind: readonly BatchBehind[],
): Promise<Unscaled[]> {
  const unscaled: Unscaled[] = [];
  for (const { batch } of behind) {
    const { preparation } = await methodOf(db, batch);
    const fold = preparation
      ? extraDilutionOf(cellsOf(await worksheetRows(db, batch), sample.id), preparation)
      : "1";
    const revision = Number(fold) >= NOTABLE && (await standingRevision(db, sample));
    if (!revision) continue;
    const category = categoryOfTest(batch.test_type_id);
    const figures = byName((await readFigures(db, sample, revision)).assays[category]);
    const rows = (results?.categories[category]?.compounds ?? []).filter((row) => {
      const figure = figures.get(row.name);
      // One that was worked out from a preparation has that preparation's dilution.
      if (!figure || figure.origin.readings || row.batch_id !== batch.id) return false;
      const isBlunter = Number(fold) >= NOTABLE * Number(figure.dilution);
      // A contaminant may pass as a part of its group.
      return (
        isBlunter && (row.status === PASSED || CONTAMINANTS.includes(category)) && !printsAsNumber(row.report)
      );
    });
    if (rows.length > 0)
      unscaled.push({
        category,
        batch: batchName(batch),
        fold,
        compounds: rows.map((row) => row.display_name),
      });
  }
  return unscaled;
}
