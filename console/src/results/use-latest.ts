import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { entriesInForce } from "../../../src/rules/results/limits/dated-limits.ts";
import { api, type FigureHistory, type Revision } from "../api/client.ts";
import type { Panel } from "./sheet/blank-rows.ts";
import { addressOf } from "./sheet/cells.ts";
import type { Rerun, Setting } from "./sheet/sheet.ts";

/** What the grid starts from. */
export interface Latest extends Omit<Setting, "catalog" | "reruns"> {
  etag: string | undefined;
  revision: Revision | undefined;
  /** The results that a save would be merged with: that revision's JSON, unless it was withdrawn. */
  submitted: string;
  reruns: [address: string, Rerun][];
}

export function useLatest(sampleId: string): UseQueryResult<Latest> {
  return useQuery({ queryKey: ["latest results", sampleId], queryFn: () => readLatest(sampleId) });
}

async function readLatest(sample_id: string): Promise<Latest> {
  // The ETag is read first. It may then be older than the revision, which only costs a retry, but never
  // newer.
  const { sample, etag } = await api.getSample({ sample_id });
  const [{ revisions }, panel] = await Promise.all([
    api.listRevisions({ sample_id, limit: 1 }),
    readPanel(
      sample.test_packages.map(({ id }) => id),
      sample.date_received,
    ),
  ]);
  const [revision] = revisions;
  const stands = revision && (sample.lab_data_draft ?? sample.lab_data);
  const read = stands ? await api.getRevision({ sample_id, n: revision.revision }) : undefined;
  const { units_per_serving = null, servings_per_container = null } = sample;
  return {
    etag,
    revision,
    panel,
    ordered: sample.test_types.map(({ category }) => category),
    counts: { units_per_serving, servings_per_container },
    submitted: read?.test_results ?? '{"categories":{}}',
    reruns: await readReruns(read?.figures ?? []),
  };
}

async function readReruns(figures: readonly FigureHistory[]): Promise<Latest["reruns"]> {
  const moved = figures.filter(({ batch_id, current_batch_id: now }) => now !== null && now !== batch_id);
  const names = new Map<number | null, string>();
  for (const id of new Set(moved.flatMap((figure) => [figure.batch_id, figure.current_batch_id]))) {
    if (id !== null) names.set(id, (await api.getBatch({ id })).batch.name);
  }
  return moved.map(({ category, name, batch_id, current_batch_id }) => [
    addressOf(category, name, "value"),
    { from: names.get(batch_id), to: String(names.get(current_batch_id)) },
  ]);
}

async function readPanel(packageIds: readonly number[], receivedOn: string | null): Promise<Panel> {
  const ids = new Set<number>();
  for await (const { id, limit_set_ids } of api.each("listTestPackages", {})) {
    if (packageIds.includes(id)) for (const set of limit_set_ids) ids.add(set);
  }
  const sets = await Promise.all([...ids].map((id) => api.getLimitSet({ id })));
  const day = receivedOn ?? new Date().toISOString().slice(0, 10);
  return sets.flatMap(({ limit_set }) => (limit_set.archived ? [] : entriesInForce(limit_set.limits, day)));
}
