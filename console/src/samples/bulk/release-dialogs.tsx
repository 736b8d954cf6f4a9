import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { AssayError, api, type Sample } from "../../api/client.ts";
import { refresh } from "../../api/queries.ts";
import { OwnWork, useChecks } from "../../review/checks.tsx";
import { DraftsTable, PublishFields, publicationIn, usePublishing } from "../../review/publishing.tsx";
import type { Seen } from "../../review/seen.ts";
import { SigningFields } from "../../sign-in/code-field.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { sampleColumns } from "../sample-columns.tsx";

interface Props {
  ids: string[];
  category?: AssayCategory | undefined;
  onDone(): void;
  onClose(): void;
}

interface Run {
  /** The samples that can take the action, and have not had it yet. */
  left: Seen[];
  /** Which samples are left out, and why. */
  leftOut: ReactNode;
  actOnEach(act: (seen: Seen) => Promise<unknown>): Promise<void>;
}

const COLUMNS = sampleColumns("sample", "state");

/**
 * Reads the samples once, so that the action reaches exactly the drafts that the dialog shows. One sample's
 * refusal does not stop the others.
 */
function useRun(ids: string[], isReady: (sample: Sample) => boolean, whyNot: string): Run {
  const [done, setDone] = useState<string[]>([]);
  const query = useQuery({
    queryKey: ["samples as seen", ids],
    queryFn: () => Promise.all(ids.map((sample_id): Promise<Seen> => api.getSample({ sample_id }))),
    staleTime: "static",
    refetchInterval: false,
    gcTime: 0,
  });
  const all = query.data ?? [];
  const ready = all.filter(({ sample }) => isReady(sample) && !done.includes(sample.id));
  const { ownWork } = useChecks(ready.map(({ sample }) => sample.id));
  const left = ready.filter(({ sample }) => !ownWork.includes(sample.id));
  const skipped = all.flatMap(({ sample }) => (isReady(sample) ? [] : sample.id));

  async function actOnEach(act: (seen: Seen) => Promise<unknown>): Promise<void> {
    const refusals: string[] = [];
    for (const seen of left) {
      try {
        await act(seen);
        setDone((before) => [...before, seen.sample.id]);
      } catch (error) {
        // A wrong password or code would be wrong for every sample.
        if (!(error instanceof AssayError) || error.details.password || error.details.code) throw error;
        refusals.push(`${seen.sample.id}: ${error.message}`);
      }
    }
    if (refusals.length === 0) return;
    await refresh();
    throw new Error(`Done for ${left.length - refusals.length} of ${left.length}. ${refusals.join(" ")}`);
  }

  const leftOut = (
    <Loaded query={query}>
      {() => (
        <>
          {skipped.length > 0 && <Notice title={whyNot}>{skipped.join(", ")}</Notice>}
          <OwnWork ids={ownWork} />
        </>
      )}
    </Loaded>
  );
  return { left, leftOut, actOnEach };
}

export function ApproveDialog({ ids, category, ...closing }: Props): ReactNode {
  const hasDraft = ({ lab_data_draft: draft, rejection }: Sample) =>
    !rejection && draft !== null && (!category || category in draft.categories);
  const run = useRun(ids, hasDraft, "Left out, with no draft results");
  const approve = (values: FormValues) =>
    run.actOnEach(({ sample, etag }) => {
      const signature = { password: values.text("password"), code: values.optional("code") ?? undefined };
      return api.approveSample(
        { sample_id: sample.id, categories: category && [category], ...signature },
        { ifMatch: etag },
      );
    });
  return (
    <FormDialog
      title={`Approve ${category ? CATEGORIES[category].title : "all assays"} of ${counted(run.left.length, "sample")}?`}
      description="You sign that you have reviewed these results and approve them for release."
      submit="Sign and approve"
      disabled={run.left.length === 0}
      success="Approved"
      action={approve}
      {...closing}
    >
      {run.left.length > 0 && (
        <Table
          label="Drafts"
          columns={COLUMNS}
          rows={run.left.map(({ sample }) => sample)}
          rowKey={({ id }) => id}
        />
      )}
      {run.leftOut}
      <SigningFields />
    </FormDialog>
  );
}

export function PublishDialog({ ids, onDone, onClose }: Props): ReactNode {
  const run = useRun(ids, ({ queue }) => queue === "awaiting_review", "Left out, with no draft");
  const open = usePublishing(run.left.map(({ sample }) => sample.id));
  async function publish(values: FormValues): Promise<void> {
    const { reason, override_reason, date_published } = await publicationIn(values, open);
    return run.actOnEach(({ sample, etag }) => {
      // Each reason goes only with the samples that it was asked for.
      const isHeld = open.holding.some(({ sample_id }) => sample_id === sample.id);
      const reasons = {
        override_reason: isHeld ? override_reason : null,
        reason: open.outcomes.get(sample.id)?.amends ? reason : null,
      };
      return api.publishSample({ sample_id: sample.id, date_published, ...reasons }, { ifMatch: etag });
    });
  }
  return (
    <FormDialog
      title={`Publish ${counted(run.left.length, "sample")}?`}
      description="Each sample's whole draft is published, with every assay in it."
      submit="Publish"
      disabled={open.isHeld || run.left.length === 0}
      success="Published"
      action={publish}
      {...{ onDone, onClose }}
    >
      <DraftsTable samples={run.left.map(({ sample }) => sample)} open={open} />
      {run.leftOut}
      <PublishFields named open={open} />
    </FormDialog>
  );
}
