import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { ofLab, ownedBy } from "../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { integer } from "../../platform/forms/scalars.ts";
import { emailAddress } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { createRateLimit } from "../../platform/http/traffic/rate-limit.ts";
import type { Services } from "../../platform/services.ts";
import { attemptSchema, attemptsOf, attemptView } from "../outbox/queue/attempts.ts";
import { queuedAt } from "../outbox/queue/queue.ts";
import { DELIVERY_STATES } from "../outbox/queue/states.ts";
import type { DeliveryRow } from "../outbox/tables.ts";
import { LETTER_TYPES, letterOf, subjectOf } from "./letter.ts";
import { queueLetter } from "./queue-letters.ts";

const emailSchema = z
  .object({
    id: z.int(),
    type: z.enum(LETTER_TYPES),
    to: z
      .string()
      .describe("Where it was last sent or tried. A notice goes to its contact's address of that moment"),
    subject: z.string(),
    order_id: z.string().nullable(),
    state: z.enum(DELIVERY_STATES).describe("`delivered`: the mail server took it"),
    attempt_count: z.int(),
    last_error: z.string().nullable(),
    date_created: z.string(),
    next_attempt: z.string().nullable(),
  })
  .meta({ id: "Email" });

const common = { tag: "Email", permission: "settings.manage" } as const;
const tests = createRateLimit(20, "test messages for one lab", 3600);

function emailView(delivery: DeliveryRow): z.output<typeof emailSchema> {
  const { id, order_id, state, attempt_count, last_error, created_at, due_at } = delivery;
  const letter = letterOf(delivery);
  const about = {
    type: letter.type,
    to: letter.to.address,
    subject: letter.subject ?? subjectOf(letter),
    order_id,
  };
  return { id, ...about, state, attempt_count, last_error, date_created: created_at, next_attempt: due_at };
}

function emailsOf(db: Db, scope: Scope) {
  return ownedBy(db, scope).selectFrom("deliveries").selectAll().where("channel", "=", "email");
}

function getEmail(db: Db, scope: Scope, id: number): Promise<DeliveryRow> {
  return emailsOf(db, scope)
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("email"));
}

function requireMail({ mailer }: Services): void {
  if (!mailer) throw invalidRequest("Mail is off. Ask the service's operator to turn it on.");
}

export const emailRoutes: Route[] = [
  route({
    name: "getMail",
    method: "GET",
    path: "/v0/mail",
    tag: "Email",
    summary: "See whether this service sends email",
    permission: "none",
    answer: { enabled: z.boolean() },
    handle: ({ services }) => ({ enabled: services.mailer !== null }),
  }),
  route({
    ...common,
    name: "listEmails",
    method: "GET",
    path: "/v0/labs/emails",
    summary: "List the emails of the last 30 days",
    query: { state: z.enum(DELIVERY_STATES).optional(), ...pageFields },
    answer: { emails: z.array(emailSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const all = emailsOf(db, caller);
      const chosen = query.state ? all.where("state", "=", query.state) : all;
      const { items, paging } = await readPage(chosen, "id", ({ id }) => id, query);
      return { emails: items.map(emailView), ...paging };
    },
  }),
  route({
    ...common,
    name: "getEmail",
    method: "GET",
    path: "/v0/labs/email/{id}",
    summary: "Read an email's state and every attempt",
    params: { id: integer },
    answer: { email: emailSchema, attempts: z.array(attemptSchema) },
    async handle({ db, caller, params }) {
      const delivery = await getEmail(db, caller, params.id);
      return { email: emailView(delivery), attempts: (await attemptsOf(db, delivery)).map(attemptView) };
    },
  }),
  route({
    ...common,
    name: "sendTestEmail",
    method: "POST",
    path: "/v0/labs/emails/test",
    summary: "Queue a test email",
    form: { to: emailAddress },
    answer: { email: emailSchema },
    async handle({ caller, form, services, write }) {
      requireMail(services);
      await tests.count(String(caller.labId));
      return write(async (change) => {
        const delivery = await queueLetter(change, { type: "test", to: { name: "", address: form.to } });
        change.audit({ action: "email.tested", id: delivery.id, details: { email: form.to } });
        return { email: emailView(delivery) };
      });
    },
  }),
  route({
    ...common,
    name: "resendEmail",
    method: "POST",
    path: "/v0/labs/email/{id}/resend",
    summary: "Queue a failed email again",
    params: { id: integer },
    answer: { email: emailSchema },
    handle: ({ params: { id }, services, write }) =>
      write(async (change) => {
        const delivery = await getEmail(change.db, change, id);
        requireMail(services);
        if (delivery.state !== "failed") throw invalidRequest("Only a failed email can be sent again.");
        const queued = queuedAt(change.now);
        await ofLab(change.db, change.labId)
          .updateTable("deliveries")
          .set(queued)
          .where("id", "=", id)
          .execute();
        change.audit({ action: "email.resent", id });
        return { email: emailView({ ...delivery, ...queued }) };
      }),
  }),
];
