import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { CATEGORY_NAMES } from "../../rules/catalog/category-names.ts";
import { originsIn } from "../../rules/results/figures/batches.ts";
import { isResult, listAssays } from "../../rules/results/figures/figure-set.ts";
import { authorKey } from "../../rules/results/figures/readings.ts";
import { joinedBatches } from "../quality/stamps.ts";
import { readFigures } from "../samples/figures.ts";
import { recordIdsOf } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";

export const figureSchema = z
  .object({
    category: z.enum(CATEGORY_NAMES),
    name: z.string(),
    value: z.string().nullable().describe("As it was entered; null for a finding"),
    units: z.string().describe("The unit that it was entered in"),
    extra_dilution: z.string(),
    revision: z.int().describe("The revision that entered it, or last corrected it"),
    batch_id: z.int().nullable(),
    current_batch_id: z.int().nullable().describe("The batch that a result for this compound would join now"),
    source_id: z.int().nullable().describe("The files that it was read from"),
    readings: z
      .record(z.string(), z.string())
      .nullable()
      .describe("The weights or counts that it was worked out from, named as a worksheet's cells are"),
    authors: z.array(z.object({ type: z.string(), id: z.string(), name: z.string() })),
  })
  .meta({ id: "FigureHistory", description: "One result with its own history" });

export async function figureHistory(
  db: Db,
  sample: SampleRow,
  revision: number,
): Promise<z.output<typeof figureSchema>[]> {
  const { assays } = await readFigures(db, sample, revision);
  const revisions = await ofLab(db, sample.lab_id)
    .selectFrom("revisions")
    .select([
      "sample_id",
      "revision",
      "source_id",
      "actor_type as type",
      "actor_id as id",
      "actor_name as name",
    ])
    .where("sample_id", "in", await recordIdsOf(db, sample))
    .execute();
  const people = new Map(revisions.map(({ type, id, name }) => [`${type}:${id}`, { type, id, name }]));
  const sources = new Map(
    revisions.filter((row) => row.sample_id === sample.id).map((row) => [row.revision, row.source_id]),
  );
  // Only their ids are read, so no day is needed.
  const batches = await joinedBatches(db, sample, "");
  const arrival = { revision, authors: [], batches };
  return listAssays(assays).flatMap(([category, { figures }]) =>
    figures.filter(isResult).map(({ name, keys, units, dilution, origin }) => ({
      category,
      name,
      value: keys.value === undefined ? null : String(keys.value),
      units,
      extra_dilution: dilution,
      revision: origin.revision,
      batch_id: origin.batch_id,
      current_batch_id: originsIn(category, {}, arrival)(name).batch_id,
      source_id: sources.get(origin.source) ?? null,
      readings: origin.readings?.values ?? null,
      authors: origin.authors.flatMap(
        (key) =>
          people.get(key) ?? origin.readings?.typists.find((typist) => authorKey(typist) === key) ?? [],
      ),
    })),
  );
}
