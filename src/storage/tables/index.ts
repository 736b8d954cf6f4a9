import type { AccountTables } from "./accounts.ts";
import type { DeliveryTables } from "./delivery.ts";
import type { ImportTables } from "./imports.ts";
import type { OrderTables } from "./orders.ts";
import type { PeopleTables } from "./people.ts";

/** The schema after the last migration. Times are RFC 3339 text in UTC, which sorts as it should. */
export interface Tables extends AccountTables, OrderTables, DeliveryTables, ImportTables, PeopleTables {}
