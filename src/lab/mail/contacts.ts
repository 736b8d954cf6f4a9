import { invalidFields, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { NOTICE_EVENTS, type NoticeEvent } from "../../rules/event-types.ts";
import { getClient } from "../accounts/clients.ts";
import type { ContactRow } from "./tables.ts";

const MAX_CONTACTS = 20;

interface ContactFields {
  name: string;
  email: string;
  events: NoticeEvent[];
}

export function contactFields({ name, email, events }: ContactRow): ContactFields {
  return { name, email, events: fromJson(events) };
}

export function contactsOf(db: Db, labId: number, clientId: number): Promise<ContactRow[]> {
  return ofLab(db, labId)
    .selectFrom("contacts")
    .selectAll()
    .where("client_id", "=", clientId)
    .orderBy("id")
    .execute();
}

export function findContact(db: Db, labId: number, id: number): Promise<ContactRow | undefined> {
  return ofLab(db, labId).selectFrom("contacts").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function createContact(
  change: Change,
  clientId: number,
  {
    name,
    email,
    events = [...NOTICE_EVENTS],
  }: Partial<ContactFields> & Pick<ContactFields, "name" | "email">,
): Promise<ContactRow> {
  await getClient(change.db, change, clientId);
  const others = await contactsOf(change.db, change.labId, clientId);
  if (others.length >= MAX_CONTACTS) {
    throw invalidRequest(`A client can have at most ${MAX_CONTACTS} contacts. Remove one first.`);
  }
  requireNewAddress(others, email);
  const contact = await change.db
    .insertInto("contacts")
    .values({
      lab_id: change.labId,
      client_id: clientId,
      created_at: change.now,
      name,
      email,
      events: toJson(events),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  const changes = changesBetween({}, contactFields(contact));
  change.audit({ action: "contact.created", id: contact.id, changes, details: { client_id: clientId } });
  return contact;
}

export async function editContact(
  change: Change,
  id: number,
  edit: Partial<ContactFields>,
): Promise<ContactRow> {
  const contact = await findContact(change.db, change.labId, id);
  if (!contact) throw notFound("contact");
  const changes = changesBetween(contactFields(contact), edit);
  if (isEmpty(changes)) return contact;

  const fields = { ...contactFields(contact), ...edit };
  if (changes.email)
    requireNewAddress(await contactsOf(change.db, change.labId, contact.client_id), fields.email);
  const columns = { ...fields, events: toJson(fields.events) };
  await ofLab(change.db, change.labId).updateTable("contacts").set(columns).where("id", "=", id).execute();
  change.audit({ action: "contact.edited", id, changes });
  return { ...contact, ...columns };
}

export async function deleteContact(change: Change, id: number): Promise<void> {
  const details = await ofLab(change.db, change.labId)
    .deleteFrom("contacts")
    .where("id", "=", id)
    .returning(["client_id", "name", "email"])
    .executeTakeFirst();
  if (!details) throw notFound("contact");
  change.audit({ action: "contact.deleted", id, subject: details, details });
}

function requireNewAddress(contacts: readonly ContactRow[], email: string): void {
  if (contacts.some((contact) => contact.email === email)) {
    throw invalidFields({ email: ["This client has a contact with this email already."] });
  }
}
