import type { ReactNode } from "react";
import { Link } from "react-router";
import { type AuditEntry, pathOf } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { PAGES } from "../pages.ts";

/** The page that shows each kind of subject. */
const SUBJECT_PAGES = new Map([
  ["sample", "/samples/:id"],
  ["order", "/orders/:id"],
  ["client", "/clients/:id"],
  ["contact", "/clients/:client"],
  ["license", "/clients/:client"],
  ["priority", "/settings/priorities"],
  ["batch", "/batches/:id"],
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
export function Subject({ subject, details }: AuditEntry): ReactNode {
  const { type, id, name, client } = subject;
  const isNumbered = /^\d+$/.test(id);
  const label = [!isNumbered && id, name !== id && name].filter(Boolean).join(" · ") || `#${id}`;
  return (
    <>
      {type === "source" ? (
        <SourceLink id={Number(id)} sha256={details.sha256} label={label} />
      ) : (
        <PageLink {...subject} label={label} />
      )}
      {name !== null && !["lab", "metrc", "client"].includes(type) && (
        <span className="muted"> ({client?.name ?? "the lab"})</span>
      )}
    </>
  );
}

function PageLink({ type, id, client, label }: AuditEntry["subject"] & { label: string }): ReactNode {
  const { can } = useSession();
  // The lab cannot open a client's webhook. The client's people and keys are on the lab's pages for those.
  const page = SUBJECT_PAGES.get(client && type === "webhook" ? "contact" : type);
  const { permission = "read" } = PAGES.find((row) => row.path === page) ?? {};
  if (!page || !can(permission) || (page.endsWith(":client") && !client)) return label;
  const owner = client && permission === "accounts.manage" ? `?client=${client.id}` : "";
  return <Link to={page.replace(":id", id).replace(":client", String(client?.id)) + owner}>{label}</Link>;
}

function SourceLink({ id, sha256, label }: { id: number; sha256: unknown; label: string }): ReactNode {
  const file = useApi("getSource", { id }).data?.source_files.find((each) => each.sha256 === sha256);
  if (!file) return label;
  return (
    <a download href={pathOf(file.url)}>
      {label}
    </a>
  );
}
