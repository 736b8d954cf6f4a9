import "./quality.css";
import { Trash2 } from "lucide-react";
import { type ClipboardEvent, type ReactNode, use } from "react";
import type { AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import { matchName } from "../../../src/rules/spreadsheets/compounds/match-name.ts";
import { RemoveButton } from "../records/remove-button.tsx";
import { orExplain } from "../results/grid/or-explain.ts";
import { readBlock, splitClipboard } from "../results/sheet/read-block.ts";
import { useCatalog } from "../results/use-catalog.ts";
import { CompoundField, useDisplayName } from "../settings/testing/compounds.tsx";
import { counted } from "../ui/counted.ts";
import { FieldErrors, markTyped } from "../ui/form.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { toast } from "../ui/toast.tsx";

export type CompoundRow = { name: string } & Partial<
  Record<"value" | "expected" | "lod" | "loq" | "max" | "uncertainty_percent" | "factor", string>
>;

type Key = Exclude<keyof CompoundRow, "name">;
/** Each figure that a row has, with its heading. */
type Columns = Partial<Record<Key, string>>;

interface Props {
  /** The API's name for the list, under which its errors come back. */
  name: string;
  label: string;
  hint: string;
  category: AssayCategory;
  columns: Columns;
  rows: readonly CompoundRow[];
  onChange(rows: CompoundRow[]): void;
}

/** A few figures for each of some compounds: typed, or pasted from a spreadsheet with the names first. */
export function CompoundRows({ name, label, hint, category, columns, rows, onChange }: Props): ReactNode {
  const displayName = useDisplayName();
  const catalog = useCatalog().data;
  const errors = use(FieldErrors).get(name);
  const keys = Object.keys(columns) as Key[];

  function put(changed: readonly CompoundRow[]): void {
    const byName = new Map(rows.map((row) => [row.name, row]));
    for (const row of changed) byName.set(row.name, { ...byName.get(row.name), ...row });
    onChange([...byName.values()]);
  }

  /** Reads the block as the results grid does: by its headings if it has any. */
  function paste(event: ClipboardEvent<HTMLFieldSetElement>): void {
    const text = event.clipboardData.getData("text");
    if (!catalog || !text.includes("\t")) return;
    event.preventDefault();
    const { form } = event.currentTarget;
    const nameOf = (printed = "") => matchName(printed, catalog, { category }).compound?.name;
    const isAnalyte = (printed: string): boolean => Boolean(nameOf(printed));
    orExplain(() => {
      const block = readBlock(splitClipboard(text), { category, columns: keys, isAnalyte });
      const known = block.rows.flatMap(({ printed, figures }) => {
        const name = nameOf(printed);
        return name ? { name, ...Object.fromEntries(figures.filter(([key]) => key in columns)) } : [];
      });
      put(known);
      if (form) markTyped(form);
      const strangers = block.rows.flatMap(({ printed = "" }) => (isAnalyte(printed) ? [] : `“${printed}”`));
      const leftOut = [...strangers, ...block.ignored];
      const remarks = [
        ...(leftOut.length > 0 ? [`Left out: ${leftOut.join(", ")}.`] : []),
        ...block.units.map((unit) => `Figures in ${unit} were not converted.`),
      ];
      toast(
        [`Pasted ${counted(known.length, "row")}.`, ...remarks].join(" "),
        remarks.length > 0 ? "caution" : "pass",
      );
    });
  }

  const table: Column<CompoundRow>[] = [
    { header: "Compound", cell: (row) => displayName(row.name) },
    ...keys.map((key) => ({
      header: columns[key] ?? "",
      cell: (row: CompoundRow) => (
        <input
          aria-label={`${displayName(row.name)}: ${columns[key]}`}
          autoComplete="off"
          value={row[key] ?? ""}
          onChange={({ target }) => put([{ name: row.name, [key]: target.value }])}
        />
      ),
    })),
    {
      header: "Actions",
      unlabeled: true,
      cell: (row) => (
        <RemoveButton
          small
          variant="ghost"
          icon={Trash2}
          aria-label={`Remove ${displayName(row.name)}`}
          onRemove={() => onChange(rows.filter((other) => other !== row))}
        />
      ),
    },
  ];
  return (
    <fieldset className="field wide entry-rows" data-field={name} onPaste={paste}>
      <legend>{label}</legend>
      {rows.length > 0 && <Table label={label} columns={table} rows={rows} rowKey={(row) => row.name} />}
      <CompoundField
        name={`add_to_${name}`}
        label="Add a compound"
        category={category}
        value=""
        onChange={({ target }) => put([{ name: target.value }])}
      />
      <div className="field-notes">
        {errors && <p className="field-error">{errors.join(" ")}</p>}
        {hint} You can paste rows from a spreadsheet, with the compound first.
      </div>
    </fieldset>
  );
}

/** The rows with only the figures that are shown and filled in. */
export function filledRows(rows: readonly CompoundRow[], columns: Columns): CompoundRow[] {
  return rows.map(({ name, ...figures }) => {
    const filled = Object.entries(figures).filter(([key, text]) => key in columns && text.trim() !== "");
    return { name, ...Object.fromEntries(filled.map(([key, text]) => [key, text.trim()])) };
  });
}
