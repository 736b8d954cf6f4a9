import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { integer } from "../../../platform/forms/scalars.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { type Call, type Route, route } from "../../../platform/http/route.ts";
import type { Work } from "../../../platform/writer/change.ts";
import { MAX_NAME_LENGTH } from "../../../rules/results/caps.ts";
import { countAttemptFrom, countAttemptOn, countResetOf } from "./attempts.ts";
import { callerOf } from "./caller-of.ts";
import { codeField, confirmCode } from "./confirm-identity.ts";
import { writeCookie } from "./cookie.ts";
import {
  accountsOpenedBy,
  hashPasswordFor,
  requireSamePassword,
  setPassword,
  wrongCredentials,
} from "./credentials.ts";
import { labDisabled } from "./identify-person.ts";
import { getLinkHolder } from "./links.ts";
import { mailResetLinks } from "./mail-link.ts";
import { newPassword } from "./passwords.ts";
import { getPerson, personFieldsSchema } from "./people.ts";
import { requireSameOrigin } from "./same-origin.ts";
import { hasSecondFactor } from "./second-factor.ts";
import { startSession } from "./sessions.ts";
import type { PersonRow } from "./tables.ts";
import { organizationSchema, organizationView, sessionSchema, sessionView } from "./views.ts";

const token = shortText.describe("What follows the # of the link");

export const signInRoutes: Route[] = [
  route({
    name: "signIn",
    method: "POST",
    path: "/v0/session",
    tag: "Signing in",
    summary: "Sign in",
    description:
      "Sets the session cookie. This, and every write made with the cookie, needs the header `X-Requested-With: assay`.",
    permission: "none",
    form: {
      email: personFieldsSchema.shape.email,
      password: shortText.meta({ format: "password" }),
      person_id: integer.describe("One of the `choices` of an earlier answer").optional(),
      code: codeField,
    },
    answer: {
      session: sessionSchema.nullable().describe("Null when there are `choices`, or with `needs_code`"),
      needs_code: z.boolean().describe("The password is right. Send it again with `code`"),
      choices: z
        .array(z.object({ person_id: z.int(), ...organizationSchema.shape }))
        .describe("The accounts to choose from, if the email and password open several"),
    },
    async handle(call) {
      const { db, form } = call;
      await admit(call.request);
      await countAttemptOn(form.email);
      const opened = await accountsOpenedBy(db, form.email, form.password);
      const accounts = opened.filter(({ id }) => id === (form.person_id ?? id));
      const [person] = accounts;
      if (!person) throw wrongCredentials();
      if (accounts.length > 1) {
        const choices = accounts.map(async (each) => ({
          person_id: each.id,
          ...(await organizationView(db, each)),
        }));
        return { session: null, needs_code: false, choices: await Promise.all(choices) };
      }
      if (hasSecondFactor(person) && !form.code) return { session: null, needs_code: true, choices: [] };
      await confirmCode(call.services, person, form.code);
      const session = await enter(call, person, (change) => requireSamePassword(change, person));
      return { session, needs_code: false, choices: [] };
    },
  }),
  route({
    name: "forgotPassword",
    method: "POST",
    path: "/v0/session/forgot_password",
    tag: "Signing in",
    summary: "Ask for a link to set a new password",
    description:
      "The answer is the same whether or not anyone has this email. With mail off, nothing is sent.",
    permission: "none",
    form: { email: personFieldsSchema.shape.email },
    answer: {},
    async handle({ form, request, services }) {
      await admit(request);
      await countResetOf(form.email);
      if (!services.mailer) return {};
      // Runs after the response, whose timing would otherwise reveal whether the address has an account.
      setImmediate(() =>
        mailResetLinks(services, form.email).catch((err: unknown) =>
          request.log.error({ err }, "could not queue a password reset"),
        ),
      );
      return {};
    },
  }),
  route({
    name: "readSignInLink",
    method: "POST",
    path: "/v0/session/link",
    tag: "Signing in",
    summary: "See whom a link is for",
    description: "Does not use the link up. It is a POST to keep the token out of addresses.",
    permission: "none",
    form: { token },
    answer: {
      email: z.string(),
      name: z.string(),
      has_password: z.boolean(),
      needs_code: z.boolean(),
      ...organizationSchema.shape,
    },
    async handle({ db, form, request }) {
      await admit(request);
      const person = await getLinkHolder(db, form.token);
      const { email, name } = person;
      return {
        email,
        name,
        has_password: person.password_hash !== null,
        needs_code: hasSecondFactor(person),
        ...(await organizationView(db, person)),
      };
    },
  }),
  route({
    name: "setPassword",
    method: "POST",
    path: "/v0/session/link/password",
    tag: "Signing in",
    summary: "Use a link to set a password",
    description: "Signs the person in, and ends their other sessions.",
    permission: "none",
    form: { token, password: newPassword, code: codeField },
    answer: { session: sessionSchema },
    async handle(call) {
      const { db, form } = call;
      await admit(call.request);
      const person = await getLinkHolder(db, form.token);
      await confirmCode(call.services, person, form.code);
      const hash = await hashPasswordFor(db, person, form.password);
      // The link is looked up again under the lock, where only one of two uses finds it.
      const session = await enter(call, person, async (change) =>
        setPassword(change, await getLinkHolder(change.db, form.token), hash),
      );
      return { session };
    },
  }),
];

async function admit(request: FastifyRequest): Promise<void> {
  requireSameOrigin(request);
  await countAttemptFrom(request.ip);
}

/** Starts a session in the same transaction as `prove`, which throws if the person may not have one. */
async function enter(
  { services, request, reply }: Pick<Call<never, never, never, never>, "services" | "request" | "reply">,
  person: PersonRow,
  prove: Work<void>,
): Promise<z.output<typeof sessionSchema>> {
  const device = {
    address: request.ip,
    user_agent: request.headers["user-agent"]?.slice(0, MAX_NAME_LENGTH) ?? "",
  };
  const { cookie, session } = await services.writer.write(callerOf(person), async (change) => {
    if (!change.lab.enabled) throw labDisabled();
    await prove(change);
    const cookie = await startSession(change, person, device);
    return { cookie, session: await sessionView(change.db, await getPerson(change.db, change, person.id)) };
  });
  writeCookie(reply, services.links.origin(), cookie);
  return session;
}
