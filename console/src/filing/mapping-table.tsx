import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import { BASES, type Basis } from "../../../src/rules/catalog/info-fields.ts";
import { canBeDried } from "../../../src/rules/results/report-format.ts";
import {
  FILING_UNITS,
  type FilingUnit,
  filingUnitsOf,
  PASS_FAIL,
} from "../../../src/rules/states/metrc/mapping.ts";
import type { MetrcSuggestion } from "../api/client.ts";
import { useCatalog } from "../results/use-catalog.ts";
import { Button } from "../ui/button.tsx";
import { Loaded } from "../ui/states.tsx";
import { actionsColumn, type Column, Table } from "../ui/table.tsx";
import "./mapping.css";

export interface DraftTest extends MetrcSuggestion {
  required: boolean;
  basis?: Basis | undefined;
  /**
   * Whether the original suggestion was uncertain. It stays fixed, so that a row does not move once it is
   * corrected.
   */
  inDoubt?: boolean;
}

interface Props {
  label: string;
  tests: readonly DraftTest[];
  /** Null removes the name. */
  onEdit(name: string, edited: DraftTest | null): void;
}

export function MappingTable({ label, tests, onEdit }: Props): ReactNode {
  const columns = (catalog: Catalog): Column<DraftTest>[] => [
    { header: "Metrc's name", cell: ({ name }) => name },
    { header: "Means", cell: (test) => <Meaning test={test} catalog={catalog} onEdit={onEdit} /> },
    {
      header: "Filed in",
      cell: (test) => (
        <select
          aria-label={`Unit of ${test.name}`}
          value={test.units ?? ""}
          onChange={({ target }) =>
            onEdit(test.name, { ...test, units: (target.value || null) as FilingUnit | null })
          }
        >
          <option value="">Not stated</option>
          {(test.category ? filingUnitsOf(test.category) : FILING_UNITS).map((unit) => (
            <option key={unit}>{unit}</option>
          ))}
        </select>
      ),
    },
    {
      header: "Basis",
      cell: (test) =>
        test.category &&
        canBeDried(test.category) &&
        test.units !== PASS_FAIL && (
          <select
            aria-label={`Basis of ${test.name}`}
            value={test.basis ?? ""}
            onChange={({ target }) =>
              onEdit(test.name, { ...test, basis: BASES.find((basis) => basis === target.value) })
            }
          >
            <option value="">As reported</option>
            <option value="as_received">As received</option>
            <option value="dry">Dry weight</option>
          </select>
        ),
    },
    {
      header: "Required",
      cell: (test) => (
        <input
          type="checkbox"
          aria-label={`${test.name} is required`}
          checked={test.required}
          onChange={({ target }) => onEdit(test.name, { ...test, required: target.checked })}
        />
      ),
    },
    actionsColumn(
      ({ name }) => (
        <Button
          small
          variant="ghost"
          icon={X}
          aria-label={`Remove ${name}`}
          onClick={() => onEdit(name, null)}
        />
      ),
      "Remove",
    ),
  ];
  return (
    <Loaded query={useCatalog()}>
      {(catalog) => (
        <div className="mapping">
          <Table label={label} columns={columns(catalog)} rows={tests} rowKey={({ name }) => name} />
        </div>
      )}
    </Loaded>
  );
}

/** The catalog is listed only once the control is used: 145 rows of 600 options would make the page slow. */
function Meaning({
  test,
  catalog,
  onEdit,
}: Pick<Props, "onEdit"> & { test: DraftTest; catalog: Catalog }): ReactNode {
  const [isUsed, setUsed] = useState(test.inDoubt === true);
  const { name, category, compound, units } = test;
  const value = compound || units === PASS_FAIL ? `${category ?? ""} ${compound ?? ""}`.trim() : "";
  const wholeAssay = (assay: AssayCategory) => `${CATEGORIES[assay].title}: the whole assay's verdict`;
  const label = compound
    ? (catalog.find(compound)?.displayName ?? compound)
    : category && wholeAssay(category);

  function choose(chosen: string): void {
    const [assay, substance = null] = chosen.split(" ") as [AssayCategory, string?];
    const kept = units && filingUnitsOf(assay).includes(units) ? units : null;
    const basis = canBeDried(assay) ? test.basis : undefined;
    onEdit(name, {
      ...test,
      basis,
      category: assay,
      compound: substance,
      units: substance ? kept : PASS_FAIL,
    });
  }

  return (
    <select
      aria-label={`Meaning of ${name}`}
      value={value}
      onFocus={() => setUsed(true)}
      onPointerDown={() => setUsed(true)}
      onChange={({ target }) => choose(target.value)}
    >
      {(!isUsed || !value) && <option value={value}>{value ? label : "Choose…"}</option>}
      {isUsed &&
        ASSAY_CATEGORIES.toSorted((a, b) => Number(b === category) - Number(a === category)).map((assay) => (
          <optgroup key={assay} label={CATEGORIES[assay].title}>
            <option value={assay}>{wholeAssay(assay)}</option>
            {catalog.inCategory(assay).map((each) => (
              <option key={each.name} value={`${assay} ${each.name}`}>
                {each.displayName}
              </option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}
