import type { ReactNode } from "react";
import { useSession } from "../api/session.ts";
import { TextField } from "../ui/fields.tsx";
import { PASSWORD } from "./credentials.ts";

const CODE = { name: "code", label: "Code", autoComplete: "one-time-code", spellCheck: false } as const;

export function CodeField({ hint, autoFocus }: { hint?: string; autoFocus?: boolean }): ReactNode {
  return (
    <TextField
      {...CODE}
      required
      autoFocus={autoFocus}
      hint={hint ?? "From your authenticator app, or a recovery code."}
    />
  );
}

/** What a signature asks for: the password, and a code from someone who has a second factor. */
export function SigningFields(): ReactNode {
  const { has_second_factor } = useSession().person;
  return (
    <>
      <TextField {...PASSWORD} label="Your password" />
      {has_second_factor && (
        <TextField {...CODE} hint="From your authenticator app. One code covers ten minutes of signing." />
      )}
    </>
  );
}
