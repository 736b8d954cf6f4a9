import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { listed } from "../../../../src/rules/results/remarks.ts";
import { isUntested } from "../../../../src/rules/spreadsheets/cells/result.ts";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { Notice } from "../../ui/notice.tsx";
import { CONFIRMED, type Edit, placeOf, textAt } from "../sheet/cells.ts";
import type { Workbench } from "../use-work.ts";

/** Says which of an assay's results are not from the sample's present batch, and confirms them all. */
export function RerunNotice({ category, work }: { category: AssayCategory; work: Workbench }): ReactNode {
  const reruns = [...work.reruns].filter(([address]) => placeOf(address).category === category);
  if (reruns.length === 0) return null;
  const waiting = reruns.filter(([address]) => !work.edits.has(address));
  const batches = listed([...new Set(reruns.map(([, { to }]) => to))]);
  return (
    <Notice
      tone={waiting.length > 0 ? "caution" : "info"}
      title={`The sample is now in batch ${batches}`}
      action={
        <Button
          small
          disabled={waiting.length === 0}
          onClick={() => work.enter(waiting.map(([address]): Edit => [address, CONFIRMED]))}
        >
          Confirm {waiting.length > 0 ? counted(waiting.length, "result") : "results"}
        </Button>
      }
    >
      Type what the rerun found, or confirm a row that it found the same, with the same dilution, LOD and LOQ.
      A result that you leave stays with its old batch and that batch's QC.
    </Notice>
  );
}

export interface RowBatchView {
  note: string;
  /** The batch that the result can be confirmed for. */
  waitsFor: string | undefined;
}

/** The batch that a row's result will be saved in, where that is in question. */
export function rowBatch({ reruns, edits, cells }: Workbench, address: string): RowBatchView | undefined {
  const rerun = reruns.get(address);
  if (!rerun) return undefined;
  if (!edits.has(address))
    return { note: rerun.from ? `From batch ${rerun.from}` : "From no batch", waitsFor: rerun.to };
  const text = textAt(cells, address).trim();
  return { note: text && !isUntested(text) ? `Now batch ${rerun.to}` : "", waitsFor: undefined };
}

export function RowBatch(props: RowBatchView & { name: string; onConfirm(): void }): ReactNode {
  const { note, waitsFor, name, onConfirm } = props;
  return (
    <div className="row-batch">
      <small>{note}</small>
      {waitsFor !== undefined && (
        <Button
          small
          icon={Check}
          aria-label={`Confirm ${name} for batch ${waitsFor}`}
          onClick={({ currentTarget }) => {
            currentTarget.closest("tr")?.querySelector("input")?.focus();
            onConfirm();
          }}
        >
          Confirm
        </Button>
      )}
    </div>
  );
}
