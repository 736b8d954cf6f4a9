import "./selection.css";
import { type ReactNode, useState } from "react";
import type { Column } from "./table.tsx";

export interface Selection<Row> {
  /** Only rows that are on the screen, so that no action reaches one that a filter has hidden. */
  chosen: Row[];
  total: number;
  /** A table's column of tick boxes. */
  column: Column<Row>;
  chooseAll(all: boolean): void;
}

export function useSelection<Row>(rows: readonly Row[], idOf: (row: Row) => string): Selection<Row> {
  const [ids, setIds] = useState<readonly string[]>([]);
  const cell = (row: Row): ReactNode => {
    const id = idOf(row);
    return (
      <label className="row-choice">
        <input
          type="checkbox"
          aria-label={`Select ${id}`}
          checked={ids.includes(id)}
          onChange={({ target }) => setIds(target.checked ? [...ids, id] : ids.filter((each) => each !== id))}
        />
      </label>
    );
  };
  return {
    chosen: rows.filter((row) => ids.includes(idOf(row))),
    total: rows.length,
    column: { header: "Select", unlabeled: true, cell },
    chooseAll: (all) => setIds(all ? rows.map(idOf) : []),
  };
}

/** Stands above a table, with the actions for its ticked rows. */
export function SelectionBar<Row>(props: { selection: Selection<Row>; children: ReactNode }): ReactNode {
  const { chosen, total, chooseAll } = props.selection;
  if (total === 0) return null;
  return (
    <div className="row selection-bar">
      <label>
        <input
          type="checkbox"
          aria-label="Select all"
          checked={chosen.length === total}
          onChange={({ target }) => chooseAll(target.checked)}
        />
        {chosen.length > 0 ? `${chosen.length} of ${total} selected` : "Select all"}
      </label>
      {props.children}
    </div>
  );
}
