import { type Kysely, sql } from "kysely";
import { expect, inject, onTestFinished, test } from "vitest";
import { attemptsOf } from "../../src/lab/outbox/queue/attempts.ts";
import type { Attempt, Sent } from "../../src/lab/outbox/queue/channel.ts";
import { renewClaim } from "../../src/lab/outbox/queue/claims.ts";
import { cancelUnsent, enqueue } from "../../src/lab/outbox/queue/queue.ts";
import { startSenders } from "../../src/lab/outbox/queue/senders.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { applyMigrations, migrate } from "../../src/platform/database/migrate.ts";
import { MIGRATIONS } from "../../src/platform/database/migrations/index.ts";
import { openDatabase } from "../../src/platform/database/open-database.ts";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { createDatabase } from "../support/postgres.ts";
import { useService } from "../support/service.ts";
import { eventually } from "../support/webhooks.ts";

const service = useService();

/** A channel of the test's own. The service has no mail server, so it leaves `email` alone. */
async function channelThat(send: (attempt: Attempt) => Promise<Sent> | Sent) {
  const { database, log, writer } = service.services;
  const lab = await service.newLab();
  onTestFinished(startSenders(database, log, { email: { atOnce: 4, send: async (a) => send(a) } }).stop);
  const write = (work) => writer.write(operatorOf(lab.id), work);
  const rows = acrossLabs(database.read).selectFrom("deliveries").selectAll().where("lab_id", "=", lab.id);
  return {
    lab,
    write,
    queue: (body: string, more = {}) =>
      write((change) => enqueue(change, { channel: "email", to: lab.id, type: "note", body, ...more })),
    states: async () => (await rows.orderBy("id").execute()).map(({ state }) => state),
  };
}

test("a channel chooses when to run again, sees earlier outcomes, and can fail for good", async () => {
  const seen: string[][] = [];
  const { lab, queue, states } = await channelThat(({ earlier }) => {
    seen.push(earlier.map(({ outcome }) => outcome));
    return earlier.length === 0
      ? { outcome: "unknown", retry: { at: Date.now() } }
      : { outcome: "failed", error: "Refused", retry: "never" };
  });
  const { id } = await queue("one");
  await eventually(async () => expect(await states()).toEqual(["failed"]));
  expect(seen).toEqual([[], ["unknown"]]);
  expect((await lab.ok.get("/v0/labs/deliveries")).deliveries).toEqual([]);
  expect((await lab.get(`/v0/labs/delivery/${id}`)).status).toBe(404);
});

test("a sample's ordered messages wait for each other, and a canceled one is no longer held", async () => {
  const attempts: Attempt[] = [];
  const { queue, states, write } = await channelThat((attempt) => {
    attempts.push(attempt);
    const waits = attempt.delivery.type === "stuck";
    return waits ? { outcome: "failed", retry: { at: Date.now() + 3_600_000 } } : { outcome: "delivered" };
  });
  await queue("first", { type: "stuck", sample_id: "A", in_order: true });
  await queue("second", { sample_id: "A", in_order: true });
  await queue("other", { sample_id: "B", in_order: true });
  await eventually(async () => expect(await states()).toEqual(["pending", "pending", "delivered"]));
  await write((change) => cancelUnsent(change, { sample_id: "A", type: "stuck" }, "Withdrawn"));
  await eventually(async () => expect(await states()).toEqual(["canceled", "delivered", "delivered"]));
  expect(attempts.map(({ delivery }) => delivery.body)).toEqual(["first", "other", "second"]);
  expect(await renewClaim(service.services.database, attempts[0].delivery)).toBe(false);
});

test("deliveries from before there were channels keep their ids, attempts and order", async () => {
  const postgres = inject("postgresUrl");
  const databaseUrl = postgres && (await createDatabase(postgres));
  const database = await openDatabase({ data: `${service.options.data}/old`, databaseUrl });
  onTestFinished(database.close);
  const { id: _, ...lab } = await service
    .newLab()
    .then(({ id }) =>
      service.services.database.read
        .selectFrom("labs")
        .selectAll()
        .where("id", "=", id)
        .executeTakeFirstOrThrow(),
    );
  await database.transaction(async (db) => {
    await applyMigrations(db, database.dialect, MIGRATIONS.slice(0, 5));
    const tables = await (db as Kysely<unknown>).introspection.getTables();
    const columns = tables.find(({ name }) => name === "labs").columns.filter(({ name }) => name in lab);
    await db
      .insertInto("labs")
      .values(Object.fromEntries(columns.map(({ name }) => [name, lab[name]])))
      .execute();
    await sql`insert into webhooks (id, lab_id, created_at, deleted, sealed_secret, events, url)
      values (7, 1, '', 0, '', '[]', '')`.execute(db);
    await sql`insert into deliveries
      (id, lab_id, webhook_id, message_id, type, state, created_at, queued_at, tries, attempt_count, body) values
      (4, 1, 7, 'a', 'order.created', 'failed', '', '', 1, 1, '{}'),
      (9, 1, 7, 'b', 'regulator_report.ready', 'pending', '', '', 0, 0, '{}')`.execute(db);
    await sql`insert into delivery_attempts (delivery_id, number, started_at, outcome) values (4, 1, '', 'failed')`.execute(
      db,
    );
  });
  await migrate(database);
  const webhook = { channel: "webhook", webhook_id: 7, destination: "webhook:7" };
  expect(
    await acrossLabs(database.read).selectFrom("deliveries").selectAll().orderBy("id").execute(),
  ).toMatchObject([
    { ...webhook, id: 4, in_order: 0, kept: 0 },
    { ...webhook, id: 9, in_order: 1, kept: 1 },
  ]);
  expect(await attemptsOf(database.read, { id: 4 })).toMatchObject([{ outcome: "failed" }]);
});
