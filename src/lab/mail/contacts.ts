import { z } from "zod";
import { invalidFields, invalidRequest } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { commaSeparated, integer } from "../../platform/forms/scalars.ts";
import { emailAddress, filled, shortText } from "../../platform/forms/text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { NOTICE_EVENTS } from "../../rules/event-types.ts";
import { getClient } from "../accounts/clients.ts";
import type { ContactRow } from "./tables.ts";

const MAX_CONTACTS = 20;

const fields = {
  name: filled(shortText),
  email: emailAddress,
  events: commaSeparated(z.enum(NOTICE_EVENTS, `Choose from ${NOTICE_EVENTS.join(", ")}.`))
    .refine((chosen) => chosen.length > 0, "Choose at least one.")
    .describe("All by default. `sample.published` includes amendments"),
};

export const contacts = defineRecord({
  table: "contacts",
  noun: "contact",
  tag: "Email",
  permission: "orders.write",
  routes: ["get", "edit", "delete"],
  notes: { delete: "Notices that have not gone out yet are canceled." },
  fields: { ...fields, client_id: integer.describe("Cannot be changed") },
  defaults: { events: [...NOTICE_EVENTS] },
  fixed: ["client_id"],
  shown: { date_created: z.string() },
  fromRow: (row) => ({ ...row, events: fromJson(row.events), date_created: row.created_at }),
  toRow: (contact, now, before) => ({
    ...contact,
    events: toJson(contact.events),
    created_at: before?.created_at ?? now,
  }),
  async check(contact, { change, id }) {
    const client = await getClient(change.db, change, contact.client_id);
    const others = (await contactsOf(change.db, change.labId, client.id)).filter((other) => other.id !== id);
    if (others.length >= MAX_CONTACTS) {
      throw invalidRequest(`A client can have at most ${MAX_CONTACTS} contacts. Remove one first.`);
    }
    if (others.some(({ email }) => email === contact.email)) {
      throw invalidFields({ email: ["This client has a contact with this email already."] });
    }
    return contact;
  },
  // People do share names.
  warnings: () => [],
  details: ({ client_id }) => ({ client_id }),
});

export function contactsOf(db: Db, labId: number, clientId: number): Promise<ContactRow[]> {
  return ofLab(db, labId)
    .selectFrom("contacts")
    .selectAll()
    .where("client_id", "=", clientId)
    .orderBy("id")
    .execute();
}

const ofClient = { tag: "Email", path: "/v0/labs/client/{id}/contacts", params: { id: integer } };

export const contactRoutes: Route[] = [
  route({
    ...ofClient,
    name: "listContacts",
    method: "GET",
    summary: "List a client's contacts",
    permission: "read",
    answer: { contacts: z.array(contacts.schema) },
    async handle({ db, caller, params }) {
      const client = await getClient(db, caller, params.id);
      return { contacts: (await contactsOf(db, caller.labId, client.id)).map(contacts.view) };
    },
  }),
  route({
    ...ofClient,
    name: "createContact",
    method: "POST",
    summary: "Add a contact to a client",
    permission: "orders.write",
    form: { ...fields, events: fields.events.optional() },
    answer: { contact: contacts.schema },
    handle: ({ write, params, form }) =>
      write(async (change) => {
        const contact = contacts.view(await contacts.create(change, { ...form, client_id: params.id }));
        return { contact, [ETAG]: contact.etag };
      }),
  }),
  ...contacts.routes,
];
