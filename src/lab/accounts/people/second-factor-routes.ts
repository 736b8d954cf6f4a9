import { z } from "zod";
import type { Caller } from "../../../platform/actor.ts";
import { invalidRequest } from "../../../platform/api-error.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Store } from "../../../platform/store.ts";
import { getLab } from "../labs.ts";
import { codeField, confirmCode, confirmPassword } from "./confirm-identity.ts";
import { sessionHashOf } from "./cookie.ts";
import { getPerson } from "./people.ts";
import {
  beginSetUp,
  clearSecondFactor,
  confirmSetUp,
  hasSecondFactor,
  isSecondFactorRequired,
  replaceRecoveryCodes,
} from "./second-factor.ts";
import { endSessions } from "./sessions.ts";
import type { PersonRow } from "./tables.ts";
import { organizationView } from "./views.ts";

const common = { method: "POST", tag: "Signing in", permission: "self.manage" } as const;
const proof = { password: shortText.meta({ format: "password" }), code: codeField };
const recovery = { recovery_codes: z.array(z.string()).describe("Each works once. They are shown only now") };

async function proven(
  store: Store,
  caller: Caller,
  form: z.output<z.ZodObject<typeof proof>>,
): Promise<PersonRow> {
  const person = await confirmPassword(store.database.read, caller, form.password);
  await confirmCode(store, person, form.code);
  return person;
}

export const secondFactorRoutes: Route[] = [
  route({
    ...common,
    name: "beginSecondFactor",
    path: "/v0/session/second_factor",
    summary: "Start to set up a second factor",
    description: "Nothing changes until it is confirmed. It then replaces any earlier one.",
    form: proof,
    answer: { secret: z.string(), uri: z.string().describe("For a QR code") },
    async handle({ db, caller, form, services, write }) {
      const person = await proven(services, caller, form);
      const { organisation_name } = await organizationView(db, person);
      return write((change) => beginSetUp(change, services.vault, person, organisation_name));
    },
  }),
  route({
    ...common,
    name: "confirmSecondFactor",
    path: "/v0/session/second_factor/confirm",
    summary: "Turn your second factor on",
    description: "Ends your other sessions.",
    form: { code: shortText.describe("From the app that has the new secret") },
    answer: recovery,
    handle: ({ form, request, services, write }) =>
      write(async (change) => {
        const person = await getPerson(change.db, change, Number(change.actor.id));
        await endSessions(change.db, person.id, [sessionHashOf(request)]);
        return { recovery_codes: await confirmSetUp(change, services.vault, person, form.code) };
      }),
  }),
  route({
    ...common,
    name: "replaceRecoveryCodes",
    path: "/v0/session/second_factor/recovery_codes",
    summary: "Replace your recovery codes",
    form: proof,
    answer: recovery,
    async handle({ caller, form, services, write }) {
      const person = await proven(services, caller, form);
      if (!hasSecondFactor(person)) throw invalidRequest("Set up a second factor first.");
      return write(async (change) => ({ recovery_codes: await replaceRecoveryCodes(change, person) }));
    },
  }),
  route({
    ...common,
    name: "removeSecondFactor",
    path: "/v0/session/second_factor/remove",
    summary: "Turn your second factor off",
    form: proof,
    answer: {},
    async handle({ db, caller, form, request, services, write }) {
      if (isSecondFactorRequired(await getLab(db, caller), { client_id: caller.clientId })) {
        throw invalidRequest("Your lab requires a second factor. You can move it to another phone.");
      }
      const person = await proven(services, caller, form);
      return write(async (change) => {
        await clearSecondFactor(change, person, [sessionHashOf(request)]);
        return {};
      });
    },
  }),
];
