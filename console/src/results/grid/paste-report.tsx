import type { ReactNode } from "react";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { cellLabel } from "../../../../src/rules/results/labels.ts";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { Notice } from "../../ui/notice.tsx";
import { PRESENCE, placeOf, textAt } from "../sheet/cells.ts";
import type { Sheet } from "../sheet/sheet.ts";

interface Props {
  before: Sheet;
  after: Sheet;
  catalog: Catalog;
  onUndo(): void;
}

export function PasteReport({ catalog, onUndo, ...sheets }: Props): ReactNode {
  const [before, after] = [sheets.before.cells, sheets.after.cells];
  const changes = [...after.keys()].filter((address) => {
    const { key } = placeOf(address);
    const isPasted =
      sheets.after.changes.includes(address) &&
      sheets.after.edits.get(address) !== sheets.before.edits.get(address);
    // A saved figure that is only shown in the block's unit has not changed.
    const isTold = key === "input_units" || (key !== PRESENCE && !textAt(after, address));
    return isPasted || (isTold && textAt(before, address) !== textAt(after, address));
  });
  const replaced = changes.filter((address) => textAt(before, address) !== "");
  const overwritten = replaced.length > 0 ? `, of which ${replaced.length} had a value` : "";
  return (
    <Notice
      tone={replaced.length > 0 ? "caution" : "info"}
      title={`The paste changed ${counted(changes.length, "cell")}${overwritten}`}
      action={
        <Button small onClick={onUndo}>
          Undo the paste
        </Button>
      }
    >
      <ul className="pasted">
        {changes.map((address) => {
          const { compound, key } = placeOf(address);
          return (
            <li key={address}>
              {cellLabel(catalog, compound, key)}:{" "}
              {replaced.includes(address) && `${textAt(before, address)} → `}
              <b>{textAt(after, address) || "empty"}</b>
            </li>
          );
        })}
      </ul>
    </Notice>
  );
}
