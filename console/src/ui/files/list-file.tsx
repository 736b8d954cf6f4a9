import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import type { ImportNote, Input } from "../../api/client.ts";
import { withFieldLabels } from "../../api/error-wording.ts";
import { SelectField, TextField } from "../fields.tsx";
import { Notice } from "../notice.tsx";

// The parts that the forms which read a spreadsheet share.

export const FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.xls";

const NOTES_SHOWN = 20;

interface Notes {
  problems: ImportNote[];
  set_aside: ImportNote[];
  left_out: ImportNote[];
  counts: Record<"problems" | "set_aside" | "left_out", number>;
}

export function ListFileField({
  hint,
  onFile,
}: {
  hint: string;
  onFile(file: File | undefined): void;
}): ReactNode {
  return (
    <TextField
      wide
      required
      name="file"
      type="file"
      label="Spreadsheet"
      accept={FILE_TYPES}
      hint={hint}
      // Reset the input, so that choosing the same file again after correcting it fires a change event.
      onClick={({ currentTarget }) => {
        currentTarget.value = "";
        onFile(undefined);
      }}
      onChange={({ target }) => onFile(target.files?.[0])}
    />
  );
}

export const DECIMAL_MARKS = [
  { value: "point", label: "Point: 1,234.5" },
  { value: "comma", label: "Comma: 1.234,5" },
];

export const ENCODINGS = ["utf-8", "utf-16le", "utf-16be", "windows-1252", "windows-1250", "shift_jis"].map(
  (value) => ({ value, label: value }),
);

export const DATE_ORDERS = [
  { value: "month_first", label: "Month first: 12/31/2026" },
  { value: "day_first", label: "Day first: 31/12/2026" },
];

export function DateOrderField(select: Pick<ComponentProps<"select">, "value" | "onChange">): ReactNode {
  return (
    <SelectField
      name="date_order"
      label="Date order"
      blank="As the dates show"
      options={DATE_ORDERS}
      {...select}
    />
  );
}

export type HiddenChoice = Input<"importClients">["hidden"];

export const HIDDEN_ROWS = [
  { value: "read", label: "Read them" },
  { value: "skip", label: "Skip them" },
];

interface HiddenProps {
  problems: ImportNote[] | undefined;
  value: HiddenChoice;
  onChange(value: HiddenChoice): void;
}

/** Appears once a file turns out to have hidden rows or columns. */
export function HiddenField({ problems, value, onChange }: HiddenProps): ReactNode {
  if (!value && !problems?.some(({ message }) => message.includes('"hidden" option'))) return null;
  return (
    <SelectField
      name="hidden"
      label="Hidden rows and columns"
      blank="Choose"
      options={HIDDEN_ROWS}
      value={value ?? ""}
      onChange={({ target }) => onChange((target.value || undefined) as HiddenChoice)}
    />
  );
}

/** Reads the file once for each choice of options. */
export function usePreview<Preview>(
  file: File | undefined,
  options: object,
  read: (file: File) => Promise<Preview>,
): UseQueryResult<Preview> {
  return useQuery({
    queryKey: ["list preview", file?.name, file?.size, file?.lastModified, options],
    queryFn: () => read(file as File),
    enabled: file !== undefined,
    staleTime: "static",
    refetchInterval: false,
    gcTime: 0,
  });
}

export function ListNotes({ notes }: { notes: Notes }): ReactNode {
  const kinds = [
    ["problems", "fail", "Put these right, and choose the file again"],
    ["set_aside", "caution", "Skipped"],
    ["left_out", "info", "Not read"],
  ] as const;
  return kinds.map(
    ([kind, tone, title]) =>
      notes.counts[kind] > 0 && (
        <Notice key={kind} tone={tone} title={title}>
          {notes[kind].slice(0, NOTES_SHOWN).map(({ message }) => (
            <p key={message}>{withFieldLabels(message)}</p>
          ))}
          {notes.counts[kind] > NOTES_SHOWN && <p>And {notes.counts[kind] - NOTES_SHOWN} more.</p>}
        </Notice>
      ),
  );
}
