import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { BUILT_IN_CATALOG, createCatalog } from "../../rules/catalog/catalog.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";

/** A compound that the operator adds reaches every server within this time. */
const FRESH_MS = 500;

export interface LiveCatalog {
  current(): Promise<Catalog>;
}

/** Uncached, for work inside a transaction. */
export async function readCatalog(db: Db): Promise<Catalog> {
  const rows = await db.selectFrom("added_compounds").select("definition").orderBy("id").execute();
  return rows.length === 0 ? BUILT_IN_CATALOG : createCatalog(rows.map((row) => fromJson(row.definition)));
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
    if (count !== known.added) known = { catalog: await readCatalog(db), added: count };
    return known.catalog;
  }

  return {
    current() {
      if (performance.now() - checked.at > FRESH_MS) checked = { at: performance.now(), result: check() };
      return checked.result;
    },
  };
}
