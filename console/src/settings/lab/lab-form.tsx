import { type ReactNode, useRef } from "react";
import { api, type Input, type Lab } from "../../api/client.ts";
import { Form, type FormValues } from "../../ui/form.tsx";
import { changedFrom } from "../changed.ts";

type LabField = keyof Input<"editLab">;

interface Props {
  lab: Lab;
  fields: readonly LabField[];
  children: ReactNode;
}

/** Saves some of the lab's fields, whose controls are its children. */
export function LabForm({ lab, fields, children }: Props): ReactNode {
  const shown = useRef(lab);

  async function save(values: FormValues): Promise<void> {
    const entered = fields.map(
      (name) =>
        [name, typeof lab[name] === "boolean" ? values.checked(name) : values.optional(name)] as const,
    );
    const edit = changedFrom(shown.current, Object.fromEntries(entered));
    await api.editLab(edit);
    shown.current = { ...shown.current, ...edit };
  }

  return (
    <Form action={save} submit="Save" success="Saved">
      {children}
    </Form>
  );
}
