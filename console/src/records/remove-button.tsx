import type { ComponentProps, ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { markTyped } from "../ui/form.tsx";

/** Takes an entry out of a form. No field changes, so it tells the form that there is something to save. */
export function RemoveButton({
  onRemove,
  ...button
}: ComponentProps<typeof Button> & { onRemove(): void }): ReactNode {
  return (
    <Button
      {...button}
      onClick={({ currentTarget: { form } }) => {
        if (form) markTyped(form);
        onRemove();
      }}
    />
  );
}
