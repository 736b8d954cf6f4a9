import type { Logger } from "pino";
import type { Store } from "./store.ts";

/** What a running server hands to its routes and jobs. `src/services.ts` declares the rest, and builds it all. */
export interface Services extends Store {
  readonly log: Logger;
}
