import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isBinding } from "../../../src/rules/checks/checks.ts";
import { api, type SampleCheck, type SampleSummary } from "../api/client.ts";
import { TextArea } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";

export interface OpenChecks {
  /** Undefined until every sample's have been read. */
  checks: SampleCheck[] | undefined;
  /** A binding check is open, so the server would refuse the publication. */
  isHeld: boolean;
  /** The samples that this person worked on, where the lab requires someone else to approve and publish them. */
  ownWork: string[];
  error: Error | null;
}

/** The checks that would be open if these samples were published now. */
export function useChecks(sampleIds: readonly string[]): OpenChecks {
  const reads = useQueries({
    queries: sampleIds.map((sample_id) => ({
      queryKey: ["listChecks", { sample_id }],
      queryFn: () => api.listChecks({ sample_id }),
      staleTime: 0,
    })),
  });
  const checks = sampleIds.flatMap((sample_id, at) =>
    (reads[at]?.data?.checks ?? []).map((check) => ({ ...check, sample_id })),
  );
  return {
    checks: reads.every(({ data }) => data) ? checks : undefined,
    isHeld: checks.some(isBinding),
    ownWork: sampleIds.filter((_, at) => reads[at]?.data?.own_work),
    error: reads.find(({ error }) => error)?.error ?? null,
  };
}

/** `named` says which sample each check is about. */
export function CheckList({ checks, error, named }: OpenChecks & { named?: boolean }): ReactNode {
  if (error) {
    return (
      <Notice tone="fail" title="The checks could not be read">
        {error.message}
      </Notice>
    );
  }
  const sentences = (binding: boolean) =>
    (checks ?? [])
      .filter((check) => isBinding(check) === binding)
      .map(({ sample_id, message }) => (named ? `${sample_id}: ${message}` : message));
  return (
    <>
      <Messages tone="fail" title="These hold the publication" messages={sentences(true)} />
      <Messages tone="caution" title="Open checks" messages={sentences(false)} />
    </>
  );
}

export function OwnWork({ ids }: { ids: readonly string[] }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <Notice tone="caution" title="Someone else must approve and publish these, since you worked on them">
      {ids.join(", ")}
    </Notice>
  );
}

/** Whether publishing would follow an earlier version, even a withdrawn one. */
export function isAmendment(sample: Pick<SampleSummary, "date_published" | "withdrawn">): boolean {
  return sample.date_published !== null || sample.withdrawn;
}

interface PublishFieldsProps {
  open: OpenChecks;
  /** Whether an earlier version is being replaced. */
  amends: boolean;
  named?: boolean;
}

/**
 * Shared by every dialog that publishes: the open checks and the required reasons. Read them with
 * `reasonsOf`.
 */
export function PublishFields({ open, amends, named }: PublishFieldsProps): ReactNode {
  const { checks = [] } = open;
  return (
    <>
      <CheckList {...open} named={named} />
      {checks.length > 0 && !open.isHeld && (
        <TextArea
          required
          name="override_reason"
          label="Why publish in spite of the open checks?"
          hint="Kept in the audit trail with the checks. The client does not see it."
          rows={2}
        />
      )}
      {amends && (
        <TextArea
          required
          name="reason"
          label="Why is a new version issued?"
          hint="Printed on this version of the certificate and on its public page."
          rows={2}
        />
      )}
    </>
  );
}

/**
 * Throws if the checks have not been shown yet, since without `hold_on_checks` the server would publish
 * regardless.
 */
export function reasonsOf(
  values: FormValues,
  { checks }: OpenChecks,
): Record<"reason" | "override_reason", string | null> {
  if (!checks) throw new Error("The checks are still being read. Try again in a moment.");
  return { reason: values.optional("reason"), override_reason: values.optional("override_reason") };
}
