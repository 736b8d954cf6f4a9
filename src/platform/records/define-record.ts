import type { Route } from "../http/route.ts";
import type { Declaration, RecordTable, Shape } from "./declaration.ts";
import { recordRoutes } from "./record-routes.ts";
import { type RecordStore, recordStore } from "./record-store.ts";

/**
 * Gives a plain record its storage, view, ETag, audit entries and routes.
 *
 *     export const priorities = defineRecord({
 *       table: "priorities", noun: "priority", plural: "priorities", tag: "Lab", permission: "settings.manage",
 *       routes: ["list", "create", "get", "edit"],
 *       fields: { name: filled(shortText), days: integerIn(0, 365) },
 *       fromRow: (row) => row,
 *       toRow: (fields) => fields,
 *     });
 */
export function defineRecord<
  T extends RecordTable,
  F extends Shape,
  S extends Shape = Record<never, never>,
  Context = void,
>(declaration: Declaration<T, F, S, Context>): RecordStore<T, F, S, Context> & { routes: Route[] } {
  const store = recordStore(declaration);
  return { ...store, routes: recordRoutes(declaration, store) };
}
