import type { ReactNode } from "react";
import { NOTICE_EVENTS, type NoticeEvent } from "../../../src/rules/event-types.ts";
import type { Contact } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import type { RecordKind } from "../records/record-kind.ts";
import { useRecordActions } from "../records/use-record-actions.tsx";
import { Card } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { MailOff } from "./mail-off.tsx";

const LABELS: Record<NoticeEvent, string> = {
  "sample.received": "Received",
  "sample.rejected": "Rejected",
  "sample.published": "Published or amended",
  "sample.withdrawn": "Withdrawn",
};

const CONTACT: RecordKind<Contact> = {
  noun: "contact",
  permission: "orders.write",
  fields: [
    { name: "name", label: "Name", required: true },
    { name: "email", label: "Email", required: true, input: { inputMode: "email" } },
    {
      name: "events",
      label: "Is told when a sample is",
      type: "choices",
      hint: "Whoever hears of publications or withdrawals also hears of suspensions. The end of a suspension or a rejection is told too.",
      options: NOTICE_EVENTS.map((value) => ({ value, label: LABELS[value] })),
      initial: NOTICE_EVENTS,
    },
  ],
  notes: { remove: "They get no more emails about this client's samples." },
};

export function ContactsCard({ clientId }: { clientId: number }): ReactNode {
  const query = useApi("listContacts", { id: clientId });
  const { add, menu, dialog } = useRecordActions(CONTACT, { small: true, parentId: clientId });
  return (
    <Card title="Contacts" description="Who gets emails." actions={add}>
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
                    {menu(contact)}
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
