import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { ExportButton } from "../ui/files/export-button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Timeline } from "./timeline.tsx";

const SUBJECTS = [
  { type: undefined, label: "Everything" },
  { type: "sample", label: "Samples" },
  { type: "order", label: "Orders" },
  { type: "client", label: "Clients" },
  { type: "batch", label: "Batches" },
  { type: "limit_set", label: "Limit sets" },
  { type: "person", label: "People" },
  { type: "key", label: "Keys" },
  { type: "lab", label: "Lab" },
] as const;

export function AuditPage(): ReactNode {
  const address = useAddress();
  const subject_type = SUBJECTS.find(({ type }) => type === address.get("about"))?.type;
  const tabs = SUBJECTS.map(({ type, label }) => ({
    label,
    to: address.with({ about: type }),
    current: type === subject_type,
  }));
  return (
    <Page
      narrow
      title="Audit trail"
      description="Who changed what, and when."
      actions={<ExportButton read={() => api.exportAuditEntries({ subject_type })}>Export CSV</ExportButton>}
    >
      <Tabs label="Subjects" tabs={tabs} />
      <Timeline withSubjects pages={usePages("listAuditEntries", { subject_type })} />
    </Page>
  );
}
