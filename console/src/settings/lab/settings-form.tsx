import type { ReactNode } from "react";
import { SETTING_ROWS, type SettingGroup } from "../../../../src/rules/lab-settings.ts";
import { LabForm } from "./lab-form.tsx";

const SWITCH = { type: "checkbox" } as const;
const FIGURE = { input: { inputMode: "decimal" } } as const;

/** The form for one group of the lab's settings. */
export function SettingsForm({ group }: { group: SettingGroup }): ReactNode {
  const fields = SETTING_ROWS.filter(([, setting]) => setting.group === group).map(
    ([name, { label, hint, initial }]) => ({
      name,
      label,
      hint,
      ...(typeof initial === "boolean" ? SWITCH : { ...FIGURE, required: initial !== null }),
    }),
  );
  return <LabForm fields={fields} layout="fields pairs" />;
}
