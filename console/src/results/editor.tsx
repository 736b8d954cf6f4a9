import { FileUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useSearchParams } from "react-router";
import { CATEGORY_NAMES } from "../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import { AssayError, api, type Results, type Sample, type TestResults } from "../api/client.ts";
import { useWrite } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { unsavedKey } from "../api/sign-out.ts";
import { useSample } from "../samples/use-sample.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { Conflict } from "./conflict.tsx";
import { AssayCard } from "./grid/assay-card.tsx";
import { AssayTabs } from "./grid/assay-tabs.tsx";
import { SaveBar } from "./grid/save-bar.tsx";
import { useFileDrop } from "./import/drop-zone.tsx";
import { ImportFlow } from "./import/import-flow.tsx";
import { addressOf, categoriesIn, PRESENCE } from "./sheet/cells.ts";
import { patchOf } from "./sheet/patch.ts";
import { savedCells } from "./sheet/saved-cells.ts";
import { type Sheet, sheetOf } from "./sheet/sheet.ts";
import { type Check, useCheck } from "./use-check.ts";
import type { Latest } from "./use-latest.ts";
import { useShortcuts } from "./use-shortcuts.ts";
import { useWork } from "./use-work.ts";
import { Withdrawn } from "./withdrawn.tsx";

export function Editor({ catalog, latest }: { catalog: Catalog; latest: Latest }): ReactNode {
  const { sample } = useSample();
  const { lab } = useSession();
  const [search, setSearch] = useSearchParams();
  const [importing, setImporting] = useState<{ files?: File[] }>();
  const drop = useFileDrop((files) => setImporting({ files }));

  const { submitted, revision: { revision = 0, skip_coa = false } = {} } = latest;
  const saved = useMemo(
    () => ({ revision, cells: savedCells(submitted, catalog, skip_coa) }),
    [catalog, revision, submitted, skip_coa],
  );
  const setting = useMemo(() => ({ ...latest, catalog, reruns: new Map(latest.reruns) }), [catalog, latest]);

  const saving = useWrite(
    async ({ sheet, keep_withdrawn }: { sheet: Sheet; keep_withdrawn?: true }): Promise<void> => {
      const { test_results, remove } = patchOf(sheet).patch;
      const answer = await api.mergeTestResults(
        { sample_id: sample.id, test_results: test_results as TestResults, remove, keep_withdrawn },
        { ifMatch: latest.etag },
      );
      work.markSaved(answer.revision, sheet);
      toast("Draft saved");
    },
    { onError: (error) => toast(whyNotSaved(error), "fail") },
  );
  const work = useWork(unsavedKey(lab.id, sample.id), saved, setting, saving.isPending);
  const isCurrent = work.revision === revision && !saving.isPending;
  const lastCheck = useCheck(sample.id, isCurrent ? latest.etag : undefined, work);
  // Until the colleague's figures are in the grid, no verdict on them belongs beside it.
  const check = work.conflict ? { ...lastCheck, results: undefined, isStale: false } : lastCheck;
  const reason = work.changes.length === 0 && isCurrent && whySaveAgain(sample, check);
  const canSave = (work.changes.length > 0 || Boolean(reason)) && !work.conflict;
  const isSaved = (sample.lab_data_draft ?? sample.lab_data) !== null || saving.isPending;

  const present = categoriesIn(work.cells);
  const categories = CATEGORY_NAMES.filter((name) => present.includes(name));
  const category = categories.find((name) => name === search.get("assay")) ?? categories[0] ?? "general";

  function save(): void {
    if (canSave && isCurrent) saving.mutate({ sheet: work });
  }

  /** Saves nothing else, so that unsaved edits can be seen beside the results that come back. */
  function restoreWithdrawn(): void {
    saving.mutate({ sheet: sheetOf(saved.cells, new Map(), setting), keep_withdrawn: true });
  }

  useShortcuts({ s: save, z: work.undo, Z: work.redo, y: work.redo });

  return (
    <>
      <div className="stack editor" data-unsaved={work.isKept ? undefined : "typed"} {...drop}>
        {work.conflict && latest.revision && (
          <Conflict {...{ work, catalog }} sides={work.conflict} by={latest.revision} />
        )}
        {sample.withdrawn && (
          <Withdrawn
            sampleId={sample.id}
            revision={revision}
            disabled={!isCurrent}
            onRestore={restoreWithdrawn}
          />
        )}
        {reason && <Notice>{reason}</Notice>}
        {categories.every((name) => name === "general") && (
          <Notice title="No tests were ordered">Add an assay, or drop a file of results here.</Notice>
        )}
        {!work.isKept && (
          <Notice tone="caution" title="This browser cannot keep unsaved work">
            Save before you leave or reload the page.
          </Notice>
        )}
        <AssayTabs
          {...{ categories, category, work, check }}
          onAdd={(assay) => {
            work.enter([[addressOf(assay, "", PRESENCE), false]]);
            setSearch({ assay });
          }}
        >
          <Button icon={FileUp} onClick={() => setImporting({})}>
            Import a file
          </Button>
        </AssayTabs>
        <AssayCard key={category} {...{ category, work, check, catalog }} />
        <SaveBar {...{ work, check, canSave, isSaved }} isSaving={saving.isPending} onSave={save} />
      </div>
      {importing && (
        <Dialog
          wide
          title="Import a file"
          description={
            work.changes.length > 0 &&
            "The file is laid over the saved results. Your unsaved changes are kept, to combine afterwards."
          }
          onClose={() => setImporting(undefined)}
        >
          <ImportFlow sample={sample} files={importing.files} onDone={() => setImporting(undefined)} />
        </Dialog>
      )}
    </>
  );
}

/** Why the saved results should be saved again even without an edit, if they should. */
function whySaveAgain({ lab_data, lab_data_draft }: Sample, { results, isStale }: Check): string | undefined {
  const stored = lab_data_draft ?? lab_data;
  const basis = (each: Results) => JSON.stringify([each.limit_sets, each.sample_counts]);
  if (!stored || !results || isStale || basis(results) === basis(stored)) return undefined;
  return "Limits or serving sizes have changed since these results were saved. The grid shows what they come to now; save to keep that.";
}

function whyNotSaved(error: Error): string {
  if (!(error instanceof AssayError)) return error.message;
  if (error.status === 412)
    return "Not saved: someone changed the sample meanwhile. Look it over, then save again.";
  return error.errors.length > 0 ? "Not saved. Correct the marked cells first." : error.message;
}
