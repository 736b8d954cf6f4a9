import { Plus, Webhook as WebhookIcon } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Webhook } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, rowLink, Table, withNote } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { Enabled } from "./badges.tsx";
import { SigningSecret, WebhookFields, webhookIn } from "./webhook-fields.tsx";

const COLUMNS: Column<Webhook>[] = [
  {
    header: "Receiver",
    cell: ({ id, url, events }) => withNote(rowLink(String(id), url), events.join(", ")),
  },
  { header: "Status", cell: ({ enabled }) => <Enabled enabled={enabled} /> },
  { header: "Added", desktopOnly: true, cell: ({ date_created }) => <Time value={date_created} dateOnly /> },
];

export function WebhooksPage(): ReactNode {
  const own = useSession().isLab ? "" : "Own";
  const { dialog, show, close } = useDialog();

  const add = (): void =>
    show(
      <FormDialog
        title="New webhook"
        submit="Add webhook"
        action={(values) => api[`create${own}Webhook`](webhookIn(values))}
        onDone={({ webhook }) => show(<SigningSecret secret={webhook.secret} onClose={close} />)}
        onClose={close}
      >
        <WebhookFields />
      </FormDialog>,
    );

  return (
    <Page
      title="Webhooks"
      description="Assay tells your own systems when orders move and results are published."
      actions={
        <Button variant="primary" icon={Plus} onClick={add}>
          New webhook
        </Button>
      }
    >
      <Loaded query={useApi(`list${own}Webhooks`, {})}>
        {({ webhooks }) =>
          webhooks.length > 0 ? (
            <Table label="Webhooks" columns={COLUMNS} rows={webhooks} rowKey={({ id }) => id} />
          ) : (
            <Empty icon={WebhookIcon} title="No webhooks">
              Each message is signed, and is tried again for three days until it arrives.
            </Empty>
          )
        }
      </Loaded>
      {dialog}
    </Page>
  );
}
