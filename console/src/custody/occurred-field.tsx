import type { ReactNode } from "react";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";

export function OccurredField(): ReactNode {
  return (
    <TextField
      name="date_occurred"
      label="When"
      type="datetime-local"
      hint="By this device's clock. Now, if left empty."
    />
  );
}

export function occurredIn({ optional }: FormValues): string | null {
  const local = optional("date_occurred");
  return local && new Date(local).toISOString();
}
