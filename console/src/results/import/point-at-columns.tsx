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
  const [place, setPlace] = useState("");
  const width = Math.max(...sheet.rows.map(({ cells }) => cells.length));
  const numbers = Array.from({ length: width }, (_, index) => index + 1);
  const having = (meaning: Meaning) => numbers.filter((number) => meanings.get(number) === meaning);
  const [[sample], [compound], [unit], results] = [
    having("sample"),
    having("compound"),
    having("unit"),
    having("result"),
  ];
  const places = compound === undefined ? placesOfCompound(sheet, header) : [];
  const from = places.find(({ value }) => value === place)?.from;
  const lack = whatIsLacking(results.length, (compound ?? from) !== undefined, header !== undefined);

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
      {places.length > 0 && (
        <SelectField
          name="compound_from"
          label="The compound is named by"
          blank="Each result's heading"
          value={from ? place : ""}
          onChange={({ target }) => setPlace(target.value)}
          options={places}
        />
      )}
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
              columns: { sample, compound, compound_from: from, unit, results },
            })
          }
        >
          Read it this way
        </Button>
      </div>
    </>
  );
}

const MOST_ROWS_ABOVE = 8;
const MOST_CELLS_OF_A_ROW = 6;

type CompoundFrom = NonNullable<ImportProfileSettings["columns"]>["compound_from"];

/** Where a table of one compound may have its name. */
function placesOfCompound({ sheet, rows }: SheetExcerpt, header = 0) {
  const above = rows.filter(({ number }) => number < header).slice(-MOST_ROWS_ABOVE);
  const cells = above.flatMap(({ number, cells }, at) =>
    cells
      .map((text, index) => ({ text, from: { rows_above: above.length - at, column: index + 1 } }))
      .filter(({ text }) => text)
      .slice(0, MOST_CELLS_OF_A_ROW)
      .map(({ text, from }) => ({ label: `Row ${number}: ${text.slice(0, 60)}`, from })),
  );
  const places: { label: string; from: CompoundFrom }[] = sheet
    ? [{ label: `The sheet's name: ${sheet}`, from: "sheet" }, ...cells]
    : cells;
  return places.map((each) => ({ ...each, value: JSON.stringify(each.from) }));
}

function whatIsLacking(results: number, hasCompound: boolean, hasHeader: boolean): string | undefined {
  if (results === 0) return "Mark the column of results.";
  if (hasCompound)
    return results > 1 ? "Where something else names the compound, mark one column of results." : undefined;
  return hasHeader ? undefined : "Mark the row of headings, or the column of compounds.";
}
