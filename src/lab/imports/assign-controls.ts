import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { belongsTo } from "../../rules/catalog/catalog.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import type { FileControl } from "../../rules/spreadsheets/runs/read-controls.ts";
import { batchesOf, batchName, getBatch, methodOf } from "../quality/batch-rows.ts";
import type { BatchRow } from "../quality/tables.ts";
import { asksFor, noteControl } from "./batch-controls.ts";
import type { PlannedSample } from "./plan-sample.ts";
import type { MatchedFile } from "./read-and-match.ts";

/** A batch that a file has figures or controls for. */
export interface BatchShare {
  batch: BatchRow;
  controls: FileControl[];
  /** The file has a control that may be this batch's or not. */
  isInDoubt: boolean;
}

/**
 * Gives each control to the batch that the file's figures of the same compounds go into. `chosen` takes all those of
 * its own test. The report says what became of a control that no batch takes.
 */
export async function assignControls(
  db: Db,
  catalog: Catalog,
  file: MatchedFile,
  samples: readonly PlannedSample[],
  chosen: BatchRow | undefined,
): Promise<BatchShare[]> {
  const { report, controls } = file;
  const batches = new Map(chosen && [[chosen.id, chosen]]);
  const destinations = destinationsOf(samples);
  const taking = new Set([...destinations.values()].flatMap((ids) => [...ids]));
  for (const { lab_id, batches: joined } of file.named) {
    for (const { id } of fromJson(joined))
      if (taking.has(id) && !batches.has(id)) batches.set(id, await getBatch(db, { labId: lab_id }, id));
  }
  const shares = [...batches.values()].map(
    (batch): BatchShare => ({ batch, controls: [], isInDoubt: false }),
  );

  /** Where the figures of a control's compound go, or else all of its assay's, if that is one place. */
  function placesOf({ category }: FileControl, name: string): (number | null)[] {
    const compound = catalog.find(name);
    if (chosen && compound && belongsTo(compound, categoryOfTest(chosen.test_type_id))) return [chosen.id];
    const ofAssay = [...(destinations.get(category) ?? [])];
    return [...(destinations.get(`${category}.${name}`) ?? (ofAssay.length === 1 ? ofAssay : []))];
  }

  /** A sample that is not being imported still shows that the run had another batch of the same test. */
  const ready = new Set(samples.map(({ id }) => id));
  const leftOut = new Map<string, BatchRow[]>();
  for (const sample of file.named)
    if (!ready.has(sample.id)) leftOut.set(sample.id, await batchesOf(db, sample));
  const hasStrangers = ({ id, test_type_id, sample_ids }: BatchRow) =>
    id !== chosen?.id &&
    [...leftOut].some(
      ([sampleId, own]) =>
        own.some((batch) => batch.test_type_id === test_type_id) && !fromJson(sample_ids).includes(sampleId),
    );

  for (const control of controls) {
    const places = control.results.map(({ name }) => placesOf(control, name));
    const takers = shares.filter(({ batch }) => places.some((ids) => ids.includes(batch.id)));
    const { title } = CATEGORIES[control.category];
    if (takers.length === 0 && control.results.length > 0)
      noteControl(
        report,
        "set_aside",
        control,
        `is a control for ${title}, and no such result goes into a batch.`,
      );
    for (const share of takers) {
      const { batch } = share;
      const results = control.results.filter((_, at) => places[at]?.includes(batch.id));
      const isShared = places.some((ids) => ids.length > 1 && ids.includes(batch.id)) || hasStrangers(batch);
      if (!isShared || !asksFor(await methodOf(db, batch), control)) {
        share.controls.push({ ...control, results });
        continue;
      }
      share.isInDoubt = true;
      const cause =
        `may not be a control of batch ${batchName(batch)}, since only some of the file's samples are in that batch. ` +
        "Import the file into one batch at a time, and skip the samples and controls that are not of it.";
      noteControl(report, "problems", control, cause);
    }
  }
  return shares;
}

/** The batches that the figures go into, null for none: by assay, and by compound as `metals.lead`. */
function destinationsOf(samples: readonly PlannedSample[]): Map<string, Set<number | null>> {
  const destinations = new Map<string, Set<number | null>>();
  for (const { category, name, batch_id } of samples.flatMap(({ figures }) => figures)) {
    for (const key of [category, `${category}.${name}`])
      destinations.set(key, (destinations.get(key) ?? new Set()).add(batch_id));
  }
  return destinations;
}
