import type { Route } from "../../../platform/http/route.ts";
import { filingRoutes } from "./filing-routes.ts";
import { manifestRoutes } from "./manifests/routes.ts";
import { setupRoutes } from "./setup-routes.ts";

export const metrcRoutes: Route[] = [...setupRoutes, ...manifestRoutes, ...filingRoutes];
