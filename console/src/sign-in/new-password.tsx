import type { ReactNode } from "react";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";

export function NewPasswordFields(): ReactNode {
  const common = { type: "password", autoComplete: "new-password", required: true };
  return (
    <>
      <TextField {...common} name="password" label="New password" hint="12 characters or more." />
      <TextField {...common} name="repeated" label="Repeat it" />
    </>
  );
}

export function newPasswordIn(values: FormValues): string {
  if (values.text("password") === values.text("repeated")) return values.text("password");
  throw new Error("The two passwords differ. Type them again.");
}
