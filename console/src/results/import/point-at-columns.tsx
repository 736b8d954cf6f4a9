import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { api, type ImportProfileSettings, type SheetExcerpt } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { SelectField } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Card } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import type { ReadingRequest } from "./use-preview.ts";

const MEANINGS = { sample: "Sample", compound: "Compound", result: "Result", unit: "Unit" };
type Meaning = keyof typeof MEANINGS;

interface Props {
  onPointed(settings: ImportProfileSettings): void;
  onCancel(): void;
}

/** Shows the file's cells, for a layout that is not recognized. */
export function PointAtColumns({ reading, ...props }: Props & { reading: ReadingRequest }): ReactNode {
  const [at, setAt] = useState(0);
  const query = useQuery({
    queryKey: ["import sheets", reading.id],
    staleTime: "static",
    gcTime: 0,
    queryFn: ({ signal }) =>
      api.showImportSheets(
        { file: reading.files[0] as File, encoding: reading.options.encoding },
        { signal },
      ),
  });
  return (
    <Card
      title="Point at the columns"
      description="Mark the row of headings, then say what the columns hold. Where each compound has a column, mark each as a result."
      actions={<Button onClick={props.onCancel}>Cancel</Button>}
    >
      <Loaded query={query}>
        {({ sheets, problems }) => (
          <div className="stack">
            {problems[0] && <Notice tone="fail">{problems[0].message}</Notice>}
            {sheets.length > 1 && (
              <SelectField
                name="sheet"
                label="Sheet"
                value={at}
                onChange={({ target }) => setAt(Number(target.value))}
                options={sheets.map(({ file, sheet }, value) => ({ value, label: sheet ?? file }))}
              />
            )}
            {sheets[at] && <SheetPointer key={at} sheet={sheets[at]} onPointed={props.onPointed} />}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function SheetPointer({ sheet, onPointed }: Pick<Props, "onPointed"> & { sheet: SheetExcerpt }): ReactNode {
  const group = useId();
  const [header, setHeader] = useState<number>();
  const [meanings, setMeanings] = useState<ReadonlyMap<number, Meaning | "">>(new Map());
  const width = Math.max(...sheet.rows.map(({ cells }) => cells.length));
  const numbers = Array.from({ length: width }, (_, index) => index + 1);
  const having = (meaning: Meaning) => numbers.filter((number) => meanings.get(number) === meaning);
  const [[sample], [compound], [unit], results] = [
    having("sample"),
    having("compound"),
    having("unit"),
    having("result"),
  ];
  const lack = whatIsLacking(results.length, compound !== undefined, header !== undefined);

  /** Only results may have several columns. */
  function mark(number: number, meaning: Meaning | ""): void {
    const others = [...meanings].filter(([, each]) => each !== meaning || meaning === "result");
    setMeanings(new Map([...others, [number, meaning]]));
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the sheet */}
      <section className="sheet-excerpt" aria-label="The file's cells" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Headings</th>
              {numbers.map((number) => (
                <th key={number} scope="col">
                  <select
                    aria-label={`Column ${number} holds`}
                    value={meanings.get(number) ?? ""}
                    onChange={({ target }) => mark(number, target.value as Meaning | "")}
                  >
                    <option value="">Column {number}</option>
                    {Object.entries(MEANINGS).map(([value, label]) => (
                      <option key={value} value={value}>
                        {label}
                      </option>
                    ))}
                  </select>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sheet.rows.map(({ number: row, cells }) => (
              <tr key={row} data-header={row === header || undefined}>
                <th scope="row">
                  <label>
                    <input
                      type="radio"
                      name={group}
                      checked={row === header}
                      onChange={() => setHeader(row)}
                    />{" "}
                    Row {row}
                  </label>
                </th>
                {numbers.map((number) => (
                  <td key={number} data-marked={meanings.get(number) || undefined}>
                    {cells[number - 1]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <div className="row spread">
        <span className="muted">
          {lack ?? (header === undefined && "No row of headings is marked, so every row counts as results.")}
        </span>
        <Button
          variant="primary"
          disabled={lack !== undefined}
          onClick={() =>
            onPointed({
              headings: sheet.rows.find(({ number }) => number === header)?.cells ?? [],
              columns: { sample, compound, unit, results },
            })
          }
        >
          Read it this way
        </Button>
      </div>
    </>
  );
}

function whatIsLacking(results: number, hasCompound: boolean, hasHeader: boolean): string | undefined {
  if (results === 0) return "Mark the column of results.";
  if (hasCompound) return results > 1 ? "With a column of compounds, mark one column of results." : undefined;
  return hasHeader ? undefined : "Mark the row of headings, or the column of compounds.";
}
