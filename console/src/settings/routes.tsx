import type { RouteObject } from "react-router";
import { Allowed } from "../shell/gates.tsx";
import { SECTIONS, type Section } from "./sections.ts";
import { FirstSection, SettingsLayout } from "./settings-layout.tsx";

function routeOf({ path, audience, permission, page, detail }: Section): RouteObject {
  const children: RouteObject[] = [{ index: true, lazy: { Component: page } }];
  if (detail) children.push({ path: ":id", lazy: { Component: detail } });
  return { path, element: <Allowed audience={audience} permission={permission} />, children };
}

/** The pages below /settings. */
export const settingsRoutes: RouteObject[] = [
  { index: true, element: <FirstSection /> },
  { element: <SettingsLayout />, children: SECTIONS.map(routeOf) },
];
