import "../../results/editor.css";
import "../quality.css";
import { CircleAlert, Plus, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { equipmentName } from "../../../../src/rules/qc/equipment-name.ts";
import { categoryOfTest } from "../../../../src/rules/qc/method.ts";
import { runOrder } from "../../../../src/rules/qc/run-order.ts";
import { MAX_PLATES, WORKSHEETS } from "../../../../src/rules/worksheet/kinds.ts";
import { subjectOf } from "../../../../src/rules/worksheet/rows.ts";
import { columnsOf } from "../../../../src/rules/worksheet/sheet.ts";
import { AssayError, api, type Batch, type Worksheet, type WorksheetRow } from "../../api/client.ts";
import { announce, useApi, useWrite } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { unsavedKey } from "../../api/sign-out.ts";
import { useShortcuts } from "../../results/use-shortcuts.ts";
import { CompoundField, useDisplayName } from "../../settings/testing/compounds.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { Messages } from "../../ui/messages.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { addressOf, compoundsIn, type Edits, entryOf, toSend } from "./entries.ts";
import { useEdits } from "./use-edits.ts";
import { WorksheetGrid } from "./worksheet-grid.tsx";

interface Props {
  batch: Batch;
  worksheet: Worksheet;
}

const FEWEST_PLATES = 2;

export function WorksheetPage(): ReactNode {
  const id = Number(useParams().id);
  const [ofBatch, ofWorksheet] = [useApi("getBatch", { id }), useApi("getWorksheet", { id })];
  return (
    <Loaded query={ofBatch}>
      {({ batch }) => (
        <Loaded query={ofWorksheet}>
          {({ worksheet }) => (
            <Page
              title={`Worksheet: batch ${batch.name}`}
              trail={[{ to: `/batches/${id}`, label: `Batch ${batch.name}` }]}
              description={descriptionOf({ batch, worksheet })}
            >
              <Editor key={id} {...{ batch, worksheet }} />
            </Page>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function descriptionOf({ batch, worksheet: { kind, nominal, countable_range } }: Props): string {
  const facts = [
    WORKSHEETS[kind].title,
    nominal && WORKSHEETS[kind].mass && `nominally ${nominal.mass_g} g`,
    kind === "plate_count" && `${countable_range.low} to ${countable_range.high} colonies are countable`,
    batch.balance && `weighed on ${equipmentName(batch.balance)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function Editor({ batch, worksheet: sheet }: Props): ReactNode {
  const { can, lab } = useSession();
  const displayName = useDisplayName();
  const [added, setAdded] = useState<string[]>([]);
  const [plates, setPlates] = useState(FEWEST_PLATES);
  const [question, setQuestion] = useState<"doubts" | "reason" | "discard">();
  const work = useEdits(unsavedKey(lab.id, `batch ${batch.id}`), (edits) =>
    rowsOf(batch, sheet, added, edits).some((row) => entryOf(sheet, row, edits).changed.length > 0),
  );
  const readOnly = !can("results.submit") || batch.status === "invalidated";

  const entries = rowsOf(batch, sheet, added, work.edits).map((row) => entryOf(sheet, row, work.edits));
  const changed = entries.filter((entry) => entry.changed.length > 0);
  const faulty = changed.filter(({ faults }) => faults.size > 0).length;
  const doubts = changed.flatMap(({ row, doubts }) => doubts.map((doubt) => `${subjectOf(row)}: ${doubt}`));
  const lastUsed = columnsOf(sheet).findLast((column) =>
    entries.some(({ row, values }) => values[column.name] ?? work.edits[addressOf(row, column)]),
  );
  const shownPlates = Math.max(plates, (lastUsed?.plate ?? 0) + 1);
  const columns = columnsOf(sheet).filter(({ plate = 0 }) => plate < shownPlates);
  const isOfSeveral =
    sheet.kind === "plate_count" || new Set(entries.map(({ row }) => row.compound)).size > 1;
  const takesCompounds =
    (sheet.kind === "plate_count" || sheet.kind === "direct") && batch.method.analytes.length === 0;

  async function send(reason?: string) {
    const rows = changed.map((entry) => toSend(sheet, entry));
    return {
      ...(await api.editWorksheet({ id: batch.id, rows, reason }, { ifMatch: sheet.etag })),
      sent: work.edits,
    };
  }

  const saving = useWrite(() => send(), {
    onSuccess(answer) {
      work.markSaved(answer.sent);
      announce("Worksheet saved", answer);
    },
    onError: (error) =>
      error instanceof AssayError && error.details.reason
        ? setQuestion("reason")
        : toast(error.message, "fail"),
  });

  function save(): void {
    if (changed.length === 0 || faulty > 0) return;
    if (doubts.length > 0) setQuestion("doubts");
    else saving.mutate();
  }

  useShortcuts({ s: save, z: work.undo });
  const close = () => setQuestion(undefined);
  const unsaved = counted(changed.length, "unsaved row");

  return (
    <div className="stack editor sheet" data-unsaved={work.isKept ? undefined : "typed"}>
      {entries.length === 0 ? (
        <Empty
          title={batch.sample_ids.length === 0 ? "The batch has no samples" : "The method lists no compound"}
        />
      ) : (
        <WorksheetGrid
          {...{ sheet, entries, columns, work, readOnly }}
          compoundOf={({ compound }) => (isOfSeveral && compound ? displayName(compound) : undefined)}
        />
      )}
      {!readOnly && (
        <>
          <div className="row worksheet-tools">
            {takesCompounds && (
              <CompoundField
                name="compound"
                label="Add rows for"
                category={categoryOfTest(batch.test_type_id)}
                value=""
                onChange={({ target }) => setAdded([...added, target.value])}
              />
            )}
            {sheet.kind === "plate_count" && shownPlates < MAX_PLATES && (
              <Button icon={Plus} onClick={() => setPlates(shownPlates + 1)}>
                Add a plate
              </Button>
            )}
          </div>
          <div className="save-bar">
            <div className="standing" role="status">
              <strong className="nowrap">{changed.length > 0 ? unsaved : "Nothing unsaved"}</strong>
              {faulty > 0 && (
                <Badge tone="fail" icon={CircleAlert}>
                  {counted(faulty, "row")} to correct
                </Badge>
              )}
            </div>
            <div className="row">
              <Button
                variant="ghost"
                icon={Undo2}
                aria-label="Undo"
                disabled={!work.canUndo}
                onClick={work.undo}
              />
              {changed.length > 0 && <Button onClick={() => setQuestion("discard")}>Discard</Button>}
              <Button
                variant="primary"
                disabled={changed.length === 0 || faulty > 0}
                busy={saving.isPending}
                onClick={save}
              >
                Save
              </Button>
            </div>
          </div>
        </>
      )}
      {question === "discard" && (
        <FormDialog
          danger
          title={`Discard ${unsaved}?`}
          submit="Discard changes"
          action={async () => work.setEdits({})}
          onClose={close}
        />
      )}
      {(question === "doubts" || question === "reason") && (
        <FormDialog
          title={question === "reason" ? "Correct readings that have results?" : "Save these as they are?"}
          description={
            question === "reason" &&
            "The results that rest on them are worked out again, as new drafts. For a second weighing or dilution, rerun the sample in a new batch instead."
          }
          submit="Save worksheet"
          success="Worksheet saved"
          action={(values) => send(values.optional("reason") ?? undefined)}
          onDone={({ sent }) => work.markSaved(sent)}
          onClose={close}
        >
          <Messages tone="caution" messages={doubts} />
          <TextArea
            required={question === "reason"}
            name="reason"
            label="Reason"
            hint="Kept in the audit trail."
          />
        </FormDialog>
      )}
    </div>
  );
}

/** The saved rows, and empty ones for each compound that was added here, or that has unsaved cells. */
function rowsOf(batch: Batch, { rows }: Worksheet, added: readonly string[], edits: Edits): WorksheetRow[] {
  const further = [...new Set([...added, ...compoundsIn(edits)])].filter(
    (name) => !rows.some(({ compound }) => compound === name),
  );
  const blank = further.flatMap((compound) =>
    runOrder(batch.name, batch.method.rules, batch.sample_ids).map(({ id, type }): WorksheetRow => {
      const sample = batch.samples.find((each) => each.id === id);
      const subject = sample
        ? { sample_id: id, control: null, name: sample.name }
        : { sample_id: null, control: id, name: type };
      return { ...subject, compound, entered: {}, figure: null, warning: null };
    }),
  );
  return [...rows, ...blank];
}
