import { Pencil, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { NOTICE_EVENTS, type NoticeEvent } from "../../../src/rules/event-types.ts";
import { api, type Contact } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useDialog } from "../settings/use-dialog.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { CheckboxGroup, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Card } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { MailOff } from "./mail-off.tsx";

const LABELS: Record<NoticeEvent, string> = {
  "sample.received": "Received",
  "sample.rejected": "Rejected",
  "sample.published": "Published or amended",
  "sample.withdrawn": "Withdrawn",
};

export function ContactsCard({ clientId }: { clientId: number }): ReactNode {
  const mayEdit = useSession().can("orders.write");
  const query = useApi("listContacts", { id: clientId });
  const { dialog, show, close } = useDialog();

  const edit = (contact?: Contact): void =>
    show(
      <FormDialog
        title={contact ? `Edit ${contact.name}` : "Add a contact"}
        submit={contact ? "Save" : "Add contact"}
        success="Saved"
        action={(values) =>
          contact
            ? api.editContact({ id: contact.id, ...fieldsIn(values) })
            : api.createContact({ id: clientId, ...fieldsIn(values) })
        }
        onClose={close}
      >
        <TextField name="name" label="Name" defaultValue={contact?.name} required />
        <TextField name="email" label="Email" inputMode="email" defaultValue={contact?.email} required />
        <CheckboxGroup
          name="events"
          label="Is told when a sample is"
          hint="Whoever hears of publications or withdrawals is also told of a suspension, and how it ends."
          options={NOTICE_EVENTS.map((value) => ({ value, label: LABELS[value] }))}
          defaultValue={contact?.events ?? NOTICE_EVENTS}
        />
      </FormDialog>,
    );

  const remove = ({ id, name }: Contact): void =>
    show(
      <FormDialog
        title={`Remove ${name}?`}
        description="They get no more emails about this client's samples."
        submit="Remove"
        success="Removed"
        danger
        action={() => api.deleteContact({ id })}
        onClose={close}
      />,
    );

  const add = (
    <Button small icon={Plus} onClick={() => edit()}>
      Add contact
    </Button>
  );
  return (
    <Card title="Contacts" description="Who gets emails." actions={mayEdit && add}>
      <div className="stack">
        <MailOff>Contacts get nothing until it is on.</MailOff>
        <Loaded query={query}>
          {({ contacts }) =>
            contacts.length === 0 ? (
              <p className="muted">Nobody is told when samples arrive or results are ready.</p>
            ) : (
              contacts.map((contact) => (
                <div key={contact.id}>
                  <div className="row spread">
                    <strong>{contact.name}</strong>
                    {mayEdit && (
                      <Menu label={`Actions for ${contact.name}`}>
                        <MenuItem icon={Pencil} onSelect={() => edit(contact)}>
                          Edit
                        </MenuItem>
                        <MenuItem icon={Trash2} danger onSelect={() => remove(contact)}>
                          Remove
                        </MenuItem>
                      </Menu>
                    )}
                  </div>
                  {contact.email}
                  <small>{contact.events.map((event) => LABELS[event]).join(" · ")}</small>
                </div>
              ))
            )
          }
        </Loaded>
      </div>
      {dialog}
    </Card>
  );
}

function fieldsIn(values: FormValues): Pick<Contact, "name" | "email" | "events"> {
  return {
    name: values.text("name"),
    email: values.text("email"),
    events: values.all("events") as NoticeEvent[],
  };
}
