import type { Kysely } from "kysely";

export interface Migration {
  readonly name: string;
  /** `id` is the column definition of a generated integer key, which differs between the databases. */
  up(db: Kysely<unknown>, id: string): Promise<void>;
}
