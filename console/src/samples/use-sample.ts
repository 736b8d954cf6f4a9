import type { UseQueryResult } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { Answer, OwnSample, OwnSampleSummary, Sample, SampleSummary } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";

export type AnySummary = SampleSummary | OwnSampleSummary;

type Read<Shape> = Answer<{ sample: Shape }>;

export const SampleContext = createContext<Read<Sample | OwnSample> | null>(null);

export function useSampleQuery(sample_id: string): UseQueryResult<Read<Sample | OwnSample>> {
  return useApi(useSession().isLab ? "getSample" : "getOwnSample", { sample_id });
}

/** The sample whose page this is, as a lab or a client sees it. */
export function useAnySample(): Sample | OwnSample {
  const read = use(SampleContext);
  if (!read) throw new Error("This view belongs under /samples/:id.");
  return read.sample;
}

/** The lab's view of the sample whose page this is. Both follow a colleague's changes. */
export function useSample(): { sample: Sample; etag: string | undefined } {
  const sample = useAnySample();
  if (!isLabSample(sample)) throw new Error("This view is for the lab.");
  return { sample, etag: use(SampleContext)?.etag };
}

export function isLabSample<Seen extends object>(sample: Seen): sample is Extract<Seen, { queue: unknown }> {
  return "queue" in sample;
}
