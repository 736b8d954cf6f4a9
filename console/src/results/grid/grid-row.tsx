import { replaceEqualDeep } from "@tanstack/react-query";
import { CircleAlert, X } from "lucide-react";
import { memo, type ReactNode, useId } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { cellLabel, compoundLabel, submittedText } from "../../../../src/rules/results/labels.ts";
import { flagValue } from "../../../../src/rules/results/read-values.ts";
import { isByWeight } from "../../../../src/rules/results/shown.ts";
import { COMPLETED, FAILED } from "../../../../src/rules/results/statuses.ts";
import { figureText } from "../../../../src/rules/samples/list-cells.ts";
import type { CompoundResult } from "../../api/client.ts";
import { limitText } from "../../lab-data/figures.ts";
import { Verdict } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { addressOf, CONFIRMED, PRESENCE, textAt, withRemoval } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";
import { RowBatch, type RowBatchView, rowBatch } from "./reruns.tsx";

/** All that a row shows, as plain data, so that two can be compared. */
interface RowView {
  category: AssayCategory;
  compound: string;
  cells: { key: string; text: string; fallback: string | undefined; isUnsaved: boolean; isFaulty: boolean }[];
  messages: [address: string, message: string][];
  batch: RowBatchView | undefined;
  judged: CompoundResult | undefined;
}

export function rowView(
  { category, work, check }: { category: AssayCategory; work: Workbench; check: Check },
  compound: string,
  columns: readonly string[],
  judged: CompoundResult | undefined,
): RowView {
  const { faults, lapsed } = check;
  const at = (key: string): string => addressOf(category, compound, key);

  /** What holds while the cell is empty. */
  function fallbackOf(key: string): string | undefined {
    if (key === "extra_dilution" && work.changes.includes(at("value")))
      return textAt(work.cells, addressOf(category, "", key));
    if (key === "limit" && flagValue(judged?.no_limit) && !judged?.limit) return "Exempt";
    return judged?.from_limit_set?.includes(key) ? submittedText(key, judged[key as "limit"]) : undefined;
  }

  const cells = columns.map((key) => {
    const address = at(key);
    const text = lapsed.includes(address) ? "" : submittedText(key, work.cells.get(address));
    const isUnsaved = work.changes.includes(address) || (work.base.has(address) && !text);
    return { key, text, fallback: fallbackOf(key), isUnsaved, isFaulty: faults.has(address) };
  });
  // A fault may be about a column that is not there yet, such as the claim that a tolerance needs.
  const messages = [...faults].filter(([address]) => address.startsWith(at(PRESENCE)));
  return { category, compound, cells, messages, batch: rowBatch(work, at("value")), judged };
}

interface Props extends RowView {
  row: number;
  catalog: Catalog;
  isRequired: boolean;
  /** Gives the work as it is when something is typed. It is the same function at every render. */
  currentWork(): Workbench;
}

/** In characters. A shorter figure fits any column, and a change of width lays the whole table out again. */
const NARROWEST_CELL = 6;
const WIDEST_CELL = 30;

/** Renders again only when what it shows has changed, so a key costs the same in a tab of any length. */
export const GridRow = memo(Row, (before, after) => replaceEqualDeep(before, after) === before);

function Row(props: Props): ReactNode {
  const { category, compound, row, cells, messages, batch, catalog, judged, isRequired, currentWork } = props;
  const id = useId();
  const name = compoundLabel(catalog, compound);
  const at = (key: string): string => addressOf(category, compound, key);

  return (
    <>
      <tr data-compound={compound}>
        <th scope="row">
          <div className="analyte">
            {name}
            {batch && (
              <RowBatch
                {...batch}
                name={name}
                onConfirm={() => currentWork().enter([[at("value"), CONFIRMED]])}
              />
            )}
          </div>
          {/* On a phone the verdicts are scrolled out of sight. */}
          {judged?.status === FAILED && (
            <div className="phone-only">
              <Verdict status={FAILED} />
            </div>
          )}
        </th>
        {cells.map(({ key, text, fallback, isUnsaved, isFaulty }, column) => (
          <td key={key} className="entry">
            <input
              aria-label={cellLabel(catalog, compound, key)}
              aria-invalid={isFaulty}
              aria-describedby={isFaulty ? id : undefined}
              className={isUnsaved ? "unsaved" : undefined}
              // The column widens for a long figure, so that no digit is hidden.
              style={{
                minWidth: `calc(${Math.min(Math.max(text.length, NARROWEST_CELL), WIDEST_CELL)}ch + 24px)`,
              }}
              data-row={row}
              data-column={column}
              autoComplete="off"
              spellCheck={false}
              enterKeyHint="next"
              placeholder={fallback}
              value={text}
              onFocus={({ target }) => target.select()}
              // Unlike a change, this is also fired by typing or pasting what the cell already holds.
              onInput={({ currentTarget }) => currentWork().enter([[at(key), currentTarget.value]], at(key))}
            />
          </td>
        ))}
        <Outcome judged={judged}>{isRequired && <span className="muted">Required</span>}</Outcome>
        <td className="remove">
          <Button
            small
            variant="ghost"
            icon={X}
            aria-label={`Remove ${name}`}
            tabIndex={-1}
            data-row={row}
            data-column={cells.length}
            onClick={({ currentTarget }) => {
              const neighbor = `[data-row="${row === 0 ? 1 : row - 1}"]`;
              currentTarget.closest("table")?.querySelector<HTMLElement>(neighbor)?.focus();
              const { edits, setEdits } = currentWork();
              setEdits(withRemoval(edits, category, compound));
            }}
          />
        </td>
      </tr>
      {messages.length > 0 && (
        <tr className="fault">
          <td id={id} colSpan={cells.length + 4}>
            {messages.map(([address, message]) => (
              <p key={address}>
                <CircleAlert />
                {message}
              </p>
            ))}
          </td>
        </tr>
      )}
    </>
  );
}

export function TotalRow({ total, span }: { total: CompoundResult; span: number }): ReactNode {
  const limit = limitText(total);
  return (
    <tr>
      <th scope="row">{total.display_name}</th>
      <td colSpan={span} className="muted">
        {[
          "formula" in total && total.formula,
          limit && (total.no_limit ? limit : `limit ${limit} ${total.report.units}`),
        ]
          .filter(Boolean)
          .join("; ")}
      </td>
      <Outcome judged={total} />
      <td />
    </tr>
  );
}

/** The server's figures and verdict for a row. */
function Outcome({
  judged,
  children,
}: {
  judged: CompoundResult | undefined;
  children?: ReactNode;
}): ReactNode {
  const second = judged?.secondary_report && figureText(judged.secondary_report);
  const first = judged && figureText(judged.report);
  return (
    <>
      <td className="worked-out">
        {first}
        {isByWeight(judged?.dry_report) && first !== judged?.report.text && " dry"}
        {second && second !== first && <span className="muted"> · {second}</span>}
      </td>
      <td className="verdict">
        {judged && (judged.status !== COMPLETED || judged.undecided) ? (
          <Verdict status={judged.status} undecided={judged.undecided !== undefined} />
        ) : (
          children
        )}
      </td>
    </>
  );
}
