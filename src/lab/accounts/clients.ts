import { z } from "zod";
import { requirePermission, type Scope } from "../../platform/actor.ts";
import { invalidFields, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { namedJsonField } from "../../platform/forms/json.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { boolean, integerIn } from "../../platform/forms/scalars.ts";
import { beginningPattern, searchText, wordsOf } from "../../platform/forms/search-text.ts";
import { clearable, emailAddress, shortText } from "../../platform/forms/text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { clientRegister, licenseKey, type NamedClient } from "../../rules/samples/entry-warnings.ts";
import { percentUpTo, price } from "./amounts.ts";
import { getLab } from "./labs.ts";
import {
  BLANK_CLIENT,
  clientBilling,
  clientProfile,
  clientProfileSchema,
  labSettings,
  NO_BILLING,
} from "./profile.ts";
import type { ClientRow } from "./tables.ts";

const { name: _required, ...blanks } = BLANK_CLIENT;

export const clients = defineRecord({
  table: "clients",
  noun: "client",
  tag: "Clients",
  permission: "orders.write",
  routes: ["create", "get", "edit"],
  notes: {
    edit: "Prices and the discount need the right to manage settings, and apply to what is ordered from now on.",
  },
  fields: {
    ...clientProfileSchema.shape,
    archived: boolean.describe("An archived client takes no new orders or samples"),
    hold_until_paid: boolean.describe("An order's results are released only once it is `paid`"),
    discount_percent: clearable(percentUpTo(100)).describe("Off the list price of each package"),
    prices: namedJsonField(
      "prices",
      z.record(z.string(), price, "Send an object of prices by package id."),
      "Its own, by test package id, in place of the list price and the discount. It replaces them all",
    ),
    billing_email: clearable(emailAddress).describe("For invoices, in place of `email`"),
    terms_days: clearable(integerIn(0, 365)).describe("From an invoice until it is due. 30 if empty"),
  },
  defaults: { ...blanks, ...NO_BILLING, archived: false, hold_until_paid: false },
  shown: { date_created: z.string(), last_modified: z.string() },
  fromRow: (row) => ({
    ...row,
    ...clientProfile(row),
    ...clientBilling(row),
    archived: row.archived === 1,
    hold_until_paid: row.hold_until_paid === 1,
    date_created: row.created_at,
  }),
  toRow: (
    { archived, hold_until_paid, discount_percent, prices, billing_email, terms_days, ...profile },
    now,
    before,
  ) => ({
    billing: toJson({ discount_percent, prices, billing_email, terms_days }),
    profile: toJson(profile),
    search_text: searchText(profile.name, profile.license_number),
    archived: toFlag(archived),
    hold_until_paid: toFlag(hold_until_paid),
    created_at: before?.created_at ?? now,
    last_modified: now,
  }),
  async warnings(sent, others, { db, labId }) {
    const further = sent.license_number ? await holdersOf(db, labId, sent.license_number) : [];
    return clientRegister([...others, ...further]).warningsFor(sent);
  },
  async check(fields, { change, id }) {
    const priced = Object.keys(fields.prices);
    if (id === 0 && (priced.length > 0 || fields.discount_percent))
      requirePermission(change.actor, "settings.manage");
    if (priced.length === 0) return fields;
    const packages = await ofLab(change.db, change.labId).selectFrom("test_packages").select("id").execute();
    const known = new Set(packages.map((row) => String(row.id)));
    if (priced.every((key) => known.has(key))) return fields;
    throw invalidFields({ prices: ["Use ids from /v0/labs/testpackages as the keys."] });
  },
  async edited(change, client_id, changes) {
    if (changes.prices || changes.discount_percent) requirePermission(change.actor, "settings.manage");
    if (changes.hold_until_paid) change.emit({ type: "lab.hold_rules_changed", of: { client_id } });
  },
});

/** The clients that have this number as a further license. */
async function holdersOf(db: Db, labId: number, license_number: string): Promise<NamedClient[]> {
  const rows = await ofLab(db, labId)
    .selectFrom("licenses")
    .innerJoin("clients", "clients.id", "licenses.client_id")
    .select(["profile", "premises"])
    .where("licenses.archived", "=", 0)
    .execute();
  return rows
    .filter(({ premises }) => licenseKey(fromJson(premises).license_number) === licenseKey(license_number))
    .map((row) => ({ name: clientProfile(row).name, license_number }));
}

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
      for (const pattern of wordsOf(query.q).map(beginningPattern)) {
        const licensed = ofLab(db, caller.labId)
          .selectFrom("licenses")
          .select("client_id")
          .where("licenses.search_text", "like", pattern);
        found = found.where((where) => where("search_text", "like", pattern).or("id", "in", licensed));
      }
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
    description: "`discount_percent` and `prices` are empty unless the lab shows prices.",
    permission: "read",
    answer: { client: clients.schema },
    async handle({ db, caller }) {
      const row = await getClient(db, caller, caller.clientId ?? 0);
      const { show_prices } = labSettings(await getLab(db, caller));
      const billing = toJson({ ...clientBilling(row), discount_percent: null, prices: {} });
      const client = clients.view(show_prices ? row : { ...row, billing });
      return { client, [ETAG]: client.etag };
    },
  }),
];
