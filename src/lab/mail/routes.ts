import type { Route } from "../../platform/http/route.ts";
import { contactRoutes } from "./contacts.ts";
import { emailRoutes } from "./email-routes.ts";

export const mailRoutes: Route[] = [...contactRoutes, ...emailRoutes];
