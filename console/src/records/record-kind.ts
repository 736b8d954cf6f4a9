import type { ComponentProps, ReactNode } from "react";
import type { Permission } from "../../../src/rules/access/permissions.ts";
import { wordsFor } from "../../../src/rules/records/words.ts";
import { api, type CallOptions } from "../api/client.ts";
import type { Option } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import type { Column } from "../ui/table.tsx";

export interface Saved {
  id: number;
  etag: string;
  archived?: boolean;
}

export interface RecordField<Row> {
  name: keyof Row & string;
  label: string;
  hint?: ReactNode;
  /** By default a line of text. `select` takes one of the `options`, and `choices` any number. */
  type?: "paragraph" | "number" | "date" | "checkbox" | "select" | "choices";
  required?: boolean;
  /** Undefined while they load. An archived one is offered only to a record that has it. */
  options?: readonly (Option & { archived?: boolean })[] | undefined;
  /** For a new record. */
  initial?: unknown;
  input?: ComponentProps<"input"> & { wide?: boolean };
  /** A control of its own, and how to read it if its text is not its value. */
  control?(
    props: { name: string; label: string; required?: boolean },
    value: unknown,
    record?: Row,
  ): ReactNode;
  read?(values: FormValues): unknown;
  /** Shows it in the table too. The first field always is, as the record's name. */
  column?: true | Partial<Column<Row>>;
}

/** The console's side of a record that the server declares with `defineRecord`. Its routes follow from the noun. */
export interface RecordKind<Row> {
  noun: string;
  plural?: string;
  permission: Permission;
  fields: readonly RecordField<Row>[];
  /** By default its first field. */
  nameOf?(row: Row): string;
  /** Its own page, where it is edited. */
  pathOf?(row: Row): string;
  /** Said in the dialog that does it. */
  notes?: { edit?: string; remove?: string };
  wide?: boolean;
  /** Doubts about what was entered, besides a name that another has. */
  warn?(entered: Row): string[];
  /** In place of the warning of a used name. */
  warnOfNamesakes?(changed: Partial<Row>, others: Row[]): string[];
}

export function nameOf<Row>(kind: RecordKind<Row>, row: Row): string {
  return kind.nameOf?.(row) ?? String(kind.fields[0] && row[kind.fields[0].name]);
}

type Verb = "create" | "save" | "get" | "edit" | "remove" | "delete";
type Operation = (input: object, options?: CallOptions) => Promise<Record<string, unknown>>;

/** Such as `api.editTestPackage`, if the record has that route. */
export function operationOf({ noun }: { noun: string }, verb: Verb): Operation | undefined {
  return (api as unknown as Record<string, Operation>)[verb + wordsFor({ noun }).title];
}

/** Calls one of a record's routes, and gives the record of its answer. */
export async function send<Row>(
  kind: { noun: string },
  verb: Verb,
  input: object,
  ifMatch?: string,
): Promise<Row> {
  const answer = await operationOf(kind, verb)?.(input, { ifMatch });
  if (!answer) throw new Error(`There is no route to ${verb} ${wordsFor(kind).one}.`);
  return answer[wordsFor(kind).key] as Row;
}
