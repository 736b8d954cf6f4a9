import type { ReactNode } from "react";
import { SETTING_ROWS, type SettingGroup } from "../../../../src/rules/lab-settings.ts";
import { useApi } from "../../api/queries.ts";
import { Checkbox, TextField } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/states.tsx";
import { LabForm } from "./lab-form.tsx";

/** The form for one group of the lab's settings. */
export function SettingsForm({ group }: { group: SettingGroup }): ReactNode {
  const rows = SETTING_ROWS.filter(([, setting]) => setting.group === group);
  return (
    <Loaded query={useApi("getLab", {})}>
      {({ lab }) => (
        <LabForm lab={lab} fields={rows.map(([name]) => name)}>
          <div className="fields pairs">
            {rows.map(([name, { label, hint, initial }]) => {
              const [field, value] = [{ name, label, hint }, lab[name]];
              return typeof value === "boolean" ? (
                <Checkbox key={name} {...field} wide defaultChecked={value} />
              ) : (
                <TextField
                  key={name}
                  {...field}
                  required={initial !== null}
                  inputMode="decimal"
                  defaultValue={value ?? ""}
                />
              );
            })}
          </div>
        </LabForm>
      )}
    </Loaded>
  );
}
