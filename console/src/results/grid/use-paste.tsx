import { type ClipboardEvent, type ReactNode, useState } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { matchName, type NameMatch } from "../../../../src/rules/spreadsheets/compounds/match-name.ts";
import { Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { useAll } from "../../api/queries.ts";
import { useSample } from "../../samples/use-sample.ts";
import { counted } from "../../ui/counted.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Meanings, SettleNames, type UnknownName } from "../settle-names.tsx";
import { type Cells, withEdits } from "../sheet/cells.ts";
import { pasteBlock } from "../sheet/paste-block.ts";
import { type Block, readBlock, splitClipboard, type Target } from "../sheet/read-block.ts";
import type { Sheet } from "../sheet/sheet.ts";
import type { Workbench } from "../use-work.ts";
import { positionOf } from "./move-focus.ts";
import { orExplain } from "./or-explain.ts";
import { PasteReport } from "./paste-report.tsx";

interface Props {
  category: AssayCategory;
  columns: readonly string[];
  work: Workbench;
  catalog: Catalog;
}

interface Pasting {
  onPaste(event: ClipboardEvent): void;
  /** Reads a name as the lab prints it. */
  match(printed: string): NameMatch;
  /** Asks about the unknown names of a paste, while there are any. */
  question: ReactNode;
  /** What the last paste changed, until the next edit. */
  report: ReactNode;
}

export function usePaste({ category, columns, work, catalog }: Props): Pasting {
  const [waiting, setWaiting] = useState<{
    block: Block;
    target: Target;
    known: Meanings;
    names: UnknownName[];
  }>();
  const [last, setLast] = useState<{ before: Sheet; edits: Cells }>();
  const { id, lims_id, regulator_sample_id, name } = useSample().sample;
  const sample = { ids: [id, lims_id, regulator_sample_id].flatMap((each) => each ?? []), name };
  const aliases = new Map(
    useAll("listAliases", {}).data?.map(({ printed, compound }) => [printed, compound]),
  );
  const match = (printed: string): NameMatch => matchName(printed, catalog, { category, aliases });
  const isAnalyte = (printed: string): boolean => Boolean(printed && match(printed).compound);

  function apply(block: Block, target: Target, meanings: Meanings): void {
    const edits = withEdits(work.edits, pasteBlock(work, block, target, meanings));
    work.setEdits(edits);
    setLast({ before: work, edits });
    const rows = block.rows.filter(({ printed }) => printed === undefined || meanings.get(printed)).length;
    const ignored = block.ignored.length > 0 ? `, without ${block.ignored.join(", ")}` : "";
    toast(`Pasted ${counted(rows, "row")}${ignored}`);
  }

  function onPaste(event: ClipboardEvent): void {
    const table = splitClipboard(event.clipboardData.getData("text/plain"));
    if (table.flat().length <= 1) return;
    event.preventDefault();
    const target = { category, columns, isAnalyte, sample, ...positionOf(event.target) };
    orExplain(() => {
      const block = readBlock(table, target);
      const known = new Map<string, string>();
      const names: UnknownName[] = [];
      for (const printed of new Set(block.rows.flatMap((row) => row.printed ?? []))) {
        if (!printed) throw new Unreadable("A row has figures and no analyte. Name it, or leave it out.");
        const found = match(printed);
        if (found.compound) known.set(printed, found.compound.name);
        else names.push({ printed, suggestions: found.suggestions });
      }
      if (names.length > 0) setWaiting({ block, target, known, names });
      else apply(block, target, known);
    });
  }

  const close = (): void => setWaiting(undefined);
  const question = waiting && (
    <Dialog title={`${counted(waiting.names.length, "name")} to settle`} onClose={close}>
      <SettleNames
        {...{ catalog, category }}
        names={waiting.names}
        onCancel={close}
        onSettled={(meanings) => {
          close();
          orExplain(() => apply(waiting.block, waiting.target, new Map([...waiting.known, ...meanings])));
        }}
      />
    </Dialog>
  );
  const report = last?.edits === work.edits && (
    <PasteReport before={last.before} after={work} catalog={catalog} onUndo={work.undo} />
  );
  return { onPaste, match, question, report };
}
