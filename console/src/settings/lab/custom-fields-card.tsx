import type { ReactNode } from "react";
import { CUSTOM_FIELDS } from "../../../../src/rules/samples/custom-fields.ts";
import { LAB_ONLY_FIELDS } from "../../../../src/rules/samples/fields.ts";
import type { Lab } from "../../api/client.ts";
import { useEdit } from "../../records/use-edit.ts";
import { Checkbox, TextField } from "../../ui/fields.tsx";
import { Form, type FormValues } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";

export function CustomFieldsCard({ lab }: { lab: Lab }): ReactNode {
  const names = lab.custom_fields;
  const edit = useEdit("lab", lab);
  return (
    <Card
      title="Custom fields"
      description="Name the sample fields that your lab uses. Clients see only those that are printed."
    >
      <details className="folded" open={Object.keys(names).length > 0}>
        <summary>Names</summary>
        <Form
          action={(values) => edit({ custom_fields: namesIn(values) })}
          submit="Save names"
          success="Saved"
        >
          {CUSTOM_FIELDS.map((field) => (
            <div key={field} className="fields custom-field">
              <TextField
                name={`custom_fields.${field}.label`}
                label={LAB_ONLY_FIELDS[field].label}
                maxLength={24}
                defaultValue={names[field]?.label}
              />
              <Checkbox
                name={`custom_fields.${field}.print`}
                label="Print on certificates"
                defaultChecked={names[field]?.print}
              />
            </div>
          ))}
        </Form>
      </details>
    </Card>
  );
}

/** A field that is to print but has no name is sent too, so that the server asks for one. */
function namesIn(values: FormValues): Lab["custom_fields"] {
  const named = CUSTOM_FIELDS.flatMap((field) => {
    const label = values.text(`custom_fields.${field}.label`).trim();
    const print = values.checked(`custom_fields.${field}.print`);
    return label || print ? [[field, { label, print }]] : [];
  });
  return Object.fromEntries(named);
}
