import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import { parseDecimal } from "../../../src/rules/results/fraction.ts";
import { cellLabel } from "../../../src/rules/results/labels.ts";
import type { Revision } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { type Cells, keysAt, PRESENCE, placeOf, textAt } from "./sheet/cells.ts";
import { clashesOf, combine, type Sides } from "./sheet/combine.ts";
import { enteredUnits } from "./sheet/sheet.ts";
import { unitOfColumn } from "./sheet/units.ts";
import type { Workbench } from "./use-work.ts";

interface Props {
  work: Workbench;
  sides: Sides;
  by: Revision;
  catalog: Catalog;
}

/**
 * Shown when a colleague saved a revision during this edit. It blocks saving until the analyst has seen the
 * changes.
 */
export function Conflict(props: Props): ReactNode {
  const [comparing, setComparing] = useState<number>();
  const { by } = props;
  return (
    <>
      <Notice
        tone="caution"
        title={`${by.submitted_by.name} saved revision ${by.revision} while you were working`}
        action={<Button onClick={() => setComparing(by.revision)}>See what changed</Button>}
      >
        Saved <Time value={by.date_created} />. Your changes are kept, and can be saved once you have compared
        them.
      </Notice>
      {comparing === by.revision && <Comparison {...props} onClose={() => setComparing(undefined)} />}
    </>
  );
}

function Comparison({ work, sides, by, catalog, onClose }: Props & { onClose(): void }): ReactNode {
  const [choices, setChoices] = useState<ReadonlyMap<string, Cells>>(new Map());
  const [isDiscarding, setDiscarding] = useState(false);
  const { base, theirs } = sides;
  const mine = work.cells;
  const clashes = clashesOf(sides);
  const theirChanges = sides.theirChanges.filter((address) => !clashes.includes(address));
  const yields = new Set(clashes.filter((clash) => choices.get(clash) !== mine));

  const subject: Column<string> = {
    header: "What",
    cell: (address) => <Subject {...{ address, catalog }} />,
  };
  const side = (header: string, cells: Cells): Column<string> => ({ header, cell: (at) => shown(cells, at) });
  const choice = (header: string, cells: Cells): Column<string> => ({
    header,
    cell: (clash) => (
      <label className="choice">
        <input type="radio" name={clash} onChange={() => setChoices(new Map(choices).set(clash, cells))} />
        <span className="sr-only">{header}:</span> {shown(cells, clash)}
      </label>
    ),
  });

  return (
    <Dialog wide title={`What changed up to revision ${by.revision}`} onClose={onClose}>
      {clashes.length > 0 && (
        <>
          <h3>You both changed these. Choose what to keep.</h3>
          <Table
            label="Changed by both"
            rows={clashes}
            rowKey={String}
            columns={[subject, choice("Theirs", theirs), choice("Yours", mine)]}
          />
        </>
      )}
      {theirChanges.length > 0 && (
        <>
          <h3>Their changes</h3>
          <Table
            label="Their changes"
            rows={theirChanges}
            rowKey={String}
            columns={[subject, side("Before", base), side("Now", theirs)]}
          />
        </>
      )}
      {clashes.length + theirChanges.length === 0 && (
        <p>The new revision holds the same figures as before.</p>
      )}
      <div className="form-actions">
        <Button onClick={() => setDiscarding(true)}>Discard mine</Button>
        <Button
          variant="primary"
          disabled={clashes.some((clash) => !choices.has(clash))}
          onClick={() => work.rebase(combine(sides, yields))}
        >
          Combine with mine
        </Button>
      </div>
      {isDiscarding && (
        <FormDialog
          danger
          title={`Discard your ${counted(work.changes.length, "unsaved change")}?`}
          description="The grid will show their revision. Undo lays your changes over it again."
          submit="Discard changes"
          action={async () => work.rebase(enteredUnits(work), combine(sides, new Set()))}
          onClose={() => setDiscarding(false)}
        />
      )}
    </Dialog>
  );
}

function Subject({ address, catalog }: { address: string; catalog: Catalog }): ReactNode {
  const { category, compound, key } = placeOf(address);
  return (
    <>
      {cellLabel(catalog, compound, key) || "The whole assay"}
      <small>{CATEGORIES[category].title}</small>
    </>
  );
}

function shown(cells: Cells, address: string): string {
  const { category, key } = placeOf(address);
  if (key === PRESENCE) return cells.get(address) === true ? "Listed" : "Not listed";
  const text = textAt(cells, address);
  return parseDecimal(text)
    ? `${text} ${unitOfColumn(key, keysAt(cells, category, ""))}`.trim()
    : text || "Empty";
}
