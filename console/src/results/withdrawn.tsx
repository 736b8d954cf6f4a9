import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";

interface Props {
  sampleId: string;
  revision: number;
  disabled: boolean;
  onRestore(): void;
}

/** Offers the withdrawn results for as long as a dry run finds some that nothing has replaced. */
export function Withdrawn({ sampleId, revision, disabled, onRestore }: Props): ReactNode {
  const form = {
    sample_id: sampleId,
    test_results: { categories: {} },
    keep_withdrawn: true,
    validate_only: true,
  };
  const { data, error } = useQuery({
    queryKey: ["withdrawn results", sampleId, revision],
    queryFn: ({ signal }) => api.mergeTestResults(form, { signal }),
    refetchInterval: false,
  });
  if (!error && !data?.warnings.some(({ code }) => code === "withdrawn_results")) return null;
  return (
    <Notice
      title="The withdrawn results are left out"
      action={
        <Button disabled={disabled} onClick={onRestore}>
          Bring them back
        </Button>
      }
    >
      Enter new ones, or bring them back into the draft to correct them. {error?.message}
    </Notice>
  );
}
