import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { CATEGORY_NAMES } from "../../../src/rules/catalog/category-names.ts";
import { COMPOUND_KEYS } from "../../../src/rules/results/compound-keys.ts";
import { keyLabel } from "../../../src/rules/results/labels.ts";
import {
  AssayError,
  api,
  type CallOptions,
  type Fault,
  type Replaced,
  type Results,
  type TestResults,
  type Warning,
} from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { queryClient } from "../api/query-client.ts";
import { usePause } from "../ui/hooks/use-pause.ts";
import { addressOf, PRESENCE } from "./sheet/cells.ts";
import { type Patch, patchOf, pathOf } from "./sheet/patch.ts";
import type { Sheet } from "./sheet/sheet.ts";

interface Answer {
  /** Lacks the categories that have faults. */
  results?: Results | undefined;
  warnings: Warning[];
  faults: Fault[];
  /** The addresses of the saved cells that nobody touched, and that the server drops with these changes. */
  lapsed: string[];
}

/** The result of the server's dry run of the cells. */
export interface Check extends Omit<Answer, "faults"> {
  /** By the address of the cell, row or category that each is about. */
  faults: ReadonlyMap<string, string>;
  /** The answer is for the cells as they were a moment ago. */
  isStale: boolean;
  error: Error | null;
  retry(): void;
}

const PAUSE_MS = 400;

function dryRunQuery(sampleId: string, etag: string | undefined, patch: Patch) {
  return queryOptions({
    queryKey: ["dry run", sampleId, etag, patch],
    queryFn: ({ signal }) => dryRun(sampleId, patch, { signal, ifMatch: etag }),
  });
}

/** Asks for the verdicts of the saved results while the grid is still loading. */
export function checkAhead(sampleId: string, etag: string | undefined): void {
  const untouched = { test_results: { categories: {} }, remove: [] };
  void queryClient.prefetchQuery({ ...dryRunQuery(sampleId, etag, untouched), gcTime: 5000 });
}

/** Sends the changes as a dry run whenever the typing pauses. Without an `etag` to lay them over, it waits. */
export function useCheck(sampleId: string, etag: string | undefined, work: Sheet): Check {
  const { edits, cells, changes, reruns, ratios } = work;
  const current = useMemo(
    () => patchOf({ edits, cells, changes, reruns, ratios }),
    [edits, cells, changes, reruns, ratios],
  );
  const paused = usePause(current, PAUSE_MS);

  const { patch, complaints } = paused;
  const { data, error, isPending, isPlaceholderData, refetch } = useQuery({
    ...dryRunQuery(sampleId, etag, patch),
    enabled: etag !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const faults = (data?.faults ?? []).map((fault): [string, string] => [addressFor(fault), wordsFor(fault)]);
  return {
    results: data?.results,
    warnings: data?.warnings ?? [],
    lapsed: data?.lapsed.filter((address) => !edits.has(address)) ?? [],
    faults: new Map([...faults, ...complaints]),
    isStale: paused !== current || isPending || isPlaceholderData,
    error,
    retry: () => void refetch(),
  };
}

function addressFor({ error_category, error_compound, error_field }: Fault): string {
  const key = error_field === "finding" ? "value" : (error_field ?? PRESENCE);
  const isCell = !error_compound || COMPOUND_KEYS.has(key);
  return addressOf(error_category ?? "general", error_compound ?? "", isCell ? key : PRESENCE);
}

/** An error as its cell shows it: without the location, and with the grid's name for the cell. */
function wordsFor({ error_code, error_message, error_category, error_compound, error_field }: Fault): string {
  if (error_code === "missing_required_field" && error_field === "value") {
    return "Enter a result, or NT if it was not tested.";
  }
  const place = [error_category, error_compound].filter(Boolean).join(", ");
  const message = error_message.replace(`${place}: `, "");
  const key = error_field && /^\w+$/.test(error_field) && error_field !== error_compound ? error_field : null;
  return withFieldLabels(key ? message.replace(new RegExp(`^${key}\\b`), keyLabel(key)) : message);
}

async function dryRun(sample_id: string, patch: Patch, options: CallOptions): Promise<Answer> {
  const { test_results, remove } = patch;
  const form = { sample_id, remove, test_results: test_results as TestResults };
  try {
    const answer = await api.mergeTestResults(
      { ...form, validate_only: true, include_results: true },
      options,
    );
    const { results, warnings, replaced = [] } = answer;
    return { results, warnings, faults: [], lapsed: replaced.flatMap((each) => lapsedBy(patch, each)) };
  } catch (error) {
    if (error instanceof AssayError && error.status === 412) {
      // Someone has changed the sample. Reading it again shows that, and starts another dry run.
      await queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "dry run" });
    }
    if (!(error instanceof AssayError) || error.errors.length === 0) throw error;
    // An error in one assay should not blank the computed figures of the others.
    const isFaulty = (name: string) => error.errors.some((fault) => fault.error_category === name);
    const sent = Object.entries(test_results.categories);
    const faulty = CATEGORY_NAMES.filter(
      (name) => isFaulty(name) && (name in test_results.categories || !remove.includes(name)),
    );
    if (faulty.length === 0) return { warnings: [], faults: error.errors, lapsed: [] };
    const categories = Object.fromEntries(sent.filter(([name]) => !isFaulty(name)));
    const rest = await dryRun(
      sample_id,
      { test_results: { categories }, remove: [...remove, ...faulty] },
      options,
    );
    const warnings = rest.warnings.filter(
      ({ error_category }) => error_category && !isFaulty(error_category),
    );
    return { ...rest, warnings, faults: [...error.errors, ...rest.faults] };
  }
}

/** The address of a value that gave way, unless the patch itself replaced or removed it. */
function lapsedBy({ test_results, remove }: Patch, { category, name, field }: Replaced): string[] {
  const { info_fields = {}, compounds = [] } = test_results.categories[category] ?? {};
  const isSent = name
    ? compounds.some((row) => row.name === name && ("value" in row || "finding" in row || field in row))
    : field in info_fields;
  if (isSent || remove.includes(category) || remove.includes(pathOf(category, name))) return [];
  return [addressOf(category, name ?? "", field === "finding" ? "value" : field)];
}
