import { type ReactNode, useState } from "react";
import { api, type OpenSession } from "../../api/client.ts";
import { useAction, useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { useSignOut } from "../../shell/use-sign-out.tsx";
import { PASSWORD } from "../../sign-in/credentials.ts";
import { NewPasswordFields, newPasswordIn } from "../../sign-in/new-password.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Card, Facts, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { actionsColumn, type Column, Table } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { deviceName } from "./device-name.ts";
import { ROLE_LABELS } from "./role-field.tsx";
import { SecondFactorCard } from "./second-factor-card.tsx";

const COLUMNS: Column<OpenSession>[] = [
  {
    header: "Browser",
    cell: ({ user_agent, current, address }) => (
      <>
        <strong>{deviceName(user_agent)}</strong> {current && <Badge tone="info">This one</Badge>}
        <small>{address}</small>
      </>
    ),
  },
  { header: "Signed in", desktopOnly: true, cell: ({ date_created }) => <Time value={date_created} /> },
  { header: "Last active", desktopOnly: true, cell: ({ date_last_seen }) => <Time value={date_last_seen} /> },
  actionsColumn((session) => <EndSession {...session} />),
];

export function AccountPage(): ReactNode {
  const { person, organisation_name } = useSession();
  const sessions = useApi("listSessions", {});
  // A new key empties the form.
  const [changes, setChanges] = useState(0);

  return (
    <Page title="Your account">
      <Card title="Details" description="An admin can change your name and role.">
        <Facts
          facts={[
            ["Name", person.name],
            ["Email", person.email],
            ["Role", `${ROLE_LABELS[person.role]} at ${organisation_name}`],
          ]}
        />
      </Card>
      <Card title="Password" description="Changing it signs you out everywhere else.">
        <Form
          key={changes}
          submit="Change password"
          success="Password changed"
          action={(values) =>
            api.changePassword({
              current_password: values.text("current_password"),
              password: newPasswordIn(values),
            })
          }
          onDone={() => setChanges(changes + 1)}
        >
          <input hidden readOnly autoComplete="username" value={person.email} />
          <div className="fields">
            <TextField {...PASSWORD} name="current_password" label="Current password" />
            <NewPasswordFields />
          </div>
        </Form>
      </Card>
      <SecondFactorCard />
      <Card title="Where you are signed in" flush>
        <Loaded query={sessions}>
          {(data) => (
            <Table label="Sessions" columns={COLUMNS} rows={data.sessions} rowKey={({ id }) => id} />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function EndSession({ id, current }: OpenSession): ReactNode {
  const end = useAction(() => api.revokeSession({ id }), "Signed out");
  const { begin, question } = useSignOut();
  return (
    <>
      <Button small busy={end.isPending} onClick={current ? begin : () => end.mutate()}>
        Sign out
      </Button>
      {question}
    </>
  );
}
