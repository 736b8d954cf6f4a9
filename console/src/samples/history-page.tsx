import { FileText } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Revision, Version } from "../api/client.ts";
import { useApi, usePages } from "../api/queries.ts";
import { SampleTimeline } from "../audit/timeline.tsx";
import { ResultsView } from "../lab-data/results-view.tsx";
import { SourceFiles } from "../quality/source-files.tsx";
import { Badge, Suspended, Verdict } from "../ui/badge.tsx";
import { Button, FileButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Messages } from "../ui/messages.tsx";
import { Card } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { actionsColumn, type Column, PagedTable, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { useSample } from "./use-sample.ts";

const STATES = {
  current: <Badge tone="info">Current</Badge>,
  suspended: <Suspended />,
  replaced: <Badge>Replaced</Badge>,
  withdrawn: <Badge tone="caution">Withdrawn</Badge>,
};

const VERSION_COLUMNS: Column<Version>[] = [
  {
    header: "Version",
    cell: ({ version, state, reason, withdrawal_reason }) => (
      <>
        <strong>{version}</strong> {STATES[state]}
        <small>{withdrawal_reason ?? reason}</small>
      </>
    ),
  },
  { header: "Published", desktopOnly: true, cell: ({ date_published }) => <Time value={date_published} /> },
  { header: "Of revision", desktopOnly: true, cell: ({ revision }) => revision },
  { header: "Verdict", cell: ({ status }) => status && <Verdict status={status} /> },
  actionsColumn(
    ({ coa, version }) =>
      coa && (
        <FileButton
          small
          icon={FileText}
          url={coa.url}
          aria-label={`Open the certificate of version ${version}`}
        />
      ),
    "Certificate",
  ),
];

const REVISION_COLUMNS: Column<Revision>[] = [
  { header: "Revision", cell: ({ revision }) => <strong>{revision}</strong> },
  { header: "Submitted", desktopOnly: true, cell: ({ date_created }) => <Time value={date_created} /> },
  {
    header: "By",
    cell: ({ submitted_by, source_files }) => (
      <>
        {submitted_by.name}
        <SourceFiles files={source_files} />
      </>
    ),
  },
  { header: "Verdict", cell: ({ status }) => <Verdict status={status} /> },
  actionsColumn(({ revision }) => <RevisionButton n={revision} />, "Results"),
];

export function HistoryPage(): ReactNode {
  const { id: sample_id } = useSample().sample;
  return (
    <div className="split">
      <div className="stack">
        <Card flush title="Versions" description="Each publication, with the certificate as it was issued.">
          <Loaded query={useApi("listVersions", { sample_id })}>
            {({ versions }) =>
              versions.length === 0 ? (
                <Empty title="Never published" />
              ) : (
                <Table
                  label="Versions"
                  columns={VERSION_COLUMNS}
                  rows={versions}
                  rowKey={(row) => row.version}
                />
              )
            }
          </Loaded>
        </Card>
        <Card flush title="Revisions" description="Each submission of results, kept unchanged.">
          <PagedTable
            label="Revisions"
            pages={usePages("listRevisions", { sample_id })}
            columns={REVISION_COLUMNS}
            rowKey={(row) => row.revision}
            empty={<Empty title="No results submitted" />}
          />
        </Card>
      </div>
      <Card title="Audit trail">
        <SampleTimeline sampleId={sample_id} />
      </Card>
    </div>
  );
}

function RevisionButton({ n }: { n: number }): ReactNode {
  const { id: sample_id } = useSample().sample;
  const [open, setOpen] = useState(false);
  const revision = useApi("getRevision", { sample_id, n }, { enabled: open });
  return (
    <>
      <Button small aria-label={`Show revision ${n}`} onClick={() => setOpen(true)}>
        Show
      </Button>
      {open && (
        <Dialog wide title={`Revision ${n}`} onClose={() => setOpen(false)}>
          <Loaded query={revision}>
            {({ lab_data, warnings }) => (
              <div className="stack">
                <Messages tone="caution" messages={warnings.map(({ message }) => message)} />
                <ResultsView categories={lab_data.categories} />
              </div>
            )}
          </Loaded>
        </Dialog>
      )}
    </>
  );
}
