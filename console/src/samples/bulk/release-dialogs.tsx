import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { isBinding } from "../../../../src/rules/checks/checks.ts";
import { AssayError, api, type Check, type SampleOutcome, type SampleOutlook } from "../../api/client.ts";
import { withFieldLabels } from "../../api/error-wording.ts";
import { refresh } from "../../api/queries.ts";
import { checksIn, OwnWork } from "../../review/checks.tsx";
import {
  DRAFT_COLUMN,
  DraftsTable,
  PublishFields,
  type Publishing,
  publicationIn,
  usePublishing,
} from "../../review/publishing.tsx";
import { SigningFields } from "../../sign-in/code-field.tsx";
import { Verdict } from "../../ui/badge.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { Messages } from "../../ui/messages.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { partsOf } from "./in-parts.ts";

interface Props {
  ids: string[];
  category?: AssayCategory | undefined;
  onDone(): void;
  onClose(): void;
}

type Act = (sample_ids: string[], seen: { ifMatch: string }) => Promise<{ samples: SampleOutcome[] }>;

interface BulkAction {
  /** The samples that can take the action, and have not had it yet. */
  left: SampleOutlook[];
  /** Their checks. */
  open: Publishing;
  /** Which samples are left out, and why. */
  leftOut: ReactNode;
  /** Samples share a request unless `kindOf` tells them apart. */
  actOnAll(act: Act, kindOf?: (id: string) => string): Promise<void>;
}

const COLUMNS: Column<SampleOutlook>[] = [
  DRAFT_COLUMN,
  { header: "Status", cell: ({ status }) => status && <Verdict draft status={status} /> },
];

/**
 * Keeps the samples as they were first read, so that the action reaches exactly the drafts that the person saw. They
 * are read anew only when the person is told that one has changed.
 */
function useBulkAction(
  ids: string[],
  isReady: (sample: SampleOutlook) => boolean,
  whyNot: string,
  holdsOf: (sample: SampleOutlook) => Check[] = () => [],
): BulkAction {
  const [seen, setSeen] = useState<SampleOutlook[]>();
  const [done, setDone] = useState<string[]>([]);
  const ready = seen?.filter((sample) => isReady(sample) && !done.includes(sample.id)) ?? [];
  const left = ready.filter((sample) => !sample.own_work && holdsOf(sample).length === 0);
  const live = usePublishing(seen && left.length === 0 ? [] : ids);
  if (!seen && live.checks) setSeen([...live.outcomes.values()]);
  const open = { ...live, ...checksIn(left.map((sample) => live.outcomes.get(sample.id) ?? sample)) };

  async function actOnAll(act: Act, kindOf = (_id: string) => ""): Promise<void> {
    const refusals: string[] = [];
    let hasChanged = false;
    const kinds = [...new Set(left.map(({ id }) => kindOf(id)))];
    for (const part of kinds.flatMap((kind) => partsOf(left.filter(({ id }) => kindOf(id) === kind)))) {
      const ifMatch = part.map(({ etag }) => etag).join();
      const { samples } = await act(
        part.map(({ id }) => id),
        { ifMatch },
      );
      for (const { sample_id, success, error_message = "" } of samples)
        if (!success) refusals.push(`${sample_id}: ${withFieldLabels(error_message)}`);
      hasChanged ||= samples.some(({ error_code }) => error_code === "precondition_failed");
      const more = samples.flatMap(({ sample_id, success }) => (success ? sample_id : []));
      // At once, so that the refresh does not read the checks of finished work.
      flushSync(() => setDone((before) => [...before, ...more]));
    }
    if (refusals.length === 0) return;
    await refresh();
    if (hasChanged) setSeen(undefined);
    throw new Error(`Done for ${left.length - refusals.length} of ${left.length}. ${refusals.join(" ")}`);
  }

  const leftOut = (
    <Loaded query={{ data: seen, error: seen ? null : live.error, refetch: refresh }}>
      {(all) => {
        const skipped = all.flatMap((sample) =>
          isReady(sample) || done.includes(sample.id) ? [] : sample.id,
        );
        return (
          <>
            {skipped.length > 0 && <Notice title={whyNot}>{skipped.join(", ")}</Notice>}
            <Messages
              tone="fail"
              title="Left out, since these checks hold them"
              messages={ready.flatMap((sample) =>
                holdsOf(sample).map(({ message }) => `${sample.id}: ${message}`),
              )}
            />
            <OwnWork ids={ready.flatMap(({ id, own_work }) => (own_work ? id : []))} />
          </>
        );
      }}
    </Loaded>
  );
  return { left, open, leftOut, actOnAll };
}

export function ApproveDialog({ ids, category, ...closing }: Props): ReactNode {
  const hasDraft = ({ draft_categories }: SampleOutlook) =>
    draft_categories.some((name) => !category || name === category);
  const bulk = useBulkAction(ids, hasDraft, "Left out, with no draft results");
  const approve = (values: FormValues) =>
    bulk.actOnAll((sample_ids, seen) => {
      const signature = { password: values.text("password"), code: values.optional("code") ?? undefined };
      return api.approveSamples({ sample_ids, categories: category && [category], ...signature }, seen);
    });
  return (
    <FormDialog
      title={`Approve ${category ? CATEGORIES[category].title : "all assays"} of ${counted(bulk.left.length, "sample")}?`}
      description="You sign that you have reviewed these results and approve them for release."
      submit="Sign and approve"
      disabled={bulk.left.length === 0}
      success="Approved"
      action={approve}
      {...closing}
    >
      {bulk.left.length > 0 && (
        <Table label="Drafts" columns={COLUMNS} rows={bulk.left} rowKey={({ id }) => id} />
      )}
      {bulk.leftOut}
      <SigningFields />
    </FormDialog>
  );
}

export function PublishDialog({ ids, onDone, onClose }: Props): ReactNode {
  const { left, open, ...bulk } = useBulkAction(
    ids,
    (sample) => sample.awaiting_review,
    "Left out, with no draft",
    ({ holding }) => holding.filter(isBinding),
  );

  async function publish(values: FormValues): Promise<void> {
    const { reason, override_reason, date_published } = await publicationIn(values, open);
    // Each reason goes only with the samples that it was asked for.
    const fieldsFor = (id = "") => ({
      date_published,
      override_reason: open.outcomes.get(id)?.holding.length ? override_reason : null,
      reason: open.outcomes.get(id)?.amends ? reason : null,
    });
    const act: Act = async (sample_ids, seen) => {
      const fields = fieldsFor(sample_ids[0]);
      const { samples } = await api.publishSamples({ sample_ids, ...fields }, seen);
      // One that would suspend another certificate goes again by itself, which asks the person first.
      for (const outcome of samples.filter(({ error_code }) => error_code === "event_refused")) {
        try {
          await api.publishSample({ sample_id: outcome.sample_id, ...fields }, seen);
          outcome.success = true;
        } catch (error) {
          if (!(error instanceof AssayError)) throw error;
          Object.assign(outcome, { error_code: error.code, error_message: error.message });
        }
      }
      return { samples };
    };
    return bulk.actOnAll(act, (id) => JSON.stringify(fieldsFor(id)));
  }

  return (
    <FormDialog
      title={`Publish ${counted(left.length, "sample")}?`}
      description="Each sample's whole draft is published, with every assay in it."
      submit="Publish"
      disabled={left.length === 0}
      success="Published"
      action={publish}
      {...{ onDone, onClose }}
    >
      <DraftsTable samples={left} open={open} />
      {bulk.leftOut}
      <PublishFields named open={open} />
    </FormDialog>
  );
}
