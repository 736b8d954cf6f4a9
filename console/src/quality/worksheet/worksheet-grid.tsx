import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useId, useRef } from "react";
import { flushSync } from "react-dom";
import type { Column, Sheet } from "../../../../src/rules/worksheet/kinds.ts";
import { keyOf, subjectOf } from "../../../../src/rules/worksheet/rows.ts";
import { figureText, headingOf } from "../../../../src/rules/worksheet/sheet.ts";
import type { WorksheetRow } from "../../api/client.ts";
import { moveFocus, positionOf } from "../../results/grid/move-focus.ts";
import { orExplain } from "../../results/grid/or-explain.ts";
import { splitClipboard } from "../../results/sheet/read-block.ts";
import { counted } from "../../ui/counted.ts";
import { Time } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";
import { addressOf, type Entry, readTyped, type Typing, withTyping } from "./entries.ts";
import { pastedCells } from "./paste.ts";
import type { EditHistory } from "./use-edits.ts";

interface Props {
  sheet: Sheet;
  entries: readonly Entry[];
  columns: readonly Column[];
  work: EditHistory;
  readOnly: boolean;
  /** The row's compound in words, where the worksheet has several. */
  compoundOf(row: WorksheetRow): string | undefined;
}

/** A balance ends its line with CR and LF, which can arrive as two presses of Enter. */
const LINE_END_MS = 50;

export function WorksheetGrid(props: Props): ReactNode {
  const { sheet, entries, columns, work, readOnly } = props;
  const weighedAt = useRef(-Infinity);
  const enter = (typed: readonly Typing[], typing?: string) =>
    work.setEdits(withTyping(sheet, work.edits, typed), typing);

  /** Reads the cell on Enter, and says whether the focus may move on. */
  function takeLine({ target, timeStamp }: KeyboardEvent, row: WorksheetRow, column: Column): boolean {
    const [input, address] = [target as HTMLInputElement, addressOf(row, column)];
    if (!work.edits[address]) return timeStamp - weighedAt.current > LINE_END_MS;
    const read = readTyped(column, input.value);
    if ("value" in read && read.value !== null && read.value !== input.value) {
      weighedAt.current = timeStamp;
      flushSync(() => enter([[row, column, read.value ?? ""]], address));
    }
    // Where the focus stays, the balance's next line takes the place of this one.
    input.select();
    return "value" in read;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { row = -1, column: place = -1 } = positionOf(event.target) ?? {};
    const [entry, above, column] = [entries[row], entries[row - 1], columns[place]];
    if (!entry || !column || (event.key === "Enter" && !takeLine(event, entry.row, column))) return;
    moveFocus(event, entries.length);
    if (event.key === "Escape") {
      const { [addressOf(entry.row, column)]: _restored, ...others } = work.edits;
      work.setEdits(others);
    }
    if (event.key === "d" && (event.ctrlKey || event.metaKey) && !readOnly) {
      event.preventDefault();
      if (above) enter([[entry.row, column, above.values[column.name] ?? ""]]);
    }
  }

  function onPaste(event: ClipboardEvent): void {
    const table = splitClipboard(event.clipboardData.getData("text/plain"));
    const focus = positionOf(event.target);
    if (table.flat().length <= 1 || !focus || readOnly) return;
    event.preventDefault();
    orExplain(() => {
      const typed = pastedCells(table, { rows: entries.map(({ row }) => row), columns, ...focus });
      enter(typed);
      toast(`Pasted ${counted(new Set(typed.map(([row]) => row)).size, "row")}`);
    });
  }

  return (
    <div className="table-frame" onPaste={onPaste}>
      <table className="grid worksheet" aria-label="Worksheet" onKeyDown={onKeyDown}>
        <thead>
          <tr>
            <th scope="col">Sample or control</th>
            {columns.map((column) => (
              <th key={column.name} scope="col" className="entry">
                {headingOf(column)}
              </th>
            ))}
            <th scope="col" className="worked-out">
              Comes to
            </th>
            <th scope="col">Entered by</th>
          </tr>
        </thead>
        <tbody>
          {entries.map((entry, place) => (
            <Row key={keyOf(entry.row)} {...props} {...{ entry, place, enter }} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row(
  props: Props & { entry: Entry; place: number; enter(typed: Typing[], typing: string): void },
): ReactNode {
  const { sheet, columns, work, readOnly, compoundOf, entry, place, enter } = props;
  const { row, values, changed, missing, keys, faults, doubts } = entry;
  const id = useId();
  const name = [subjectOf(row), compoundOf(row)].filter(Boolean).join(", ");
  const stamps = Object.values(row.entered).sort((a, b) => a.at.localeCompare(b.at));
  const latest = stamps.at(-1);
  const isBegun = stamps.length + changed.length > 0;
  return (
    <>
      <tr>
        <th scope="row">
          <span className="figures">{subjectOf(row)}</span>
          <small>{[row.name, compoundOf(row)].filter(Boolean).join(" · ")}</small>
        </th>
        {columns.map((column, at) => {
          const [address, stamp] = [addressOf(row, column), row.entered[column.name]];
          const isAtFault = faults.has(column.name) || (faults.has("") && changed.includes(column.name));
          return (
            <td key={column.name} className="entry">
              <input
                aria-label={`${name}: ${headingOf(column)}`}
                aria-invalid={isAtFault}
                aria-describedby={isAtFault ? id : undefined}
                className={changed.includes(column.name) ? "unsaved" : undefined}
                title={stamp && `Entered by ${stamp.by}`}
                data-row={place}
                data-column={at}
                autoComplete="off"
                spellCheck={false}
                enterKeyHint="next"
                readOnly={readOnly}
                value={work.edits[address]?.text ?? values[column.name] ?? ""}
                onFocus={({ target }) => target.select()}
                onChange={({ target }) => enter([[row, column, target.value]], address)}
              />
            </td>
          );
        })}
        <td className="worked-out">
          {keys && figureText(sheet, keys)}
          {isBegun && missing[0] && <span className="muted">Needs {missing[0].title.toLowerCase()}</span>}
        </td>
        <td className="entered">
          {[...new Set(stamps.map(({ by }) => by))].join(", ")}
          <small>{latest && <Time value={latest.at} />}</small>
        </td>
      </tr>
      {faults.size + doubts.length > 0 && (
        <tr className={faults.size > 0 ? "fault" : "fault doubt"}>
          <td id={id} colSpan={columns.length + 3}>
            {(faults.size > 0 ? [...new Set(faults.values())] : doubts).map((message) => (
              <p key={message}>
                {faults.size > 0 ? <CircleAlert /> : <TriangleAlert />}
                {message}
              </p>
            ))}
          </td>
        </tr>
      )}
    </>
  );
}
