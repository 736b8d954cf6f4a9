import { z } from "zod";
import { pageAnswer, pageFields } from "../../platform/forms/paging.ts";
import { boolean, integer } from "../../platform/forms/scalars.ts";
import { shortText } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { warningSchema } from "../../rules/results/lab-data.ts";
import { createClient, editClient, getClient, knownClients, listClients } from "./clients.ts";
import { editLab, getLab } from "./labs.ts";
import { clientProfileSchema, labProfileSchema, labSettingsSchema } from "./profile.ts";
import { clientSchema, clientView, labSchema, labView, publicLabSchema, publicLabView } from "./views.ts";

const clientFields = clientProfileSchema.partial().shape;
const savedClient = {
  client: clientSchema,
  warnings: z.array(warningSchema).describe("Another client has this name or license"),
};

export const accountRoutes: Route[] = [
  route({
    name: "signingTest",
    method: "POST",
    path: "/v0/signingtest",
    tag: "Reference",
    summary: "Check how you sign requests",
    description:
      "Takes any fields. If the signature is wrong, the error shows the string that the server signed.",
    permission: "read",
    form: { example_field: z.string().optional() },
    ignoresUnknownFields: true,
    explainsSignature: true,
    answer: {},
    handle: () => ({}),
  }),
  route({
    name: "getLab",
    method: "GET",
    path: "/v0/labs/lab",
    tag: "Lab",
    summary: "Read the lab's profile and settings",
    permission: "read",
    answer: { lab: labSchema },
    handle: async ({ db, caller, services }) => ({ lab: labView(await getLab(db, caller), services.links) }),
  }),
  route({
    name: "editLab",
    method: "PATCH",
    path: "/v0/labs/lab",
    tag: "Lab",
    summary: "Edit the lab's profile and settings",
    permission: "settings.manage",
    form: { ...labProfileSchema.partial().shape, ...labSettingsSchema.partial().shape },
    answer: { lab: labSchema },
    handle: ({ write, form, services }) =>
      write(async (change) => ({ lab: labView(await editLab(change, form), services.links) })),
  }),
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
    answer: { clients: z.array(clientSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await listClients(db, caller, query);
      return { clients: items.map(clientView), ...paging };
    },
  }),
  route({
    name: "createClient",
    method: "POST",
    path: "/v0/labs/clients",
    tag: "Clients",
    summary: "Add a client",
    permission: "orders.write",
    form: { ...clientFields, name: clientProfileSchema.shape.name },
    answer: savedClient,
    handle: ({ write, form }) =>
      write(async (change) => ({
        warnings: (await knownClients(change.db, change.labId)).warningsFor(form),
        client: clientView(await createClient(change, form)),
      })),
  }),
  route({
    name: "getClient",
    method: "GET",
    path: "/v0/labs/client/{id}",
    tag: "Clients",
    summary: "Read a client",
    permission: "read",
    params: { id: integer },
    answer: { client: clientSchema },
    handle: async ({ db, caller, params }) => ({
      client: clientView(await getClient(db, caller, params.id)),
    }),
  }),
  route({
    name: "editClient",
    method: "PATCH",
    path: "/v0/labs/client/{id}",
    tag: "Clients",
    summary: "Edit a client",
    permission: "orders.write",
    params: { id: integer },
    form: {
      ...clientFields,
      archived: boolean.describe("An archived client takes no new orders").optional(),
    },
    answer: savedClient,
    handle: ({ write, params, form }) =>
      write(async (change) => ({
        client: clientView(await editClient(change, params.id, form)),
        warnings: (await knownClients(change.db, change.labId, params.id)).warningsFor(form),
      })),
  }),
  route({
    name: "getOwnClient",
    method: "GET",
    path: "/v0/clients/client",
    tag: "For clients",
    summary: "Read your own details",
    permission: "read",
    answer: { client: clientSchema },
    handle: async ({ db, caller }) => ({
      client: clientView(await getClient(db, caller, caller.clientId ?? 0)),
    }),
  }),
  route({
    name: "getOwnLab",
    method: "GET",
    path: "/v0/clients/lab",
    tag: "For clients",
    summary: "Read your lab's details",
    permission: "read",
    answer: { lab: publicLabSchema },
    handle: async ({ db, caller, services }) => ({
      lab: publicLabView(await getLab(db, caller), services.links, caller.clientId ?? undefined),
    }),
  }),
];
