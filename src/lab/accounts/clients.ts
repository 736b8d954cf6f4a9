import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toFlag, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { boolean } from "../../platform/forms/scalars.ts";
import { beginningPattern, searchText, wordsOf } from "../../platform/forms/search-text.ts";
import { shortText } from "../../platform/forms/text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { clientRegister } from "../../rules/samples/entry-warnings.ts";
import { BLANK_CLIENT, clientProfile, clientProfileSchema } from "./profile.ts";
import type { ClientRow } from "./tables.ts";

const { name: _required, ...blanks } = BLANK_CLIENT;

export const clients = defineRecord({
  table: "clients",
  noun: "client",
  tag: "Clients",
  permission: "orders.write",
  routes: ["create", "get", "edit"],
  fields: {
    ...clientProfileSchema.shape,
    archived: boolean.describe("An archived client takes no new orders"),
    hold_until_paid: boolean.describe("An order's results are released only once it is `paid`"),
  },
  defaults: { ...blanks, archived: false, hold_until_paid: false },
  shown: { date_created: z.string(), last_modified: z.string() },
  fromRow: (row) => ({
    ...row,
    ...clientProfile(row),
    archived: row.archived === 1,
    hold_until_paid: row.hold_until_paid === 1,
    date_created: row.created_at,
  }),
  toRow: ({ archived, hold_until_paid, ...profile }, now, before) => ({
    profile: toJson(profile),
    search_text: searchText(profile.name, profile.license_number),
    archived: toFlag(archived),
    hold_until_paid: toFlag(hold_until_paid),
    created_at: before?.created_at ?? now,
    last_modified: now,
  }),
  warnings: (sent, others) => clientRegister(others).warningsFor(sent),
  async edited(change, client_id, changes) {
    if (changes.hold_until_paid) change.emit({ type: "lab.hold_rules_changed", of: { client_id } });
  },
});

/** A caller who is a client finds only itself. */
export async function findClient(db: Db, scope: Scope, id: number): Promise<ClientRow | undefined> {
  return scope.clientId === null || scope.clientId === id ? clients.find(db, scope.labId, id) : undefined;
}

export async function getClient(db: Db, scope: Scope, id: number): Promise<ClientRow> {
  const client = await findClient(db, scope, id);
  if (!client) throw notFound("client");
  return client;
}

export const clientRoutes: Route[] = [
  route({
    name: "listClients",
    method: "GET",
    path: "/v0/labs/clients",
    tag: "Clients",
    summary: "List clients",
    permission: "read",
    query: {
      q: shortText.describe("Beginnings of the words of a name or license").optional(),
      archived: boolean.describe("Only the archived clients, or only the others; all by default").optional(),
      ...pageFields,
    },
    answer: { clients: z.array(clients.schema), ...pageAnswer },
    async handle({ db, caller, query }) {
      let found = ofLab(db, caller.labId).selectFrom("clients").selectAll();
      for (const word of wordsOf(query.q)) found = found.where("search_text", "like", beginningPattern(word));
      if (query.archived !== undefined) found = found.where("archived", "=", toFlag(query.archived));
      const { items, paging } = await readPage(found, "id", ({ id }) => id, query);
      return { clients: items.map(clients.view), ...paging };
    },
  }),
  ...clients.routes,
  route({
    name: "getOwnClient",
    method: "GET",
    path: "/v0/clients/client",
    tag: "For clients",
    summary: "Read your own details",
    permission: "read",
    answer: { client: clients.schema },
    async handle({ db, caller }) {
      const client = clients.view(await getClient(db, caller, caller.clientId ?? 0));
      return { client, [ETAG]: client.etag };
    },
  }),
];
