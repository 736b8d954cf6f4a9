import { RefreshCw, Truck } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { api, type Manifest, type ManifestPackage } from "../api/client.ts";
import { useAction, useAll, useApi, usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { clientOptions } from "../clients/client-options.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, PagedTable, rowLink, Table, withNote } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

const PACKAGE_COLUMNS: Column<ManifestPackage>[] = [
  {
    header: "Package",
    cell: ({ name, tag }) => withNote(name, tag),
  },
  { header: "Tests", cell: ({ test_batches }) => test_batches.join(", ") },
  { header: "Quantity", align: "right", cell: ({ quantity }) => quantity },
  { header: "In Metrc", cell: ({ state }) => state },
];

export function ManifestsPage(): ReactNode {
  const mayOrder = useSession().can("orders.write");
  const manifests = usePages("listManifests", {}, { refetchInterval: 10_000 });
  const metrc = useApi("getMetrc", {}, { refetchInterval: 10_000 }).data?.metrc;
  const poll = useAction(() => api.pollManifests({}));
  const { dialog, show, close } = useDialog();

  const columns: Column<Manifest>[] = [
    {
      header: "Manifest",
      cell: ({ manifest_number, last_modified }) =>
        withNote(manifest_number, <Time value={last_modified} dateOnly />),
    },
    {
      header: "From",
      cell: ({ shipper_name, shipper_license }) => withNote(shipper_name, shipper_license),
    },
    {
      header: "Contents",
      cell: ({ packages, voided, changed, changes, problem }) => (
        <>
          {counted(packages.length, "package")} {voided && <Badge tone="fail">Voided</Badge>}{" "}
          {changed && <Badge tone="caution">Changed</Badge>}
          <small>{[problem, ...changes].filter(Boolean).join(" ")}</small>
        </>
      ),
    },
    {
      header: "Order",
      align: "right",
      cell: (manifest) => (
        <>
          {mayOrder && !manifest.voided && (!manifest.order_id || manifest.order_canceled) && (
            <Button small onClick={() => show(<OrderDialog manifest={manifest} onClose={close} />)}>
              Make order
            </Button>
          )}
          {manifest.order_canceled ? (
            <small>
              <Link to={`/orders/${manifest.order_id}`}>{manifest.order_id}</Link> was canceled
            </small>
          ) : (
            manifest.order_id && rowLink(`/orders/${manifest.order_id}`, manifest.order_id)
          )}
        </>
      ),
    },
  ];

  return (
    <Page
      title="Manifests"
      description="Transfers to the lab in Metrc. Accept each one in Metrc itself before its results are filed."
      actions={
        metrc?.connected &&
        mayOrder && (
          <Button icon={RefreshCw} busy={poll.isPending} onClick={() => poll.mutate()}>
            Check now
          </Button>
        )
      }
    >
      {metrc?.poll_error && (
        <Notice tone="caution" title="Manifests could not be read from Metrc">
          {metrc.poll_error}
        </Notice>
      )}
      <PagedTable
        stacks
        label="Manifests"
        pages={manifests}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <Empty
            icon={Truck}
            title="No manifests"
            action={!metrc?.connected && <LinkButton to="/settings/metrc">Metrc settings</LinkButton>}
          >
            With a connection to Metrc, they appear here within a minute.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}

function OrderDialog({ manifest, onClose }: { manifest: Manifest; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const clients = useAll("listClients", { archived: false }).data ?? [];
  return (
    <FormDialog
      wide
      title={`Order from manifest ${manifest.manifest_number}`}
      description="Each package becomes a sample, unless it was rejected or returned."
      submit="Make order"
      success="Order made"
      action={(values) =>
        api.orderManifest({ id: manifest.id, client_id: Number(values.text("client_id")) || undefined })
      }
      onDone={({ order }) => navigate(`/orders/${order.id}`)}
      onClose={onClose}
    >
      <SelectField
        name="client_id"
        label="Client"
        blank={`Match by license ${manifest.shipper_license} or name, or add as a new client`}
        options={clientOptions(clients)}
      />
      <Table
        stacks
        label="Packages"
        columns={PACKAGE_COLUMNS}
        rows={manifest.packages}
        rowKey={({ tag }) => tag}
      />
    </FormDialog>
  );
}
