import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, type ImportProfileSettings, type Input, type Output, type Sample } from "../../api/client.ts";
import type { Meanings } from "../settle-names.tsx";
import type { Options } from "./reading-options.tsx";

/** One reading of a file. Any change makes a new one. */
export interface ReadingRequest {
  id: number;
  files: readonly File[];
  options: Options;
  meanings: Meanings;
  /** The masses and modes that were chosen. */
  prefer: readonly string[];
  pointed?: ImportProfileSettings | undefined;
  batchId?: number | undefined;
  /** Why the batch's controls were run again. */
  reason?: string | undefined;
  rerunOf?: number[] | undefined;
}

export interface Preview extends Output<"importResults"> {
  /** The request that was answered, to be sent again for submitting. */
  form: Input<"importResults">;
}

export function usePreview(
  { id, files, options, meanings, prefer, pointed, batchId, reason, rerunOf }: ReadingRequest,
  sample?: Sample,
): UseQueryResult<Preview> {
  return useQuery({
    queryKey: ["import preview", id],
    enabled: files.length > 0,
    // What is submitted must be what was looked at, so a preview never changes by itself.
    staleTime: "static",
    refetchInterval: false,
    gcTime: 0,
    queryFn: ({ signal }) => {
      const settled = [...meanings];
      const form = {
        ...options,
        ...(pointed && { profile: undefined, profile_settings: pointed }),
        file: [...files],
        batch_id: batchId,
        reason,
        rerun_of: rerunOf,
        prefer: [...prefer],
        aliases: Object.fromEntries(settled.filter((pair): pair is [string, string] => pair[1] !== null)),
        skip: [...(options.skip ?? []), ...settled.flatMap(([printed, name]) => (name ? [] : printed))],
      };
      const ownNames = [sample?.id, sample?.lims_id, sample?.regulator_sample_id].flatMap(
        (name) => name ?? [],
      );
      return preview(form, options.sample ? [options.sample] : ownNames, signal);
    },
  });
}

/** Tries each of the sample's `names` in the file. If none matches, returns the response for the first. */
async function preview(
  form: Preview["form"],
  names: readonly string[],
  signal: AbortSignal,
): Promise<Preview> {
  const [sample, ...others] = names;
  const answer = { ...(await api.importResults({ ...form, sample }, { signal })), form: { ...form, sample } };
  if (others.length === 0 || !lacksSample(answer)) return answer;
  const next = await preview(form, others, signal);
  return lacksSample(next) ? answer : next;
}

function lacksSample({ problems }: Preview): boolean {
  return problems.some(({ message }) => message.includes("There is no sample"));
}
