import type { ApiKey } from "../../api/client.ts";
import type { RecordField } from "../../records/record-kind.ts";

export const CLIENT_KEY_FIELDS: RecordField<ApiKey>[] = [
  { name: "name", label: "Name", hint: "What uses it. The audit trail shows this name." },
  {
    name: "signing",
    label: "Require signed requests",
    type: "checkbox",
    hint: "Without signing, anyone who sees the key can use it.",
    initial: true,
  },
  { name: "read_only", label: "Read-only", type: "checkbox", hint: "Every write is refused." },
  {
    name: "allow_from",
    label: "Address ranges",
    type: "paragraph",
    hint: "One a line, such as 203.0.113.0/24. Leave it empty to allow any address.",
    read: (values) => values.text("allow_from").match(/[^\s,]+/g) ?? [],
  },
];

export const LAB_KEY_FIELDS: RecordField<ApiKey>[] = [
  ...CLIENT_KEY_FIELDS,
  {
    name: "signs_as",
    label: "May sign certificates as",
    type: "paragraph",
    hint: "One name a line, as under Certificates. Results from this key then print that stored signature, until someone else changes them.",
  },
];
