import { Barcode, Download, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Outlet, useParams } from "react-router";
import { PLACED } from "../../../src/rules/samples/order-statuses.ts";
import { api, type OwnSample, type Sample } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { ClientLink } from "../clients/client-name.tsx";
import { placesFor } from "../shell/places.ts";
import { Button, FileButton, LinkButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { ExportButton } from "../ui/files/export-button.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { DeskMenu, isOpen } from "./desk/desk-actions.tsx";
import { EditOwnSampleDialog, RemoveOwnSample } from "./edit-own-sample-dialog.tsx";
import { EditSampleDialog } from "./edit-sample-dialog.tsx";
import { SampleState } from "./sample-state.tsx";
import { isLabSample, SampleContext, useAnySample, useSampleQuery } from "./use-sample.ts";

export function SampleLayout(): ReactNode {
  const { id = "" } = useParams();
  return (
    <Loaded key={id} query={useSampleQuery(id)}>
      {(read) => (
        <SampleContext value={read}>
          <SamplePage />
        </SampleContext>
      )}
    </Loaded>
  );
}

function SamplePage(): ReactNode {
  const sample = useAnySample();
  const { id, order_id, coa } = sample;
  const trail = [
    { to: "/samples", label: "Samples" },
    { to: `/orders/${order_id}`, label: `Order ${order_id}` },
  ];
  const description = (
    <div className="byline">
      <span className="figures">
        {id}
        <CopyButton text={id} label="Copy the sample's id" />
      </span>
      <span>{sample.type_name}</span>
      {isLabSample(sample) && <ClientLink id={sample.client_id} />}
    </div>
  );
  const actions = (
    <>
      {isLabSample(sample) ? <LabActions sample={sample} /> : <ClientActions sample={sample} />}
      {coa && !sample.suspended && (
        <FileButton
          variant={isLabSample(sample) ? "secondary" : "primary"}
          icon={Download}
          url={coa.url}
          download
        >
          Download certificate
        </FileButton>
      )}
    </>
  );
  return (
    <Page title={sample.name} badges={<SampleState sample={sample} />} {...{ trail, description, actions }}>
      {isLabSample(sample) && <LabTabs sample={sample} />}
      <Outlet />
    </Page>
  );
}

function LabActions({ sample }: { sample: Sample }): ReactNode {
  const { can } = useSession();
  const [editing, setEditing] = useState(false);
  return (
    <>
      {can("orders.write") && isOpen(sample) && (
        <Button icon={Pencil} onClick={() => setEditing(true)}>
          Edit
        </Button>
      )}
      <LinkButton icon={Barcode} to={`/orders/${sample.order_id}/labels?sample=${sample.id}`}>
        Label
      </LinkButton>
      <ExportButton read={() => api.exportSampleRecord({ sample_id: sample.id })}>Whole record</ExportButton>
      <DeskMenu sample={sample} />
      {editing && <EditSampleDialog onClose={() => setEditing(false)} />}
    </>
  );
}

function ClientActions({ sample }: { sample: OwnSample }): ReactNode {
  const [editing, setEditing] = useState(false);
  if (!useSession().can("orders.write") || sample.order_status_id !== PLACED || sample.rejection) return null;
  return (
    <>
      <Button icon={Pencil} onClick={() => setEditing(true)}>
        Edit
      </Button>
      <RemoveOwnSample sample={sample} />
      {editing && <EditOwnSampleDialog sample={sample} onClose={() => setEditing(false)} />}
    </>
  );
}

/** A historic sample has no use for these. */
const TABS_OF_WORK = /\/(?:results|review|filing|custody)$/;

function LabTabs({ sample: { id, historic } }: { sample: Sample }): ReactNode {
  const places = placesFor(useSession(), "sample").filter(({ to }) => !(historic && TABS_OF_WORK.test(to)));
  const tabs = places.map(({ to, label }) => ({
    to: to.replace(":id", id),
    label,
    end: true,
  }));
  return <Tabs label="Sample" tabs={tabs} />;
}
