import { CircleAlert, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { flagValue } from "../../../../src/rules/results/read-values.ts";
import { isByWeight } from "../../../../src/rules/results/shown.ts";
import { COMPLETED, FAILED } from "../../../../src/rules/results/statuses.ts";
import { figureText } from "../../../../src/rules/samples/list-cells.ts";
import type { CompoundResult } from "../../api/client.ts";
import { limitText } from "../../lab-data/figures.ts";
import { Verdict } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { cellLabel, compoundLabel, submittedText } from "../labels.ts";
import { addressOf, PRESENCE, textAt, withRemoval } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";
import { RowBatch } from "./reruns.tsx";

interface Props {
  category: AssayCategory;
  compound: string;
  row: number;
  columns: readonly string[];
  work: Workbench;
  catalog: Catalog;
  check: Check;
  judged: CompoundResult | undefined;
  isRequired: boolean;
}

const WIDEST_CELL = 30;

export function GridRow(props: Props): ReactNode {
  const { category, compound, row, columns, work, catalog, check, judged, isRequired } = props;
  const { faults, lapsed } = check;
  const id = useId();
  const name = compoundLabel(catalog, compound);
  const at = (key: string): string => addressOf(category, compound, key);
  // A fault may be about a column that is not there yet, such as the claim that a tolerance needs.
  const messages = [...faults].filter(([address]) => address.startsWith(at(PRESENCE)));
  const textOf = (key: string): string =>
    lapsed.includes(at(key)) ? "" : submittedText(key, work.cells.get(at(key)));
  const isUnsaved = (key: string) =>
    work.changes.includes(at(key)) || (work.base.has(at(key)) && !textOf(key));

  /** What holds while the cell is empty. */
  function fallbackOf(key: string): string | undefined {
    if (key === "extra_dilution" && work.changes.includes(at("value")))
      return textAt(work.cells, addressOf(category, "", key));
    if (key === "limit" && flagValue(judged?.no_limit) && !judged?.limit) return "Exempt";
    return judged?.from_limit_set?.includes(key) ? submittedText(key, judged[key as "limit"]) : undefined;
  }

  return (
    <>
      <tr data-compound={compound}>
        <th scope="row">
          <div className="analyte">
            {name}
            <RowBatch address={at("value")} {...{ name, work }} />
          </div>
          {/* On a phone the verdicts are scrolled out of sight. */}
          {judged?.status === FAILED && (
            <div className="phone-only">
              <Verdict status={FAILED} />
            </div>
          )}
        </th>
        {columns.map((key, column) => (
          <td key={key} className="entry">
            <input
              aria-label={cellLabel(catalog, compound, key)}
              aria-invalid={faults.has(at(key))}
              aria-describedby={faults.has(at(key)) ? id : undefined}
              className={isUnsaved(key) ? "unsaved" : undefined}
              // The column widens for a long figure, so that no digit is hidden.
              style={{
                minWidth: `calc(${Math.min(textOf(key).length, WIDEST_CELL)}ch + 24px)`,
              }}
              data-row={row}
              data-column={column}
              autoComplete="off"
              spellCheck={false}
              enterKeyHint="next"
              placeholder={fallbackOf(key)}
              value={textOf(key)}
              onFocus={({ target }) => target.select()}
              // Unlike a change, this is also fired by typing or pasting what the cell already holds.
              onInput={({ currentTarget }) => work.enter([[at(key), currentTarget.value]], at(key))}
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
            data-column={columns.length}
            onClick={({ currentTarget }) => {
              const neighbour = `[data-row="${row === 0 ? 1 : row - 1}"]`;
              currentTarget.closest("table")?.querySelector<HTMLElement>(neighbour)?.focus();
              work.setEdits(withRemoval(work.edits, category, compound));
            }}
          />
        </td>
      </tr>
      {messages.length > 0 && (
        <tr className="fault">
          <td id={id} colSpan={columns.length + 4}>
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
