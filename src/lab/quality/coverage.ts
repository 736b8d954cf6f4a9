import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { uncoveredAmong } from "../../rules/qc/evaluate-batch.ts";
import type { ControlKind } from "../../rules/qc/kinds.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { readingsOf } from "./batch-rows.ts";
import type { BatchRow } from "./tables.ts";

interface Uncovered {
  compound: string;
  /** The required controls that lack it. */
  kinds: ControlKind[];
  sample_ids: string[];
}

/** Those of the compounds that a required control of the batch lacks. Unknown while controls are missing. */
export function lacking(
  batch: BatchRow,
  compounds: readonly string[],
  catalog: Catalog,
): Map<string, ControlKind[]> {
  if (batch.method === null || batch.status === "open") return new Map();
  return uncoveredAmong(compounds, fromJson(batch.method).rules, fromJson(batch.evaluation).covered, catalog);
}

/** Each compound that a sample of the batch reports and a required control lacks. */
export async function uncoveredIn(db: Db, batch: BatchRow): Promise<Uncovered[]> {
  const catalog = await readCatalog(db, batch.lab_id);
  const ids = fromJson(batch.sample_ids);
  const readings = await readingsOf(db, batch, ids);
  const uncovered = new Map<string, Uncovered>();
  for (const id of ids) {
    const names = (readings.get(id) ?? []).map(({ name }) => name);
    for (const [compound, kinds] of lacking(batch, names, catalog)) {
      uncovered.set(compound, {
        compound,
        kinds,
        sample_ids: [...(uncovered.get(compound)?.sample_ids ?? []), id],
      });
    }
  }
  return [...uncovered.values()];
}
