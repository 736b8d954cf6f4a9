import type { RouteObject } from "react-router";
import { SampleLayout } from "./samples/sample-layout.tsx";
import { settingsRoutes } from "./settings/routes.tsx";
import { Crash, NotFound } from "./shell/dead-ends.tsx";
import { Allowed, SessionGate } from "./shell/gates.tsx";
import { Shell } from "./shell/shell.tsx";
import { signInRoutes } from "./sign-in/routes.tsx";
import { Loading } from "./ui/states.tsx";

const labSampleTabs: RouteObject[] = [
  {
    path: "results",
    lazy: { Component: async () => (await import("./results/results-page.tsx")).ResultsPage },
  },
  { path: "review", lazy: { Component: async () => (await import("./review/review-page.tsx")).ReviewPage } },
];

const labPages: RouteObject[] = [
  { path: "import", lazy: { Component: async () => (await import("./results/import-page.tsx")).ImportPage } },
];

const pages: RouteObject[] = [
  { index: true, element: null },
  {
    path: "samples/:id",
    element: <SampleLayout />,
    children: [{ element: <Allowed audience="lab" />, children: labSampleTabs }],
  },
  { element: <Allowed audience="lab" />, children: labPages },
  { path: "settings", children: settingsRoutes },
  { path: "*", element: <NotFound /> },
];

/** The server hands out the console only at the addresses in src/http/console.ts; list a new one there too. */
export const ROUTES: RouteObject[] = [
  {
    errorElement: <Crash />,
    hydrateFallbackElement: <Loading />,
    children: [
      ...signInRoutes,
      {
        element: (
          <SessionGate>
            <Shell />
          </SessionGate>
        ),
        children: [{ errorElement: <Crash />, children: pages }],
      },
    ],
  },
];
