import { Sigma } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Sum } from "../../api/client.ts";
import { type CompoundRow, CompoundRows } from "../../quality/compound-rows.tsx";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordsPage } from "../../records/record-table.tsx";
import { SelectField, TextField } from "../../ui/fields.tsx";
import { Empty } from "../../ui/states.tsx";
import { CATEGORY_OPTIONS, useDisplayName } from "./compounds.tsx";

export function SumsPage(): ReactNode {
  const displayName = useDisplayName();
  const formulaOf = ({ parts }: Sum) =>
    parts.map(({ name, factor }) => (factor === "1" ? "" : `${factor} × `) + displayName(name)).join(" + ");
  const kind: RecordKind<Sum> = {
    noun: "sum",
    permission: "settings.manage",
    wide: true,
    fields: [
      { name: "display_name", label: "Name", required: true, hint: "As the certificate prints it." },
      {
        name: "name",
        label: "Key",
        required: true,
        control: (props, value) => (
          <TextField
            {...props}
            hint="For programs, such as combined_thc. It cannot be changed."
            readOnly={value !== undefined}
            defaultValue={String(value ?? "")}
          />
        ),
        column: { desktopOnly: true },
      },
      // The control of `parts` has it, since the two depend on each other.
      {
        name: "category",
        label: "Assay",
        required: true,
        control: () => null,
        column: { desktopOnly: true, cell: ({ category }) => CATEGORIES[category].title },
      },
      {
        name: "parts",
        label: "Formula",
        control: (_props, _value, sum) => <Parts sum={sum} />,
        read: (values) => JSON.parse(values.text("chosen_parts")),
        column: { cell: formulaOf },
      },
    ],
    notes: {
      edit: "Published results stay as they are. A draft whose verdict would change is held until it is judged again.",
    },
  };
  return (
    <RecordsPage
      kind={kind}
      title="Sums"
      description="Totals of your own. One appears in a sample's results where a limit set or a report format names it."
      empty={
        <Empty icon={Sigma} title="No sums">
          A sum is for a rule that counts other compounds than Assay's totals do, such as every THC and HHC.
        </Empty>
      }
    />
  );
}

function Parts({ sum }: { sum: Sum | undefined }): ReactNode {
  const [category, setCategory] = useState<AssayCategory>(sum?.category ?? "cannabinoids");
  const [rows, setRows] = useState<CompoundRow[]>(sum?.parts ?? []);
  const parts = rows.map(({ name, factor }) => ({ name, factor: factor?.trim() || "1" }));
  return (
    <>
      <SelectField
        name="category"
        label="Assay"
        options={CATEGORY_OPTIONS.filter(({ value }) => !sum || value === sum.category)}
        value={category}
        onChange={({ target }) => {
          setCategory(target.value as AssayCategory);
          setRows([]);
        }}
      />
      <CompoundRows
        name="parts"
        label="Parts"
        hint="An empty factor is 1. The sum passes its limit only if every part was tested."
        columns={{ factor: "Factor" }}
        onChange={setRows}
        {...{ category, rows }}
      />
      <input type="hidden" name="chosen_parts" value={JSON.stringify(parts)} />
    </>
  );
}
