import { accountRoutes } from "./accounts/routes.ts";
import { auditRoutes } from "./audit/routes.ts";
import { certificateRoutes } from "./certificates/routes.ts";
import { deliveryRoutes } from "./delivery/routes.ts";
import { exportRoutes } from "./exports/routes.ts";
import { fileRoutes } from "./files/routes.ts";
import type { Route } from "./http/route.ts";
import { importRoutes } from "./imports/routes.ts";
import { limitSetRoutes } from "./limits/routes.ts";
import { orderRoutes } from "./orders/routes.ts";
import { testPackageRoutes } from "./orders/test-package-routes.ts";
import { peopleRoutes } from "./people/routes.ts";
import { referenceRoutes } from "./reference/routes.ts";
import { historyRoutes } from "./samples/history-routes.ts";
import { resultRoutes } from "./samples/result-routes.ts";
import { sampleRoutes } from "./samples/routes.ts";

/** The whole API. The server, the OpenAPI document and the typed client are all made from this list. */
export const ROUTES: readonly Route[] = [
  ...referenceRoutes,
  ...accountRoutes,
  ...testPackageRoutes,
  ...limitSetRoutes,
  ...orderRoutes,
  ...sampleRoutes,
  ...resultRoutes,
  ...certificateRoutes,
  ...fileRoutes,
  ...historyRoutes,
  ...auditRoutes,
  ...importRoutes,
  ...exportRoutes,
  ...deliveryRoutes,
  ...peopleRoutes,
];
