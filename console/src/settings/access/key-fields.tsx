import type { ReactNode } from "react";
import type { ApiKey } from "../../api/client.ts";
import { Checkbox, TextArea, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";

type KeySettings = Pick<ApiKey, "name" | "signing" | "read_only" | "allow_from" | "signs_as">;

const NEW_KEY: KeySettings = { name: null, signing: true, read_only: false, allow_from: [], signs_as: null };

export function KeyFields({
  settings = NEW_KEY,
  ofLab,
}: {
  settings?: KeySettings;
  ofLab: boolean;
}): ReactNode {
  return (
    <>
      <TextField
        name="name"
        label="Name"
        hint="What uses it. The audit trail shows this name."
        defaultValue={settings.name ?? ""}
      />
      <Checkbox
        name="signing"
        label="Require signed requests"
        hint="Without signing, anyone who sees the key can use it."
        defaultChecked={settings.signing}
      />
      <Checkbox
        name="read_only"
        label="Read-only"
        hint="Every write is refused."
        defaultChecked={settings.read_only}
      />
      <TextArea
        name="allow_from"
        label="Address ranges"
        hint="One a line, such as 203.0.113.0/24. Leave it empty to allow any address."
        rows={2}
        defaultValue={settings.allow_from.join("\n")}
      />
      {ofLab && (
        <TextArea
          name="signs_as"
          label="May sign certificates as"
          hint="One name a line, as under Certificates. Results from this key then print that stored signature, until someone else changes them."
          rows={2}
          defaultValue={settings.signs_as ?? ""}
        />
      )}
    </>
  );
}

export function keySettingsIn(values: FormValues): KeySettings {
  return {
    name: values.optional("name"),
    signing: values.checked("signing"),
    read_only: values.checked("read_only"),
    allow_from: values.text("allow_from").match(/[^\s,]+/g) ?? [],
    signs_as: values.optional("signs_as"),
  };
}
