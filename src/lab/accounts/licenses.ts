import { z } from "zod";
import { wholeLab } from "../../platform/actor.ts";
import { invalidFields, invalidRequest } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { boolean, integer } from "../../platform/forms/scalars.ts";
import { searchText } from "../../platform/forms/search-text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { licenseKey } from "../../rules/samples/entry-warnings.ts";
import { clients, getClient } from "./clients.ts";
import { BLANK_PREMISES, type ClientProfile, clientProfile, premisesSchema } from "./profile.ts";
import type { LicenseRow } from "./tables.ts";

const MAX_LICENSES = 200;

const { license_number: _required, ...blanks } = BLANK_PREMISES;

export const licenses = defineRecord({
  table: "licenses",
  noun: "license",
  tag: "Clients",
  permission: "orders.write",
  routes: ["get", "edit"],
  notes: { edit: "Certificates that have been issued stay as they are." },
  fields: {
    ...premisesSchema.shape,
    client_id: integer.describe("Cannot be changed"),
    archived: boolean.describe("No further order can name an archived license"),
  },
  defaults: { ...blanks, archived: false },
  fixed: ["client_id"],
  nameOf: ({ license_number }) => license_number,
  fromRow: (row) => ({ ...row, ...fromJson(row.premises), archived: row.archived === 1 }),
  toRow: ({ client_id, archived, ...premises }) => ({
    client_id,
    archived: toFlag(archived),
    premises: toJson(premises),
    search_text: searchText(premises.license_number),
  }),
  async check(license, { change, id }) {
    await getClient(change.db, change, license.client_id);
    if (id === 0 && (await licensesOf(change.db, change.labId, license.client_id)).length >= MAX_LICENSES)
      throw invalidRequest(`A client can have at most ${MAX_LICENSES} further licenses.`);
    const key = licenseKey(license.license_number);
    if (!key || license.archived) return license;
    // Manifests and imports go by the license, so with two holders one would get the other's samples.
    const holder = (await heldLicenses(change.db, change.labId)).find(
      (held) =>
        held.license_id !== id &&
        (held.inUse || held.id === license.client_id) &&
        licenseKey(held.license_number) === key,
    );
    if (!holder) return license;
    const remedy = holder.id === license.client_id ? "" : " Archive that client, or its license, first.";
    throw invalidFields({
      license_number: [`The client “${holder.name}” has this license already.${remedy}`],
    });
  },
  warnings: () => [],
});

function licensesOf(db: Db, labId: number, clientId: number): Promise<LicenseRow[]> {
  return ofLab(db, labId)
    .selectFrom("licenses")
    .selectAll()
    .where("client_id", "=", clientId)
    .orderBy("id")
    .execute();
}

interface HeldLicense {
  /** The client's. */
  id: number;
  name: string;
  license_number: string | null;
  /** Null for the one in the client's profile. */
  license_id: number | null;
  /** Neither it nor its client is archived. */
  inUse: boolean;
}

/** Each client once for its own license, even an empty one, and once for each further license. */
export async function heldLicenses(db: Db, labId: number): Promise<HeldLicense[]> {
  const own = (await clients.all(db, labId)).map((row): HeldLicense => {
    const { name, license_number } = clientProfile(row);
    return { id: row.id, name, license_number, license_id: null, inUse: !row.archived };
  });
  const byId = new Map(own.map((client) => [client.id, client]));
  const further = (await licenses.all(db, labId)).flatMap(({ id, client_id, archived, premises }) => {
    const client = byId.get(client_id);
    const { license_number } = fromJson(premises);
    return client ? { ...client, license_number, license_id: id, inUse: client.inUse && !archived } : [];
  });
  return [...own, ...further];
}

/** The client as an order names it: with the number and the whole address of the order's license. */
export async function licenseeOf(
  db: Db,
  { lab_id, client_id, license_id }: { lab_id: number; client_id: number; license_id: number | null },
): Promise<ClientProfile> {
  const client = clientProfile(await getClient(db, wholeLab(lab_id), client_id));
  if (license_id === null) return client;
  return { ...client, ...fromJson((await licenses.get(db, lab_id, license_id)).premises) };
}

const ofClient = { tag: "Clients", path: "/v0/labs/client/{id}/licenses", params: { id: integer } };
const listing = {
  method: "GET",
  permission: "read",
  answer: { licenses: z.array(licenses.schema) },
} as const;

export const licenseRoutes: Route[] = [
  route({
    ...ofClient,
    ...listing,
    name: "listLicenses",
    summary: "List a client's further licenses",
    async handle({ db, caller, params }) {
      const client = await getClient(db, caller, params.id);
      return { licenses: (await licensesOf(db, caller.labId, client.id)).map(licenses.view) };
    },
  }),
  route({
    ...ofClient,
    name: "createLicense",
    method: "POST",
    summary: "Give a client a further license",
    permission: "orders.write",
    form: { ...premisesSchema.partial().shape, license_number: premisesSchema.shape.license_number },
    answer: { license: licenses.schema },
    handle: ({ write, params, form }) =>
      write(async (change) => {
        const license = licenses.view(await licenses.create(change, { ...form, client_id: params.id }));
        return { license, [ETAG]: license.etag };
      }),
  }),
  ...licenses.routes,
  route({
    ...listing,
    name: "listOwnLicenses",
    path: "/v0/clients/licenses",
    tag: "For clients",
    summary: "List your further licenses",
    handle: async ({ db, caller }) => ({
      licenses: (await licensesOf(db, caller.labId, caller.clientId ?? 0)).map(licenses.view),
    }),
  }),
];
