import type { Route } from "../http/route.ts";
import { forBoth } from "../http/sides.ts";
import { outboxRoutes } from "./outbox/routes.ts";
import { regulatorRoutes } from "./regulator/routes.ts";
import { webhookRoutes } from "./webhooks/routes.ts";

export const deliveryRoutes: Route[] = [
  ...regulatorRoutes,
  ...forBoth(webhookRoutes),
  ...forBoth(outboxRoutes),
];
