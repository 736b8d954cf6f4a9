import type { ReactNode } from "react";
import { addDays, monthOf, type Period } from "../../../src/rules/dashboard/period.ts";
import { useToday } from "../api/session.ts";
import { SelectField, TextField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";

/** The period in the address, or the last 30 days. */
export function usePeriod(): Period {
  const [address, today] = [useAddress(), useToday()];
  return { from: address.get("from") ?? addDays(today, -29), to: address.get("to") ?? today };
}

export function PeriodPicker(): ReactNode {
  const [address, today, period] = [useAddress(), useToday(), usePeriod()];
  const last = (days: number): Period => ({ from: addDays(today, 1 - days), to: today });
  const presets: Record<string, Period> = {
    "Last 30 days": last(30),
    "This month": { from: monthOf(today).from, to: today },
    "Last month": monthOf(addDays(monthOf(today).from, -1)),
    "Last 3 months": last(91),
    "Last 6 months": last(182),
    "Last 12 months": last(365),
  };
  const [chosen] =
    Object.entries(presets).find(([, { from, to }]) => from === period.from && to === period.to) ?? [];

  const day = (name: keyof Period, label: string): ReactNode => (
    <TextField
      // Uncontrolled, so that a half-typed date triggers no request.
      key={name + period[name]}
      {...{ name, label }}
      type="date"
      min="2000-01-01"
      max="2099-12-31"
      defaultValue={period[name]}
      onBlur={({ target }) =>
        target.value && target.validity.valid && address.set({ ...period, [name]: target.value })
      }
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
    />
  );
  return (
    <div className="period">
      <SelectField
        name="period"
        label="Period"
        value={chosen ?? ""}
        blank={chosen ? undefined : "Other"}
        options={Object.keys(presets).map((label) => ({ value: label, label }))}
        onChange={({ target }) => address.set({ ...presets[target.value] })}
      />
      {day("from", "From")}
      {day("to", "To")}
    </div>
  );
}
