import type { ReactNode } from "react";
import type { OwnOrderSummary } from "../api/client.ts";
import { LicenseSelect } from "../clients/licenses.tsx";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { PrioritySelect } from "./priority.tsx";

type Terms = Partial<Pick<OwnOrderSummary, "license_id" | "priority_id" | "po_number">>;

export function OrderTerms({
  clientId,
  order = {},
}: {
  clientId: number | undefined;
  order?: Terms;
}): ReactNode {
  return (
    <>
      <LicenseSelect clientId={clientId} chosen={order.license_id} />
      <PrioritySelect chosen={order.priority_id} />
      <TextField name="po_number" label="PO number" defaultValue={order.po_number ?? ""} />
    </>
  );
}

/** A choice that is not on the form is left out, or it would be cleared. */
export function readTerms(values: FormValues): Terms {
  const ids = ["license_id", "priority_id"]
    .filter(values.checked)
    .map((name) => [name, Number(values.text(name)) || null]);
  return { ...Object.fromEntries(ids), po_number: values.optional("po_number") };
}
