import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { BatchOf, BatchStamp } from "../batch-stamp.ts";
import { type Entry, hasResult } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import type { Scale } from "../reading/scale.ts";
import { rangeFiller } from "./apply-limits.ts";
import { inPercent } from "./uncertainty.ts";

/** Marks each result with its batch, and fills in what that supplies. Gives the assay's info fields. */
export function applyBatches(
  category: AssayCategory,
  { info, entries, scale }: { info: Info; entries: readonly Entry[]; scale: Scale },
  batchOf: BatchOf,
): Info {
  const fillRange = rangeFiller(scale);
  const batches = new Set<BatchStamp>();
  for (const entry of entries.filter(hasResult)) {
    const { name } = entry.compound;
    const batch = batchOf(category, name);
    if (!batch) continue;
    batches.add(batch);
    entry.sent.batch_id = batch.id;
    const range = batch.ranges.get(name);
    if (range) fillRange(entry, range, (key, text) => Object.assign(entry.sent, { [key]: text }));
    const percent = batch.uncertainties.get(name);
    if (percent) entry.relativeUncertainty = inPercent(percent);
    if (batch.qualifier?.compounds.includes(name)) qualify(entry, batch.qualifier.text);
  }
  return withBatchInfo(category, info, [...batches]);
}

function qualify({ sent }: Entry, text: string): void {
  if (sent.qualifiers === undefined) sent.qualifiers = text;
  else if (!String(sent.qualifiers).includes(text)) sent.qualifiers += `; ${text}`;
}

/** The newest batch wins. Its ids replace any that were submitted, which may be those of an earlier run. */
function withBatchInfo(category: AssayCategory, info: Info, batches: BatchStamp[]): Info {
  const [newest, ...others] = batches.sort((a, b) => b.id - a.id);
  if (!newest) return info;
  const { fields } = CATEGORIES[category];
  return {
    ...newest.defaults,
    method: [...new Set(batches.map(({ defaults }) => defaults.method))].join("; "),
    ...info,
    analytical_batch_id: newest.name,
    ...(others.length > 0 && { analytical_batch_id_2: others.map(({ name }) => name).join(", ") }),
    ...Object.fromEntries(Object.entries(newest.controlIds).filter(([field]) => fields.has(field))),
  };
}
