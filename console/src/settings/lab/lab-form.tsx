import { type ReactNode, useRef } from "react";
import { api, type Input, type Lab } from "../../api/client.ts";
import { Form, type FormValues } from "../../ui/form.tsx";

export type LabField = keyof Input<"editLab">;

interface Props {
  lab: Lab;
  fields: readonly LabField[];
  children: ReactNode;
}

/** Sends only the fields that were changed here, so that a colleague's edit of the others stands. */
export function LabForm({ lab, fields, children }: Props): ReactNode {
  const shown = useRef(lab);

  async function save(values: FormValues): Promise<void> {
    const entered = fields.map(
      (name) =>
        [name, typeof lab[name] === "boolean" ? values.checked(name) : values.optional(name)] as const,
    );
    const edit = Object.fromEntries(entered.filter(([name, value]) => value !== shown.current[name]));
    await api.editLab(edit);
    shown.current = { ...shown.current, ...edit };
  }

  return (
    <Form action={save} submit="Save" success="Saved">
      {children}
    </Form>
  );
}
