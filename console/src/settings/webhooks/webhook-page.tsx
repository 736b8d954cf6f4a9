import { KeyRound, Pause, Pencil, Play, RotateCw, Send, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { api, type Webhook } from "../../api/client.ts";
import { useAction, useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { changedFrom } from "../../ui/changed.ts";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { SelectField } from "../../ui/fields.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Card, Facts, Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";
import { Enabled } from "./badges.tsx";
import { Deliveries } from "./deliveries.tsx";
import { SigningSecret, WebhookFields, webhookIn } from "./webhook-fields.tsx";

const LIST = { to: "/settings/webhooks", label: "Webhooks" };
const OVERLAPS = [
  { value: 86_400, label: "After a day" },
  { value: 3600, label: "After an hour" },
  { value: 0, label: "Now: it has leaked" },
];

export function WebhookPage(): ReactNode {
  const own = useSession().isLab ? "" : "Own";
  const query = useApi(`get${own}Webhook`, { id: Number(useParams().id) });
  const webhook = query.data?.webhook;
  return (
    <Page
      title={webhook ? new URL(webhook.url).host : "Webhook"}
      trail={[LIST]}
      badges={webhook && <Enabled enabled={webhook.enabled} />}
      actions={webhook && <Actions webhook={webhook} />}
    >
      <Loaded query={query}>{(data) => <Details {...data.webhook} />}</Loaded>
    </Page>
  );
}

function Details({
  id,
  url,
  events,
  enabled,
  disabled_reason,
  old_secret_expires,
  date_created,
}: Webhook): ReactNode {
  return (
    <>
      {!enabled && (
        <Notice tone="caution" title="Nothing is being sent">
          {disabled_reason} Events are kept as failed; enable the webhook and resend them to catch up.
        </Notice>
      )}
      <Card title="Details">
        <Facts
          facts={[
            ["URL", url],
            ["Events", events.join(", ")],
            ["Added", <Time key="added" value={date_created} />],
            ["Old secret ends", old_secret_expires && <Time key="ends" value={old_secret_expires} />],
          ]}
        />
      </Card>
      <Deliveries
        title="Deliveries"
        filter={{ webhook_id: id }}
        empty={
          <Empty icon={Send} title="No deliveries">
            Send a test to see one arrive.
          </Empty>
        }
      />
    </>
  );
}

function Actions({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, enabled } = webhook;
  const own = useSession().isLab ? "" : "Own";
  const navigate = useNavigate();
  const { dialog, show, close } = useDialog();
  const test = useAction(() => api[`test${own}Webhook`]({ id }), "Test queued");
  const toggle = useAction(() => api[`edit${own}Webhook`]({ id, enabled: !enabled }), "Saved");
  const resend = useAction(async () => {
    const { resent } = await api[`resend${own}FailedDeliveries`]({ id });
    toast(`${counted(resent, "delivery", "deliveries")} queued again`);
  });

  const edit = (): void =>
    show(
      <FormDialog
        title="Edit webhook"
        submit="Save"
        success="Saved"
        action={(values) => api[`edit${own}Webhook`]({ id, ...changedFrom(webhook, webhookIn(values)) })}
        onClose={close}
      >
        <WebhookFields webhook={webhook} />
      </FormDialog>,
    );

  const rotate = (): void =>
    show(
      <FormDialog
        title="Rotate the secret"
        description="Messages are signed with both secrets until the old one ends, so none is lost while you change over."
        submit="Rotate secret"
        action={(values) =>
          api[`rotate${own}WebhookSecret`]({ id, overlap_seconds: Number(values.text("overlap_seconds")) })
        }
        onDone={(answer) => show(<SigningSecret secret={answer.webhook.secret} onClose={close} />)}
        onClose={close}
      >
        <SelectField name="overlap_seconds" label="The old secret ends" options={OVERLAPS} />
      </FormDialog>,
    );

  const remove = (): void =>
    show(
      <FormDialog
        title="Delete this webhook?"
        description="Messages that have not been sent yet are canceled."
        submit="Delete"
        success="Deleted"
        danger
        action={async () => {
          await api[`delete${own}Webhook`]({ id });
          await navigate(LIST.to, { replace: true });
        }}
        onClose={close}
      />,
    );

  return (
    <>
      {enabled ? (
        <Button icon={Send} busy={test.isPending} onClick={() => test.mutate()}>
          Send a test
        </Button>
      ) : (
        <Button icon={Play} busy={toggle.isPending} onClick={() => toggle.mutate()}>
          Enable
        </Button>
      )}
      <Menu label="More actions">
        <MenuItem icon={Pencil} onSelect={edit}>
          Edit
        </MenuItem>
        <MenuItem icon={KeyRound} onSelect={rotate}>
          Rotate secret
        </MenuItem>
        {enabled && (
          <>
            <MenuItem icon={RotateCw} onSelect={() => resend.mutate()}>
              Resend all that failed
            </MenuItem>
            <MenuItem icon={Pause} onSelect={() => toggle.mutate()}>
              Disable
            </MenuItem>
          </>
        )}
        <MenuItem icon={Trash2} danger onSelect={remove}>
          Delete
        </MenuItem>
      </Menu>
      {dialog}
    </>
  );
}
