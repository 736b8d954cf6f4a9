import { Mail, Send } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Email } from "../api/client.ts";
import { useApi, usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { SettingsForm } from "../settings/lab/settings-form.tsx";
import { Outcome, STATES } from "../settings/webhooks/badges.tsx";
import { REFRESH_MS } from "../settings/webhooks/delivery-dialog.tsx";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Card, Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { actionsColumn, type Column, PagedTable, withNote } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { EmailDialog } from "./email-dialog.tsx";
import { MailOff } from "./mail-off.tsx";

export function EmailPage(): ReactNode {
  const { person } = useSession();
  const address = useAddress();
  const state = address.get("state") as Email["state"] | undefined;
  const isOn = useApi("getMail", {}).data?.enabled;
  const emails = usePages("listEmails", { state }, { refetchInterval: REFRESH_MS, keepPrevious: true });
  const { dialog, show, close } = useDialog();

  const test = (): void =>
    show(
      <FormDialog
        title="Send a test"
        description="The list on this page shows whether the mail server took it."
        submit="Send"
        success="Test queued"
        action={(values) => api.sendTestEmail({ to: values.text("to") })}
        onClose={close}
      >
        <TextField name="to" label="To" inputMode="email" defaultValue={person.email} required />
      </FormDialog>,
    );

  const columns: Column<Email>[] = [
    {
      header: "Email",
      cell: ({ subject, to }) => withNote(<strong>{subject}</strong>, to),
    },
    {
      header: "State",
      cell: ({ state, last_error }) => withNote(<Outcome state={state} />, last_error),
    },
    { header: "Queued", desktopOnly: true, cell: ({ date_created }) => <Time value={date_created} /> },
    actionsColumn(({ id }) => (
      <Button small onClick={() => show(<EmailDialog id={id} onClose={close} />)}>
        Details
      </Button>
    )),
  ];

  return (
    <Page
      title="Email"
      description="Invitations, password resets, and notices to your clients' contacts."
      actions={
        <Button icon={Send} disabled={!isOn} onClick={test}>
          Send a test
        </Button>
      }
    >
      <MailOff>
        Nothing is sent, and admins pass links on themselves. Whoever runs Assay turns it on with{" "}
        <code>--smtp-url</code> and <code>--mail-from</code>.
      </MailOff>
      <Card title="Notices to clients" description="Add a client's contacts on its page.">
        <SettingsForm group="email" />
      </Card>
      <Card
        flush
        title="The last 30 days"
        actions={
          <SelectField
            name="state"
            label="Show"
            blank="All"
            value={state ?? ""}
            options={Object.entries(STATES).map(([value, { children }]) => ({ value, label: children }))}
            onChange={({ target }) => address.set({ state: target.value })}
          />
        }
      >
        <PagedTable
          label="Emails"
          pages={emails}
          columns={columns}
          rowKey={({ id }) => id}
          empty={<Empty icon={Mail} title="No emails" />}
        />
      </Card>
      {dialog}
    </Page>
  );
}
