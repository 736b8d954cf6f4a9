import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { entriesInForce } from "../../../src/rules/results/limits/dated-limits.ts";
import { formatsInUse } from "../../../src/rules/results/report-format.ts";
import {
  api,
  type FigureHistory,
  type Input,
  type Operations,
  type Output,
  type Revision,
} from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";
import { addressOf } from "./sheet/cells.ts";
import type { Rerun, Setting } from "./sheet/sheet.ts";
import { checkAhead } from "./use-check.ts";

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

/** An analyst goes from sample to sample under the same rules. They only lay the grid out, and judge nothing. */
const RULES_FRESH = { staleTime: 60_000 };

/** Shares an answer with `useApi`, if that is fresh or on its way. */
function readShared<Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
  options: { staleTime?: number } = {},
): Promise<Output<Name>> {
  const queryFn = () => (api[name] as (input: object) => Promise<Output<Name>>)(input);
  return queryClient.fetchQuery({ queryKey: [name, input], queryFn, ...options });
}

async function readLatest(sample_id: string): Promise<Latest> {
  // The ETag is read first. It may then be older than the revision, which only costs a retry, but never
  // newer.
  const { sample, etag } = await readShared("getSample", { sample_id });
  checkAhead(sample_id, etag);
  const standing = (sample.lab_data_draft ?? sample.lab_data)?.revision;
  const [saved, rules] = await Promise.all([
    readSaved(sample_id, standing),
    readRules(
      sample.test_packages.map(({ id }) => id),
      sample.date_received,
    ),
  ]);
  const { units_per_serving = null, servings_per_container = null, unit_weight, ml_weight } = sample;
  return {
    etag,
    ...saved,
    ...rules,
    ordered: sample.test_types.map(({ category }) => category),
    counts: {
      units_per_serving,
      servings_per_container,
      ...(unit_weight && { unit_weight }),
      ...(ml_weight && { ml_weight }),
    },
  };
}

/** The `standing` revision is nearly always the latest, so it is read without waiting to be sure. */
async function readSaved(
  sample_id: string,
  standing: number | null | undefined,
): Promise<Pick<Latest, "revision" | "submitted" | "reruns">> {
  const [{ revisions }, likely] = await Promise.all([
    api.listRevisions({ sample_id, limit: 1 }),
    standing ? api.getRevision({ sample_id, n: standing }) : undefined,
  ]);
  const [revision] = revisions;
  const isBehind = likely && revision && revision.revision !== standing;
  const read = isBehind ? await api.getRevision({ sample_id, n: revision.revision }) : likely;
  return {
    revision,
    submitted: read?.test_results ?? '{"categories":{}}',
    reruns: await readReruns(read?.figures ?? []),
  };
}

async function readReruns(figures: readonly FigureHistory[]): Promise<Latest["reruns"]> {
  const moved = figures.filter(({ batch_id, current_batch_id: now }) => now !== null && now !== batch_id);
  const ids = new Set(
    moved.flatMap((figure) => [figure.batch_id ?? [], figure.current_batch_id ?? []].flat()),
  );
  const batches = await Promise.all([...ids].map((id) => readShared("getBatch", { id })));
  const names = new Map<number | null, string>(batches.map(({ batch }) => [batch.id, batch.name]));
  return moved.map(({ category, name, batch_id, current_batch_id }) => [
    addressOf(category, name, "value"),
    { from: names.get(batch_id), to: String(names.get(current_batch_id)) },
  ]);
}

async function readRules(
  packageIds: readonly number[],
  receivedOn: string | null,
): Promise<Pick<Setting, "panel" | "formats">> {
  const read = await Promise.all(
    packageIds.toSorted((a, b) => a - b).map((id) => readShared("getTestPackage", { id }, RULES_FRESH)),
  );
  const packages = read.map(({ test_package }) => test_package);
  const setIds = new Set(packages.flatMap(({ limit_set_ids }) => limit_set_ids));
  const [sets, formats] = await Promise.all([
    Promise.all([...setIds].map((id) => readShared("getLimitSet", { id }, RULES_FRESH))),
    Promise.all(
      packages.map(async ({ test_types, report_format_id: id }) => ({
        ordered: test_types.map(({ category }) => category),
        format:
          id === null ? undefined : (await readShared("getReportFormat", { id }, RULES_FRESH)).report_format,
      })),
    ),
  ]);
  const day = receivedOn ?? new Date().toISOString().slice(0, 10);
  return {
    panel: sets.flatMap(({ limit_set }) => (limit_set.archived ? [] : entriesInForce(limit_set.limits, day))),
    formats: formatsInUse(formats),
  };
}
