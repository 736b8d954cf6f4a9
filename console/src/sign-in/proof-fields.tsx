import type { ReactNode } from "react";
import type { Person } from "../api/client.ts";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { CodeField } from "./code-field.tsx";
import { PASSWORD } from "./credentials.ts";

/** What a change to someone's second factor asks for. */
export function ProofFields({ person }: { person: Person }): ReactNode {
  return (
    <>
      <input hidden readOnly autoComplete="username" value={person.email} />
      <TextField {...PASSWORD} label="Your password" />
      {person.has_second_factor && <CodeField />}
    </>
  );
}

export function proofIn(values: FormValues): { password: string; code: string } {
  return { password: values.text("password"), code: values.text("code") };
}
