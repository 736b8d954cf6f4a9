import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { LinkButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";

/** Tells an admin what is wrong with the way that Assay is run. */
export function ServiceNotices(): ReactNode {
  const enabled = useSession().can("settings.manage");
  const service = useApi("getService", {}, { enabled }).data;
  if (!service) return null;
  const [problem] = service.backups.problems;
  const see = (
    <LinkButton small to="/settings/backups">
      See the backups
    </LinkButton>
  );
  return (
    <>
      {problem && (
        <Notice
          tone={problem.code === "same_disk" ? "caution" : "fail"}
          title="Backups need attention"
          action={see}
        >
          {problem.message}
        </Notice>
      )}
      {!service.has_public_url && (
        <Notice tone="caution" title="Certificates print no QR code">
          Assay does not know its public address. Ask whoever runs it to set <code>--public-url</code>.
        </Notice>
      )}
    </>
  );
}
