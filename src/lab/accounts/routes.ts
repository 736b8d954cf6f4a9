import { z } from "zod";
import { namedJsonField } from "../../platform/forms/json.ts";
import { requireMatch } from "../../platform/http/if-match.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { clientRoutes } from "./clients.ts";
import { editLab, getLab } from "./labs.ts";
import { licenseRoutes } from "./licenses.ts";
import { customFieldsSchema, labProfileSchema, labSettingsSchema } from "./profile.ts";
import { labSchema, labTag, labView, publicLabSchema, publicLabView } from "./views.ts";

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
    form: {
      ...labProfileSchema.partial().shape,
      ...labSettingsSchema.partial().shape,
      custom_fields: namedJsonField(
        "custom_fields",
        customFieldsSchema,
        "The lab's names for the samples' custom fields. It replaces them all",
      ).optional(),
    },
    answer: { lab: labSchema },
    conditional: true,
    handle: ({ write, form, ifMatch, services }) =>
      write(async (change) => {
        requireMatch(labTag(change.lab), ifMatch, "lab");
        return { lab: labView(await editLab(change, form), services.links) };
      }),
  }),
  ...clientRoutes,
  ...licenseRoutes,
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
