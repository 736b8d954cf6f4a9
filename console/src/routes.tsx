import { Navigate, type RouteObject } from "react-router";
import { AuditPage } from "./audit/audit-page.tsx";
import { ClientPage } from "./clients/client-page.tsx";
import { ClientsPage } from "./clients/clients-page.tsx";
import { NewOrderPage } from "./orders/new-order-page.tsx";
import { OrderPage } from "./orders/order-page.tsx";
import { OrdersPage } from "./orders/orders-page.tsx";
import { HistoryPage } from "./samples/history-page.tsx";
import { OverviewPage } from "./samples/overview-page.tsx";
import { SampleLayout } from "./samples/sample-layout.tsx";
import { SamplesPage } from "./samples/samples-page.tsx";
import { settingsRoutes } from "./settings/routes.tsx";
import { Crash, NotFound } from "./shell/dead-ends.tsx";
import { Allowed, SessionGate } from "./shell/gates.tsx";
import { Shell } from "./shell/shell.tsx";
import { signInRoutes } from "./sign-in/routes.tsx";
import { TrendsPage } from "./trends/trends-page.tsx";
import { Loading } from "./ui/states.tsx";

// These load when they are first opened.
const results = { Component: async () => (await import("./results/results-page.tsx")).ResultsPage };
const review = { Component: async () => (await import("./review/review-page.tsx")).ReviewPage };
const importing = { Component: async () => (await import("./results/import-page.tsx")).ImportPage };
const labels = { Component: async () => (await import("./orders/labels-page.tsx")).LabelsPage };

const sampleTabs: RouteObject[] = [
  { index: true, element: <OverviewPage /> },
  {
    element: <Allowed audience="lab" />,
    children: [
      { path: "results", lazy: results },
      { path: "review", lazy: review },
      { path: "history", element: <HistoryPage /> },
    ],
  },
];

const pages: RouteObject[] = [
  { index: true, element: <Navigate replace to="/samples" /> },
  { path: "samples", element: <SamplesPage /> },
  { path: "samples/:id", element: <SampleLayout />, children: sampleTabs },
  { path: "orders", element: <OrdersPage /> },
  {
    element: <Allowed permission="orders.write" />,
    children: [{ path: "orders/new", element: <NewOrderPage /> }],
  },
  { path: "orders/:id", element: <OrderPage /> },
  { path: "orders/:id/labels", lazy: labels },
  {
    element: <Allowed audience="lab" />,
    children: [
      { path: "clients", element: <ClientsPage /> },
      { path: "clients/:id", element: <ClientPage /> },
      { path: "audit", element: <AuditPage /> },
      { element: <Allowed permission="results.submit" />, children: [{ path: "import", lazy: importing }] },
    ],
  },
  { element: <Allowed audience="client" />, children: [{ path: "trends", element: <TrendsPage /> }] },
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
