import type { ReactNode } from "react";
import { equipmentName } from "../../../../src/rules/qc/equipment-name.ts";
import { api, type Equipment } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { useSession, useToday } from "../../api/session.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordTable } from "../../records/record-table.tsx";
import { useRecordActions } from "../../records/use-record-actions.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Attachments } from "../../ui/files/attachments.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Card, Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { RecallDialog } from "./recall-dialog.tsx";

const KINDS = [
  {
    api: "Instrument",
    title: "Instruments",
    number: "Serial number",
    until: "Calibration due",
    paper: "a calibration certificate or a service report",
  },
  {
    api: "Lot",
    title: "Lots of standards",
    number: "Lot number",
    until: "Expires",
    paper: "the supplier's certificate",
  },
] as const;

type Kind = (typeof KINDS)[number];

export function EquipmentPage(): ReactNode {
  return (
    <Page
      title="Instruments and lots"
      description="A batch that is run with one that is past its date opens a check on its samples."
    >
      {KINDS.map((kind) => (
        <EquipmentCard key={kind.api} kind={kind} />
      ))}
    </Page>
  );
}

function EquipmentCard({ kind }: { kind: Kind }): ReactNode {
  const { dialog, show, close } = useDialog();
  const today = useToday();
  const until = ({ valid_until: day, archived }: Equipment) =>
    day && (
      <>
        <Time value={day} /> {day < today && !archived && <Badge tone="caution">Past</Badge>}
      </>
    );
  const batches = (item: Equipment) => (
    <Button small onClick={() => show(<RecallDialog kind={kind.api} item={item} onClose={close} />)}>
      Batches
    </Button>
  );
  const files = (item: Equipment) => (
    <Button small onClick={() => show(<FilesDialog {...{ kind, item }} onClose={close} />)}>
      Files
    </Button>
  );
  const record: RecordKind<Equipment> = {
    noun: kind.api.toLowerCase(),
    permission: "settings.manage",
    nameOf: equipmentName,
    fields: [
      { name: "name", label: "Name", required: true, input: { wide: true } },
      { name: "number", label: kind.number },
      { name: "valid_until", label: kind.until, type: "date", column: { cell: until } },
    ],
  };
  const actions = useRecordActions(record, { small: true });
  return (
    <Card flush title={kind.title} actions={actions.add}>
      <RecordTable
        kind={record}
        title={kind.title}
        actions={actions}
        columns={[
          { header: "Files", unlabeled: true, align: "right", cell: files },
          { header: "Batches", unlabeled: true, align: "right", cell: batches },
        ]}
        empty={<Empty title="None yet" />}
      />
      {dialog}
    </Card>
  );
}

interface ItemProps {
  kind: Kind;
  item: Equipment;
  onClose(): void;
}

function FilesDialog({ kind, item, onClose }: ItemProps): ReactNode {
  const { id } = item;
  return (
    <Dialog title={equipmentName(item)} onClose={onClose}>
      <Attachments
        files={useApi(`list${kind.api}Files`, { id }).data?.files}
        example={kind.paper}
        mayChange={useSession().can("settings.manage")}
        upload={(file) => api[`upload${kind.api}Attachment`]({ id, file })}
        remove={(file_id) => api[`remove${kind.api}File`]({ id, file_id })}
      />
    </Dialog>
  );
}
