import "../quality/quality.css";
import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { Unit } from "../../../src/rules/catalog/units.ts";
import type { LabelClaim } from "../api/client.ts";
import { RemoveButton } from "../records/remove-button.tsx";
import { useCatalog } from "../results/use-catalog.ts";
import { CompoundField, useDisplayName } from "../settings/testing/compounds.tsx";
import { actionsColumn, type Column, Table } from "../ui/table.tsx";

interface Props {
  name: string;
  label: string;
  defaultValue: readonly LabelClaim[];
}

const USUAL_UNITS: Unit = "mg/serving";

export function claimsJson(claims: readonly LabelClaim[] | null): string {
  return claims?.length ? JSON.stringify(claims) : "";
}

/** A row for each claim. All of its controls have the field's name, and the first holds the whole list as JSON. */
export function LabelClaimsField({ name, label, defaultValue }: Props): ReactNode {
  const [claims, setClaims] = useState(defaultValue);
  const catalog = useCatalog().data;
  const displayName = useDisplayName();
  const unitsOf = (compound: string) => CATEGORIES[catalog?.find(compound)?.category ?? "cannabinoids"].units;

  const control = (claim: LabelClaim, key: "value" | "units" | "tolerance") => ({
    name,
    "aria-label": `${displayName(claim.name)}: ${key === "value" ? "claim" : key}`,
    value: claim[key] ?? "",
    onChange({ target: { value } }: { target: { value: string } }) {
      const changed = { ...claim, [key]: key === "tolerance" ? value || undefined : value };
      setClaims(claims.map((other) => (other === claim ? changed : other)));
    },
  });
  const columns: Column<LabelClaim>[] = [
    { header: "Compound", cell: (claim) => displayName(claim.name) },
    { header: "Claim", cell: (claim) => <input required inputMode="decimal" {...control(claim, "value")} /> },
    {
      header: "Unit",
      cell: (claim) => (
        <select {...control(claim, "units")}>
          {unitsOf(claim.name).map((units) => (
            <option key={units}>{units}</option>
          ))}
        </select>
      ),
    },
    {
      header: "Tolerance (%)",
      cell: (claim) => <input inputMode="decimal" {...control(claim, "tolerance")} />,
    },
    actionsColumn((claim) => (
      <RemoveButton
        small
        variant="ghost"
        icon={Trash2}
        aria-label={`Remove the claim for ${displayName(claim.name)}`}
        onRemove={() => setClaims(claims.filter((other) => other !== claim))}
      />
    )),
  ];

  function add(compound: string): void {
    const [first = USUAL_UNITS] = unitsOf(compound);
    const units = unitsOf(compound).includes(USUAL_UNITS) ? USUAL_UNITS : first;
    if (!claims.some((claim) => claim.name === compound))
      setClaims([...claims, { name: compound, value: "", units }]);
  }

  return (
    <fieldset className="field wide entry-rows" data-field={name}>
      <legend>{label}</legend>
      <input type="hidden" name={name} value={claimsJson(claims)} />
      {claims.length > 0 && (
        <Table label={label} columns={columns} rows={claims} rowKey={(claim) => claim.name} />
      )}
      <CompoundField
        name={name}
        label="Add a claim"
        hint="A result fails if it is further from its claim than the tolerance."
        value=""
        onChange={({ target }) => add(target.value)}
      />
    </fieldset>
  );
}
