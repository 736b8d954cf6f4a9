import { LRUCache } from "lru-cache";
import { fromJson, type Json } from "../../platform/database/json.ts";
import { createCatalog } from "../../rules/catalog/catalog.ts";
import type { Catalog, Compound } from "../../rules/catalog/compound.ts";

// Keyed by the whole text, so an entry cannot go stale.
const catalogs = new LRUCache<Json<readonly Compound[]>, Catalog>({
  max: 20,
  memoMethod: (text) => createCatalog(fromJson(text)),
});

export function catalogOf(added: Json<readonly Compound[]>): Catalog {
  return catalogs.memo(added);
}
