import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { entriesInForce } from "../../../src/rules/results/limits/dated-limits.ts";
import { formatsInUse } from "../../../src/rules/results/report-format.ts";
import { api, type FigureHistory, type Revision } from "../api/client.ts";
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
  const [{ revisions }, rules] = await Promise.all([
    api.listRevisions({ sample_id, limit: 1 }),
    readRules(
      sample.test_packages.map(({ id }) => id),
      sample.date_received,
    ),
  ]);
  const [revision] = revisions;
  const stands = revision && (sample.lab_data_draft ?? sample.lab_data);
  const read = stands ? await api.getRevision({ sample_id, n: revision.revision }) : undefined;
  const { units_per_serving = null, servings_per_container = null, unit_weight, ml_weight } = sample;
  return {
    etag,
    revision,
    ...rules,
    ordered: sample.test_types.map(({ category }) => category),
    counts: {
      units_per_serving,
      servings_per_container,
      ...(unit_weight && { unit_weight }),
      ...(ml_weight && { ml_weight }),
    },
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

async function readRules(
  packageIds: readonly number[],
  receivedOn: string | null,
): Promise<Pick<Setting, "panel" | "formats">> {
  const packages = await Promise.all(
    packageIds.toSorted((a, b) => a - b).map(async (id) => (await api.getTestPackage({ id })).test_package),
  );
  const formats = await Promise.all(
    packages.map(async ({ test_types, report_format_id: id }) => ({
      ordered: test_types.map(({ category }) => category),
      format: id === null ? undefined : (await api.getReportFormat({ id })).report_format,
    })),
  );
  const ids = new Set(packages.flatMap(({ limit_set_ids }) => limit_set_ids));
  const sets = await Promise.all([...ids].map((id) => api.getLimitSet({ id })));
  const day = receivedOn ?? new Date().toISOString().slice(0, 10);
  return {
    panel: sets.flatMap(({ limit_set }) => (limit_set.archived ? [] : entriesInForce(limit_set.limits, day))),
    formats: formatsInUse(formats),
  };
}
