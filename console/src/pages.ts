import {
  Building2,
  ChartLine,
  ClipboardList,
  FileUp,
  History,
  Hourglass,
  Landmark,
  Layers,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  Settings,
  Truck,
} from "lucide-react";

import type { Audience, Permission } from "../../src/rules/access/permissions.ts";

export interface PageRow {
  /** A path below `/samples/:id` is a tab of the sample, and one below `/settings/` a section of the settings. */
  path: string;
  /** `orders/new-order` is the file `orders/new-order-page.tsx`, which exports `NewOrderPage`. */
  page: string;
  /** Lists the page in its navigation: the sidebar (with `icon`), the sample's tabs or the settings (with `group`). */
  label?: string;
  icon?: LucideIcon;
  group?: string;
  /** Who may open it. `anyone` needs no session; the default is everybody who is signed in. */
  audience?: Audience | "anyone";
  permission?: Permission;
  /** Lists the page only for those with this permission, though others may open it. */
  listedFor?: Permission;
}

const ANYONE = { audience: "anyone" } as const;
const CLIENT = { audience: "client" } as const;
const LAB = { audience: "lab" } as const;
const LAB_SUBMITTER = { ...LAB, permission: "results.submit" } as const;
const LAB_ADMIN = { ...LAB, permission: "settings.manage" } as const;
const ADMIN = { permission: "settings.manage" } as const;
const ACCOUNTS = { permission: "accounts.manage" } as const;

/**
 * Every page of the console. The router, the navigation and the URLs that the server serves the console at
 * all come from this table. A person's home is the first page in their sidebar.
 */
// biome-ignore format: a row to a line
export const PAGES: readonly PageRow[] = [
  { path: "/sign-in", page: "sign-in/sign-in", ...ANYONE },
  { path: "/set-password", page: "sign-in/set-password", ...ANYONE },
  { path: "/forgot-password", page: "sign-in/forgot-password", ...ANYONE },
  { path: "/second-factor", page: "sign-in/second-factor", ...ANYONE },

  { path: "/dashboard", page: "dashboard/dashboard", label: "Dashboard", icon: LayoutDashboard, ...LAB, listedFor: "results.publish" },
  { path: "/dashboard/samples", page: "dashboard/figure-samples", ...LAB },

  { path: "/samples", page: "samples/samples", label: "Samples", icon: ListChecks },
  { path: "/samples/:id", page: "samples/overview", label: "Overview" },
  { path: "/samples/:id/results", page: "results/results", label: "Enter results", ...LAB, listedFor: "results.submit" },
  { path: "/samples/:id/review", page: "review/review", label: "Review", ...LAB },
  { path: "/samples/:id/filing", page: "filing/filing", label: "Filing", ...LAB },
  { path: "/samples/:id/custody", page: "custody/custody", label: "Custody", ...LAB },
  { path: "/samples/:id/history", page: "samples/history", label: "History", ...LAB },
  { path: "/backlog", page: "backlog/backlog", label: "Backlog", icon: Hourglass, ...LAB },
  { path: "/labels", page: "orders/sample-labels", ...LAB },

  { path: "/orders", page: "orders/orders", label: "Orders", icon: ClipboardList },
  { path: "/orders/new", page: "orders/new-order", permission: "orders.write" },
  { path: "/orders/:id", page: "orders/order" },
  { path: "/orders/:id/add", page: "orders/add-samples", permission: "orders.write" },
  { path: "/orders/:id/custody", page: "custody/custody-form" },
  { path: "/orders/:id/labels", page: "orders/labels" },

  { path: "/batches", page: "quality/batches", label: "Batches", icon: Layers, ...LAB },
  { path: "/batches/new", page: "quality/new-batch", ...LAB_SUBMITTER },
  { path: "/batches/charts", page: "quality/charts", ...LAB },
  { path: "/batches/:id", page: "quality/batch", ...LAB },
  { path: "/batches/:id/worksheet", page: "quality/worksheet/worksheet", ...LAB },
  { path: "/batches/:id/bench-sheet", page: "quality/bench-sheet", ...LAB },

  { path: "/clients", page: "clients/clients", label: "Clients", icon: Building2, ...LAB },
  { path: "/clients/:id", page: "clients/client", ...LAB },

  { path: "/import", page: "results/import", label: "Import results", icon: FileUp, ...LAB_SUBMITTER },
  { path: "/manifests", page: "filing/manifests", label: "Manifests", icon: Truck, ...LAB },
  { path: "/filing", page: "filing/queue", label: "Filing", icon: Landmark, ...LAB },
  { path: "/trends", page: "trends/trends", label: "Trends", icon: ChartLine, ...CLIENT },
  { path: "/audit", page: "audit/audit", label: "Audit trail", icon: History, ...LAB },

  { path: "/settings", page: "settings/settings", label: "Settings", icon: Settings },
  { path: "/settings/profile", page: "settings/lab/profile", group: "Lab", label: "Profile", ...LAB_ADMIN },
  { path: "/settings/certificates", page: "settings/lab/certificates", group: "Lab", label: "Certificates", ...LAB_ADMIN },
  { path: "/settings/email", page: "mail/email", group: "Lab", label: "Email", ...LAB_ADMIN },
  { path: "/settings/backups", page: "recovery/backups", group: "Lab", label: "Backups", ...LAB_ADMIN },
  { path: "/settings/history", page: "settings/lab/moving-in", group: "Lab", label: "Moving in", ...LAB_ADMIN },
  { path: "/settings/rules", page: "settings/lab/rules", group: "Lab", label: "Lab settings", ...LAB_ADMIN },

  { path: "/settings/packages", page: "settings/testing/packages", group: "Testing", label: "Test packages", ...LAB },
  { path: "/settings/priorities", page: "settings/testing/priorities", group: "Testing", label: "Priorities", ...LAB },
  { path: "/settings/limits", page: "settings/testing/limit-sets", group: "Testing", label: "Limit sets", ...LAB },
  { path: "/settings/limits/:id", page: "settings/testing/limit-set", ...LAB },
  { path: "/settings/formats", page: "settings/testing/report-formats", group: "Testing", label: "Report formats", ...LAB },
  { path: "/settings/formats/:id", page: "settings/testing/report-format", ...LAB },
  { path: "/settings/methods", page: "quality/methods/methods", group: "Testing", label: "Methods", ...LAB },
  { path: "/settings/methods/:id", page: "quality/methods/method", ...LAB },
  { path: "/settings/equipment", page: "quality/methods/equipment", group: "Testing", label: "Instruments and lots", ...LAB },
  { path: "/settings/sums", page: "settings/testing/sums", group: "Testing", label: "Sums", ...LAB },
  { path: "/settings/aliases", page: "settings/testing/aliases", group: "Testing", label: "Compound aliases", ...LAB },

  { path: "/settings/regulator", page: "settings/lab/regulator", group: "Reporting", label: "Regulator", ...LAB },
  { path: "/settings/metrc", page: "filing/metrc", group: "Reporting", label: "Metrc", ...LAB },
  { path: "/settings/metrc/:id", page: "filing/mapping", ...LAB_ADMIN },
  { path: "/settings/audit", page: "settings/lab/audit-export", group: "Reporting", label: "Audit export", ...LAB },

  { path: "/settings/people", page: "settings/access/people", group: "Access", label: "People", ...ACCOUNTS },
  { path: "/settings/keys", page: "settings/access/keys", group: "Access", label: "API keys", ...ACCOUNTS },
  { path: "/settings/webhooks", page: "settings/webhooks/webhooks", group: "Access", label: "Webhooks", ...ADMIN },
  { path: "/settings/webhooks/:id", page: "settings/webhooks/webhook", ...ADMIN },

  { path: "/settings/account", page: "settings/access/account", group: "Personal", label: "Your account" },
];

/** The layout that surrounds a page. */
export type Frame = "none" | "sidebar" | "sample" | "settings";

export function frameOf({ path, audience }: PageRow): Frame {
  if (audience === "anyone") return "none";
  if (path.startsWith("/samples/:id")) return "sample";
  return path.startsWith("/settings/") ? "settings" : "sidebar";
}
