import { BatchImport } from "./batch-import.tsx";
import { SourceFiles } from "./source-files.tsx";
import "./quality.css";
import { Ban, Pencil, Printer, Scale } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { equipmentName } from "../../../src/rules/qc/equipment-name.ts";
import { api, type Batch } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { LinkButton } from "../ui/button.tsx";
import { Attachments } from "../ui/files/attachments.tsx";
import { ExportButton } from "../ui/files/export-button.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Card, type Fact, Facts, Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { EditBatchDialog, InvalidateDialog } from "./batch-dialogs.tsx";
import { BatchNotices } from "./batch-notices.tsx";
import { BatchSamples } from "./batch-samples.tsx";
import { BatchStatus } from "./batch-status.tsx";
import { ControlsCard } from "./controls-card.tsx";

export function BatchPage(): ReactNode {
  const query = useApi("getBatch", { id: Number(useParams().id) });
  return <Loaded query={query}>{({ batch }) => <BatchView key={batch.id} batch={batch} />}</Loaded>;
}

function BatchView({ batch }: { batch: Batch }): ReactNode {
  const { can } = useSession();
  const { dialog, show, close } = useDialog();
  const files = useApi("getBatchSources", { id: batch.id }).data?.source_files ?? [];
  const mayChange = can("results.submit") && batch.status !== "invalidated";
  const actions = (
    <>
      <LinkButton icon={Scale} to={`/batches/${batch.id}/worksheet`}>
        Worksheet
      </LinkButton>
      <LinkButton icon={Printer} to={`/batches/${batch.id}/bench-sheet`}>
        Bench sheet
      </LinkButton>
      <ExportButton read={() => api.exportRunList({ id: batch.id })}>Run list</ExportButton>
      {mayChange && (
        <Menu label="More actions">
          <MenuItem icon={Pencil} onSelect={() => show(<EditBatchDialog batch={batch} onClose={close} />)}>
            Edit batch
          </MenuItem>
          {can("results.publish") && (
            <MenuItem
              danger
              icon={Ban}
              onSelect={() => show(<InvalidateDialog batch={batch} onClose={close} />)}
            >
              Invalidate
            </MenuItem>
          )}
        </Menu>
      )}
    </>
  );
  return (
    <Page
      title={`Batch ${batch.name}`}
      trail={[{ to: "/batches", label: "Batches" }]}
      badges={<BatchStatus status={batch.status} />}
      actions={actions}
    >
      <div className="split">
        <div className="stack">
          <BatchNotices batch={batch} />
          {mayChange && <BatchImport batch={batch} />}
          <ControlsCard batch={batch} mayChange={mayChange} />
          <BatchSamples batch={batch} />
        </div>
        <div className="stack">
          <Card title="Details">
            <Facts
              facts={[
                ...batchFacts(batch),
                ["Imported from", files.length > 0 && <SourceFiles key="files" files={files} />],
              ]}
            />
          </Card>
          <Attachments
            files={useApi("listBatchFiles", { id: batch.id }).data?.files}
            example="the signed bench sheet or a corrective-action report"
            mayChange={can("results.submit")}
            upload={(file) => api.uploadBatchAttachment({ id: batch.id, file })}
            remove={(file_id) => api.removeBatchFile({ id: batch.id, file_id })}
          />
        </div>
      </div>
      {dialog}
    </Page>
  );
}

export function batchFacts(batch: Batch): Fact[] {
  const method = (
    <Link to={`/settings/methods/${batch.method_id}`}>
      {batch.method_name}, version {batch.method_version}
    </Link>
  );
  const day = (value: string | null) => value && <Time value={value} />;
  return [
    ["Method", method],
    ["Analyst", batch.analyst],
    ["Prepared", day(batch.date_prepared)],
    ["Tested", day(batch.date_tested)],
    ["Instrument", batch.instrument && equipmentName(batch.instrument)],
    ["Balance", batch.balance && equipmentName(batch.balance)],
    ["Standards", batch.lots.map(equipmentName).join(", ")],
    ["Notes", batch.notes],
  ];
}
