import type { Route } from "../http/route.ts";
import { outboxRoutes } from "./outbox/routes.ts";
import { regulatorRoutes } from "./regulator/routes.ts";
import { webhookRoutes } from "./webhooks/routes.ts";

export const deliveryRoutes: Route[] = [
  ...regulatorRoutes,
  ...(["lab", "client"] as const).flatMap((audience) => [
    ...webhookRoutes(audience),
    ...outboxRoutes(audience),
  ]),
];
