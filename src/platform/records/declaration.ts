import type { Insertable, Selectable } from "kysely";
import type { z } from "zod";
import type { Permission } from "../../rules/access/permissions.ts";
import type { Warning } from "../../rules/results/lab-data.ts";
import type { Tables, TableWith } from "../database/tables.ts";
import type { Services } from "../services.ts";
import type { Changes } from "../writer/audit-note.ts";
import type { Change } from "../writer/change.ts";

export type Shape = Record<string, z.ZodType>;
export type Values<S extends Shape> = { [Name in keyof S]: z.output<S[Name]> };
export type RecordTable = TableWith<"id"> & TableWith<"lab_id">;
export type RowOf<T extends RecordTable> = Selectable<Tables[T]> & { id: number };

/** `save` adds a record, or replaces the one with the same `unique` field. `remove` and `delete` differ in name only. */
export type Verb = "list" | "create" | "save" | "get" | "edit" | "remove" | "delete";

/** All that is particular to one kind of record. */
export interface Declaration<T extends RecordTable, F extends Shape, S extends Shape, Context> {
  table: T;
  /** Columns with one value for the whole kind, where kinds share a table. */
  where?: Partial<RowOf<T>>;
  /** "test package" gives `createTestPackage`, `/testpackages`, the key `test_package` and `test_package.created`. */
  noun: string;
  plural?: string;
  /** Its type in the reference and the typed client, where that is not its noun. */
  schemaId?: string;
  tag: string;
  /** To change one. Anyone of the lab may read. */
  permission: Permission;
  routes: readonly Verb[];
  /** What the reference says of a route, besides its summary. */
  notes?: Partial<Record<Verb, string>>;
  /** What a caller sends, and reads back. */
  fields: F;
  /** A field that has no default is required. */
  defaults?: Partial<NoInfer<Values<F>>>;
  /** Fields that cannot be changed later. */
  fixed?: readonly NoInfer<keyof F & string>[];
  /** What is only read, such as a version. */
  shown?: S;
  /** For messages and the audit trail. By default its field `name`. */
  nameOf?(fields: NoInfer<Values<F>>): string;
  /** A field that no two records share, whatever its case and spacing. Without one, a used name gets a warning. */
  unique?: NoInfer<keyof F & string>;
  /** How many a lab may keep. */
  most?: number;
  /** Keys that are neither `fields` nor `shown` are dropped. */
  fromRow(row: RowOf<T>): NoInfer<Values<F> & Values<S>>;
  toRow(
    fields: NoInfer<Values<F>>,
    now: string,
    before: RowOf<T> | undefined,
  ): Omit<Insertable<Tables[T]>, "id" | "lab_id">;
  /** Fetches what `check` needs, before the lab is locked. */
  context?(services: Services): Promise<Context>;
  /** Refuses a record that makes no sense as a whole, and gives it as it is to be stored. `id` is 0 for a new one. */
  check?(
    fields: NoInfer<Values<F>>,
    given: { change: Change; context: Context; id: number },
  ): NoInfer<Values<F> | Promise<Values<F>>>;
  /** In place of the warning of a used name. */
  warnings?(
    sent: Partial<NoInfer<Values<F>>>,
    others: NoInfer<Values<F>>[],
    change: Change,
  ): Warning[] | Promise<Warning[]>;
  /** Runs after a change to one that existed. */
  edited?(change: Change, id: number, changes: Changes): Promise<unknown>;
  /** Runs after a new one is stored. */
  added?(change: Change): Promise<unknown>;
  /** For each of its audit entries. */
  details?(row: RowOf<T>): Record<string, unknown>;
}
