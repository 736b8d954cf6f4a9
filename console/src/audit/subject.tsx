import type { ReactNode } from "react";
import { Link } from "react-router";
import type { AuditEntry } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { PAGES } from "../pages.ts";

/** The page that shows each kind of subject. */
const SUBJECT_PAGES = new Map([
  ["sample", "/samples/:id"],
  ["order", "/orders/:id"],
  ["client", "/clients/:id"],
  ["contact", "/clients/:client"],
  ["batch", "/batches/:id"],
  ["source", "/batches/:batch"],
  ["manifest", "/manifests"],
  ["lab", "/settings/profile"],
  ["email", "/settings/email"],
  ["test_package", "/settings/packages"],
  ["limit_set", "/settings/limits/:id"],
  ["report_format", "/settings/formats/:id"],
  ["method", "/settings/methods/:id"],
  ["instrument", "/settings/equipment"],
  ["lot", "/settings/equipment"],
  ["sum", "/settings/sums"],
  ["alias", "/settings/aliases"],
  ["import_profile", "/import"],
  ["metrc", "/settings/metrc"],
  ["person", "/settings/people"],
  ["key", "/settings/keys"],
  ["webhook", "/settings/webhooks/:id"],
]);

/** What an entry is about, as it was called then, and whose it was. */
export function Subject({ subject: { type, id, name, client }, details }: AuditEntry): ReactNode {
  const { can } = useSession();
  const number = /^\d+$/.test(id);
  const label = [!number && id, name !== id && name].filter(Boolean).join(" · ") || `#${id}`;
  const page = SUBJECT_PAGES.get(type) ?? "";
  const ids: Record<string, unknown> = { id, client: client?.id, batch: details.batch_id };
  const [path, param] = page.split(":");
  const { permission } = PAGES.find((row) => row.path === page) ?? {};
  // A client's webhooks are its own affair. Its people and keys are on the lab's pages for those.
  const isOpen =
    path && (!param || ids[param]) && can(permission ?? "read") && !(client && type === "webhook");
  const rest = param ? ids[param] : client && permission === "accounts.manage" ? `?client=${client.id}` : "";
  return (
    <>
      {isOpen ? <Link to={`${path}${rest}`}>{label}</Link> : label}
      {name !== null && !["lab", "metrc", "client"].includes(type) && (
        <span className="muted"> ({client?.name ?? "the lab"})</span>
      )}
    </>
  );
}
