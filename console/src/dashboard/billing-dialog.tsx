import { type ReactNode, useState } from "react";
import { addDays, monthOf } from "../../../src/rules/dashboard/period.ts";
import { api, type Input } from "../api/client.ts";
import { saveDownload } from "../api/download.ts";
import { useToday } from "../api/session.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";

type Format = Input<"exportBilling">["format"];

const FORMATS = [
  { value: "quickbooks", label: "Invoices for QuickBooks Online" },
  { value: "xero", label: "Invoices for Xero" },
];
const STILL_OPEN =
  "This month has not ended. Work that is finished later joins the same invoices, under the same numbers.";

export function BillingDialog({ onClose }: { onClose(): void }): ReactNode {
  const lastMonth = addDays(monthOf(useToday()).from, -1).slice(0, 7);
  const [format, setFormat] = useState<Format>();

  /** A month that is too large for QuickBooks comes as several files, whose names say how many. */
  async function download(values: FormValues): Promise<void> {
    const xero = format === "xero" && {
      account_code: values.text("account_code"),
      tax_type: values.text("tax_type"),
    };
    for (let part = 1, parts = 1; part <= parts; part++) {
      const file = await api.exportBilling({ month: values.text("month"), format, part, ...xero });
      parts = Number(/-of-(\d+)\.csv/.exec(file.headers.get("content-disposition") ?? "")?.[1] ?? 1);
      await saveDownload(file);
    }
  }

  return (
    <FormDialog
      title="A month's finished work"
      description="Each client's samples and packages, at the prices that held when they were ordered."
      submit="Download"
      guarded={false}
      warn={(values) => (format && values.text("month") > lastMonth ? [STILL_OPEN] : [])}
      action={download}
      onClose={onClose}
    >
      <TextField
        name="month"
        label="Month"
        type="month"
        placeholder="YYYY-MM"
        defaultValue={lastMonth}
        required
      />
      <SelectField
        name="format"
        label="Format"
        blank="A plain list"
        options={FORMATS}
        onChange={({ target }) => setFormat((target.value || undefined) as Format)}
      />
      {format === "xero" && (
        <div className="fields pairs">
          <TextField required name="account_code" label="Account code" defaultValue="400" />
          <TextField required name="tax_type" label="Tax rate" defaultValue="Tax Exempt" />
        </div>
      )}
    </FormDialog>
  );
}
