import { forBoth, type Route } from "../http/route.ts";
import { keyRoutes } from "./key-routes.ts";
import { personRoutes } from "./person-routes.ts";
import { sessionRoutes } from "./session-routes.ts";
import { signInRoutes } from "./sign-in-routes.ts";

export const peopleRoutes: Route[] = [
  ...signInRoutes,
  ...sessionRoutes,
  ...forBoth(personRoutes),
  ...forBoth(keyRoutes),
];
