import { Link2, Pencil, Plus, ShieldOff, UserMinus, Users } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Output, type Person } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { changedFrom } from "../../ui/changed.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { actionsColumn, type Column, PagedTable } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { SettingsForm } from "../lab/settings-form.tsx";
import { ShownOnce } from "../shown-once.tsx";
import { ROLE_LABELS, RoleField } from "./role-field.tsx";
import { useOwner } from "./use-owner.ts";

export function PeoplePage(): ReactNode {
  const { isLab, person: me } = useSession();
  const own = isLab ? "" : "Own";
  const { client_id, ...owner } = useOwner();
  const people = usePages(`list${own}People`, { client_id });
  const { dialog, show, close } = useDialog();

  const showLink = ({ person, link, emailed }: Output<"invitePerson">): void =>
    show(
      <ShownOnce
        title={`Link for ${person.name}`}
        description={
          <>
            {emailed
              ? `It is being emailed to ${person.email}, so you need not pass it on.`
              : `Mail is off, so pass this to ${person.email} yourself.`}{" "}
            It sets a password once, until <Time value={link.date_expires} />.
          </>
        }
        secrets={{ Link: link.url }}
        onClose={close}
      />,
    );

  const invite = (): void =>
    show(
      <FormDialog
        title={`Invite someone to ${owner.name}`}
        submit="Make invitation"
        action={(values) =>
          api[`invite${own}Person`]({ ...nameAndRole(values), email: values.text("email"), client_id })
        }
        onDone={showLink}
        onClose={close}
      >
        <TextField name="name" label="Name" required />
        <TextField name="email" label="Email" inputMode="email" autoCapitalize="none" required />
        <RoleField isLab={owner.isLab} initial={people.data?.length === 0 ? "admin" : "viewer"} />
      </FormDialog>,
    );

  const edit = ({ id, name, email, role }: Person): void =>
    show(
      <FormDialog
        title={`Edit ${name}`}
        description={email}
        submit="Save"
        success="Saved"
        action={(values) =>
          api[`edit${own}Person`]({ id, ...changedFrom({ name, role }, nameAndRole(values)) })
        }
        onClose={close}
      >
        <TextField name="name" label="Name" defaultValue={name} required />
        <RoleField isLab={owner.isLab} initial={role} />
        {role === "admin" && (
          <p className="muted">
            If they stop being an admin, the unused invitations and links that they made stop working.
          </p>
        )}
      </FormDialog>,
    );

  const relink = ({ id, name, has_password }: Person): void =>
    show(
      <FormDialog
        title={`Make a new link for ${name}?`}
        description={`Any earlier link stops working.${has_password ? " Their password works until the new link is used." : ""}`}
        submit="Make link"
        action={() => api[`issue${own}SignInLink`]({ id })}
        onDone={showLink}
        onClose={close}
      />,
    );

  const clear = ({ id, name }: Person): void =>
    show(
      <FormDialog
        title={`Clear the second factor of ${name}?`}
        description="Make sure that it is they who ask. They are signed out, and their password alone lets them in to set up a new one. This goes into the audit trail."
        submit="Clear"
        success="Second factor cleared"
        danger
        action={() => api[`clear${own}SecondFactor`]({ id })}
        onClose={close}
      />,
    );

  const remove = ({ id, name }: Person): void =>
    show(
      <FormDialog
        title={`Remove ${name}?`}
        description="They are signed out at once. What they did stays in the audit trail, and API keys that they made go on working."
        submit="Remove"
        success="Removed"
        danger
        action={() => api[`remove${own}Person`]({ id })}
        onClose={close}
      />,
    );

  const columns: Column<Person>[] = [
    {
      header: "Person",
      cell: (person) => (
        <>
          <strong>{person.name}</strong>{" "}
          {person.id === me.id ? <Badge>You</Badge> : <Invitation {...person} />}
          <small>{person.email}</small>
        </>
      ),
    },
    { header: "Role", cell: ({ role }) => <span className="nowrap">{ROLE_LABELS[role]}</span> },
    {
      header: "Second factor",
      desktopOnly: true,
      cell: ({ has_second_factor }) => (has_second_factor ? "On" : <span className="muted">Off</span>),
    },
    {
      header: "Last signed in",
      desktopOnly: true,
      cell: ({ date_last_signed_in: date }) =>
        date ? <Time value={date} /> : <span className="muted">Never</span>,
    },
    actionsColumn((person) => (
      <Menu label={`Actions for ${person.name}`}>
        <MenuItem icon={Pencil} onSelect={() => edit(person)}>
          Edit name or role
        </MenuItem>
        {person.id !== me.id && !(client_id && person.has_password) && (
          <MenuItem icon={Link2} onSelect={() => relink(person)}>
            {person.has_password ? "Reset password" : "New invitation link"}
          </MenuItem>
        )}
        {person.id !== me.id && !client_id && person.has_second_factor && (
          <MenuItem icon={ShieldOff} onSelect={() => clear(person)}>
            Clear second factor
          </MenuItem>
        )}
        <MenuItem icon={UserMinus} danger onSelect={() => remove(person)}>
          Remove
        </MenuItem>
      </Menu>
    )),
  ];

  return (
    <Page
      title="People"
      trail={owner.trail}
      description={`Who can sign in for ${owner.name}, and what each may do.`}
      actions={
        <Button variant="primary" icon={Plus} onClick={invite}>
          Invite
        </Button>
      }
    >
      <PagedTable
        label="People"
        pages={people}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Users} title="Nobody can sign in yet">
            Invite an admin, who can then invite the others.
          </Empty>
        }
      />
      {isLab && !client_id && (
        <Card title="Signing in">
          <SettingsForm group="sign_in" />
        </Card>
      )}
      {dialog}
    </Page>
  );
}

function nameAndRole(values: FormValues): Pick<Person, "name" | "role"> {
  return { name: values.text("name"), role: values.text("role") as Person["role"] };
}

function Invitation({ date_last_signed_in, date_link_expires }: Person): ReactNode {
  if (date_last_signed_in) return null;
  if (date_link_expires === null) return <Badge tone="caution">Invitation voided</Badge>;
  const isOpen = Date.parse(date_link_expires) > Date.now();
  return isOpen ? <Badge tone="info">Invited</Badge> : <Badge tone="caution">Invitation expired</Badge>;
}
