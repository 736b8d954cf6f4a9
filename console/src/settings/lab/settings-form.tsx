import type { ReactNode } from "react";
import { SAMPLE_TYPES } from "../../../../src/rules/catalog/taxonomy.ts";
import { SETTING_ROWS, type Setting, type SettingGroup } from "../../../../src/rules/lab-settings.ts";
import type { Lab } from "../../api/client.ts";
import { foldedChoices } from "../../records/folded-choices.tsx";
import type { RecordField } from "../../records/record-kind.ts";
import { daysIn, HolidaysField } from "./holidays-field.tsx";
import { LabForm } from "./lab-form.tsx";

const TYPES = SAMPLE_TYPES.map(({ id, name }) => ({ value: id, label: name }));

/** The form for one group of the lab's settings. */
export function SettingsForm({ group }: { group: SettingGroup }): ReactNode {
  const fields = SETTING_ROWS.filter(([, setting]) => setting.group === group).map(([name, setting]) => ({
    name,
    label: setting.label,
    hint: setting.hint,
    ...controlOf(name, setting),
  }));
  return <LabForm fields={fields} layout="fields pairs" />;
}

function controlOf(name: string, { initial, listOf, hint }: Setting): Partial<RecordField<Lab>> {
  if (listOf === "sample_types") return foldedChoices("Hide sample types", TYPES, hint);
  if (listOf === "dates") {
    return {
      control: (props, days) => <HolidaysField {...props} hint={hint} days={days as string[]} />,
      read: (values) => daysIn(values.text(name)),
    };
  }
  return typeof initial === "boolean"
    ? { type: "checkbox" }
    : { input: { inputMode: "decimal" }, required: initial !== null };
}
