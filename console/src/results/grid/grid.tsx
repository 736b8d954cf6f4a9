import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useRef } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { distinctRows } from "../../../../src/rules/results/assays.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import { keyLabel } from "../../../../src/rules/results/labels.ts";
import { asShown } from "../../../../src/rules/results/shown.ts";
import { Notice } from "../../ui/notice.tsx";
import { Empty } from "../../ui/states.tsx";
import { addressOf, compoundsIn, placesIn, textAt } from "../sheet/cells.ts";
import { unitOfColumn } from "../sheet/units.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";
import { GridRow, rowView, TotalRow } from "./grid-row.tsx";
import { GridTools } from "./grid-tools.tsx";
import { moveFocus, positionOf } from "./move-focus.ts";
import { RerunNotice } from "./reruns.tsx";
import { usePaste } from "./use-paste.tsx";

interface Props {
  category: AssayCategory;
  work: Workbench;
  check: Check;
  catalog: Catalog;
  /** The compounds that a limit set requires and that have no result. */
  missing: readonly string[];
}

const USUAL_COLUMNS = ["value", "lod", "loq", "limit"];

export function Grid({ category, work, check, catalog, missing }: Props): ReactNode {
  const { cells, edits } = work;
  const compounds = compoundsIn(cells, category);
  const used = placesIn(cells, category).flatMap(({ compound, key }) => (compound && key) || []);
  // Always in one order, since a paste without headings goes by position.
  const columns = [
    ...new Set([...USUAL_COLUMNS, ...[...COMPOUND_KEYS.keys()].filter((key) => used.includes(key))]),
  ];
  const info = (key: string): string => textAt(cells, addressOf(category, "", key));
  const units = { input_units: info("input_units"), report_units: info("report_units") };
  const unitOf = (key: string): string => unitOfColumn(key, units);
  const result = check.results?.categories[category];
  const judged = new Map((result ? distinctRows(asShown(result)) : []).map((row) => [row.name, row]));
  const { onPaste, match, question, report } = usePaste({ category, columns, work, catalog });
  const shown = useRef(work);
  useLayoutEffect(() => {
    shown.current = work;
  });
  const currentWork = useCallback(() => shown.current, []);

  function onKeyDown(event: KeyboardEvent): void {
    moveFocus(event, compounds.length);
    const { row = -1, column = -1 } = positionOf(event.target) ?? {};
    const [compound, above, key] = [compounds[row], compounds[row - 1], columns[column]];
    if (!compound || !key) return;
    const address = addressOf(category, compound, key);
    if (event.key === "Escape") {
      const restored = new Map(edits);
      restored.delete(address);
      // A blank stays, so that an added row or column does not vanish under the cursor.
      if (!work.base.has(address)) restored.set(address, "");
      work.setEdits(restored);
    }
    if (event.key === "d" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (above) work.enter([[address, textAt(cells, addressOf(category, above, key))]]);
    }
  }

  return (
    <>
      <div className="stack sheet" onPaste={onPaste}>
        <RerunNotice {...{ category, work }} />
        {compounds.length === 0 ? (
          <Empty title="No analytes yet">
            Add them below, or paste names and results from a spreadsheet there.
          </Empty>
        ) : (
          <div className="table-frame">
            <table className="grid" aria-label="Results" aria-busy={check.isStale} onKeyDown={onKeyDown}>
              <thead>
                <tr>
                  <th scope="col">Analyte</th>
                  {columns.map((key) => (
                    <th key={key} scope="col" className="entry" title={COMPOUND_KEYS.get(key)?.description}>
                      {keyLabel(key)} {unitOf(key) && `(${unitOf(key)})`}
                    </th>
                  ))}
                  <th scope="col" className="worked-out">
                    Reported
                  </th>
                  <th scope="col">Verdict</th>
                  <th scope="col">
                    <span className="sr-only">Remove</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {compounds.map((compound, row) => (
                  <GridRow
                    key={compound}
                    {...rowView({ category, work, check }, compound, columns, judged.get(compound))}
                    {...{ row, catalog, currentWork }}
                    isRequired={missing.includes(compound)}
                  />
                ))}
              </tbody>
              <tfoot>
                {[...judged.values()]
                  .filter(({ name }) => !compounds.includes(name))
                  .map((total) => (
                    <TotalRow key={total.name} total={total} span={columns.length} />
                  ))}
              </tfoot>
            </table>
          </div>
        )}
        {columns.includes("label_claim") && !/unit|serving|container/.test(unitOf("label_claim")) && (
          <Notice tone="caution" title={`A label claim is read in ${unitOf("label_claim")}`}>
            For a claim such as 10 mg, set “Reported in” to mg/serving, mg/unit or mg/container.
          </Notice>
        )}
        {report}
        <GridTools {...{ category, compounds, columns, work, catalog, match }} />
      </div>
      {question}
    </>
  );
}
