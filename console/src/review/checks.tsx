import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { isBinding } from "../../../src/rules/checks/checks.ts";
import { api, type Check, type SampleCheck, type SampleOutlook } from "../api/client.ts";
import { partsOf } from "../samples/bulk/in-parts.ts";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";

export interface OpenChecks {
  /** What publishing each sample would do. */
  outcomes: ReadonlyMap<string, SampleOutlook>;
  /** Undefined until every sample's have been read. */
  checks: SampleCheck[] | undefined;
  /** Those that stop a publication which has no reason to override them. */
  holding: SampleCheck[];
  /** What the certificates would state. */
  departures: SampleCheck[];
  /** A check is open that no reason lifts. */
  isHeld: boolean;
  /** The samples that this person worked on, where the lab requires someone else to approve and publish them. */
  ownWork: string[];
  error: Error | null;
}

/** What would hold if these samples were published now, under this date or else today's. */
export function useChecks(sampleIds: readonly string[], date_published?: string): OpenChecks {
  const { data, error } = useQuery({
    queryKey: ["checks", sampleIds, date_published],
    queryFn: () => readOutlooks(sampleIds, date_published),
    staleTime: 0,
    // A dialog acts on what it is first shown, which must not be left over from an earlier one.
    gcTime: 0,
  });
  return { ...checksIn(data), error };
}

export async function readOutlooks(
  ids: readonly string[],
  date_published?: string,
): Promise<SampleOutlook[]> {
  const reads = partsOf(ids).map((sample_ids) => api.listChecksOfSamples({ sample_ids, date_published }));
  return (await Promise.all(reads)).flatMap(({ samples }) => samples);
}

export function checksIn(read: readonly SampleOutlook[] | undefined): Omit<OpenChecks, "error"> {
  const samples = read ?? [];
  const all = (list: "checks" | "holding" | "departures") =>
    samples.flatMap((sample) => sample[list].map((check) => ({ ...check, sample_id: sample.id })));
  return {
    outcomes: new Map(samples.map((sample) => [sample.id, sample])),
    checks: read && all("checks"),
    holding: all("holding"),
    departures: all("departures"),
    isHeld: all("holding").some(isBinding),
    ownWork: samples.flatMap(({ id, own_work }) => (own_work ? id : [])),
  };
}

/** Each check once, under what it does to the publication. `named` says which sample it is about. */
export function CheckList(props: OpenChecks & { named?: boolean | undefined }): ReactNode {
  const { checks = [], holding, departures, error, named } = props;
  if (error) {
    return (
      <Notice tone="fail" title="The checks could not be read">
        {error.message}
      </Notice>
    );
  }
  const sentences = (list: SampleCheck[], shown: SampleCheck[] = []) =>
    list
      .filter((check) => !shown.some((other) => other.sample_id === check.sample_id && isSame(check, other)))
      .map(({ sample_id, message }) => `${named ? `${sample_id}: ` : ""}${message}`);
  const binding = holding.filter(isBinding);
  return (
    <>
      <Messages tone="fail" title="These hold the publication" messages={sentences(binding)} />
      <Messages
        tone="caution"
        title="The certificate and its public page would state these departures"
        messages={sentences(departures)}
      >
        {departures.some(({ code }) => code === "limits_expired") && (
          <p>
            An admin can enter the new limits, or confirm these,{" "}
            <Link to="/settings/limits">in the limit set</Link>.
          </p>
        )}
      </Messages>
      <Messages
        tone="caution"
        title="These need a reason to publish, and are not printed"
        messages={sentences(holding, [...binding, ...departures])}
      />
      <Messages
        title="Open checks that do not hold it"
        messages={sentences(checks, [...holding, ...departures])}
      />
    </>
  );
}

export function isSame(one: Check, other: Check): boolean {
  return one.code === other.code && one.message === other.message;
}

export function OwnWork({ ids }: { ids: readonly string[] }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <Notice tone="caution" title="Someone else must approve and publish these, since you worked on them">
      {ids.join(", ")}
    </Notice>
  );
}
