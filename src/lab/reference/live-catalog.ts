import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { BUILT_IN_CATALOG, createCatalog } from "../../rules/catalog/catalog.ts";
import type { Catalog, Compound } from "../../rules/catalog/compound.ts";
import { addSums, type Sum } from "../../rules/catalog/sums.ts";
import { catalogOf } from "./catalog-of.ts";

/** A compound that the operator adds reaches every server within this time. */
const FRESH_MS = 500;

/** The compounds that all labs share. */
export interface LiveCatalog {
  current(): Promise<Catalog>;
}

/** A lab's catalog as it is now, with its sums. */
export async function readCatalog(db: Db, labId: number): Promise<Catalog> {
  return catalogOf(toJson(addSums(await readAdded(db), await readSums(db, labId))));
}

export async function readSums(db: Db, labId: number): Promise<Sum[]> {
  const rows = await ofLab(db, labId)
    .selectFrom("sums")
    .select(["name", "display_name", "category", "parts"])
    .orderBy("id")
    .execute();
  return rows.map((row) => ({ ...row, parts: fromJson(row.parts) }));
}

export async function readAdded(db: Db): Promise<Compound[]> {
  const rows = await db.selectFrom("added_compounds").select("definition").orderBy("id").execute();
  return rows.map((row) => fromJson(row.definition));
}

export function createLiveCatalog(db: Db): LiveCatalog {
  let known = { catalog: BUILT_IN_CATALOG, added: 0 };
  let checked = { at: Number.NEGATIVE_INFINITY, result: Promise.resolve(known.catalog) };

  async function check(): Promise<Catalog> {
    // Compounds are only ever added, so their number tells whether anything has changed.
    const { count } = await db
      .selectFrom("added_compounds")
      .select(db.fn.countAll<number>().as("count"))
      .executeTakeFirstOrThrow();
    if (count !== known.added) known = { catalog: createCatalog(await readAdded(db)), added: count };
    return known.catalog;
  }

  return {
    current() {
      if (performance.now() - checked.at > FRESH_MS) checked = { at: performance.now(), result: check() };
      return checked.result;
    },
  };
}
