import type { ReactNode } from "react";
import type { Lab } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { FieldControls, readFields } from "../../records/record-field.tsx";
import type { RecordField } from "../../records/record-kind.ts";
import { useEdit } from "../../records/use-edit.ts";
import { Form } from "../../ui/form.tsx";
import { Loaded } from "../../ui/states.tsx";

interface Props {
  fields: readonly RecordField<Lab>[];
  /** The class that lays the fields out. */
  layout?: string;
}

/** Edits some of the lab's fields. */
export function LabForm(props: Props): ReactNode {
  return <Loaded query={useApi("getLab", {})}>{({ lab }) => <Editor {...props} lab={lab} />}</Loaded>;
}

function Editor({ lab, fields, layout = "fields" }: Props & { lab: Lab }): ReactNode {
  const edit = useEdit("lab", lab);
  return (
    <Form action={(values) => edit(readFields(fields, values))} submit="Save" success="Saved">
      <div className={layout}>
        <FieldControls fields={fields} record={lab} />
      </div>
    </Form>
  );
}
