import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { forgetOldDeliveries } from "../../src/lab/outbox/queue/forget.ts";
import { sendTestMessage } from "../../src/lab/outbox/webhooks/deliveries.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { startServer } from "../../src/server.ts";
import { lead } from "../support/lab.ts";
import { startReceiver } from "../support/receiver.ts";
import { useService } from "../support/service.ts";
import { eventually, LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });

const LONG_AGO = "2020-01-01T00:00:00.000Z";

function backdate(table: "deliveries" | "webhooks", id: number, columns: object) {
  return service.services.database.transaction((db) =>
    db.updateTable(table).set(columns).where("id", "=", id).execute(),
  );
}

describe("events", () => {
  test("reach the lab and the client concerned; drafts and refusals make none", async () => {
    const lab = await service.newLab();
    const [ofLab, ofClient] = [await subscribe(lab), await subscribe(lab.client)];
    const strangers = [await subscribe(await lab.newClient()), await subscribe(await service.newLab())];
    const { id: order_id, samples } = await lab.newOrder();
    const sample_id = samples[0].id;
    await lab.ok.post(`/v0/labs/order/${order_id}/status/verify`);
    await lab.submit(sample_id, lead(900));
    await lab.submit(sample_id, lead(1), { publish_data: true, validate_only: true });
    expect((await lab.post(`/v0/labs/order/${order_id}/status/verify`)).status).toBe(400);
    expect(await ofClient.deliveries()).toHaveLength(2);
    await lab.ok.post(`/v0/labs/sample/${sample_id}/publish`);
    await ofLab.settled();
    await lab.ok.post(`/v0/labs/sample/${sample_id}/withdraw`, { reason: "Mixed up" });

    const timestamp = expect.stringMatching(/^\d{4}-.*Z$/);
    const shared = [
      { type: "order.created", timestamp, data: { order_id, status: 2 } },
      { type: "order.status_changed", timestamp, data: { order_id, status: 3 } },
      { type: "sample.published", timestamp, data: { order_id, sample_id, version: 1, status: 2 } },
      { type: "sample.withdrawn", timestamp, data: { order_id, sample_id, version: 1, status: null } },
    ];
    const byType = (events) => events.toSorted((a, b) => a.type.localeCompare(b.type));
    expect(byType(await ofClient.settled())).toEqual(shared);
    expect(byType(await ofLab.settled())).toMatchObject(
      byType([...shared, { type: "regulator_report.ready" }]),
    );
    for (const stranger of strangers) expect(await stranger.deliveries()).toEqual([]);
  });

  test("go only where they were asked for", async () => {
    const lab = await service.newLab();
    const hook = await subscribe(lab, "sample.withdrawn");
    await lab.newOrder();
    await lab.ok.patch(hook.path, { events: "order.created" });
    const order = await lab.newOrder();
    expect(await hook.settled()).toMatchObject([{ data: { order_id: order.id } }]);
  });

  test("wait while their lab is disabled", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    const [held, running] = [await subscribe(lab), await subscribe(other)];
    await service.services.writer.write(operatorOf(lab.id), async (change) => {
      await sendTestMessage(change, held.webhook.id);
      await change.db.updateTable("labs").set({ enabled: 0 }).where("id", "=", lab.id).execute();
    });
    await other.newOrder();
    expect(await running.settled()).toHaveLength(1);
    expect(held.received).toEqual([]);
    await service.services.database.transaction((db) =>
      db.updateTable("labs").set({ enabled: 1 }).where("id", "=", lab.id).execute(),
    );
    await eventually(() => expect(held.received).toHaveLength(1));
  });

  test("are sent once when two servers work the outbox", async () => {
    const second = await startServer(service.options);
    onTestFinished(second.close);
    const lab = await service.newLab();
    const hook = await subscribe(lab, "order.created");
    const orders = await Promise.all(Array.from({ length: 60 }, () => lab.newOrder()));
    const heard = (await hook.settled()).map(({ data }) => data.order_id);
    expect(heard.sort()).toEqual(orders.map(({ id }) => id).sort());
  });
});

describe("a receiver that", () => {
  test("fails is tried again under the same id, and every attempt shows", async () => {
    const lab = await service.newLab();
    const hook = await subscribe(lab, undefined, (r, _, count) =>
      r.writeHead(count === 1 ? 500 : 204).end("Down\0"),
    );
    const { delivery } = await lab.ok.post(`${hook.path}/test`);
    expect(await hook.settled()).toMatchObject([{ type: "webhook.test" }, { type: "webhook.test" }]);
    expect(hook.received.map(({ headers }) => headers["webhook-id"])).toEqual(
      Array(2).fill(delivery.message_id),
    );
    expect(await hook.delivery(delivery.id)).toMatchObject({
      state: "delivered",
      next_attempt: null,
      body: hook.received[0]?.body,
      attempts: [
        { number: 1, outcome: "failed", http_status: 500, response: "Down" },
        { number: 2, outcome: "delivered", http_status: 204, error: null },
      ],
    });
  });

  test("sends Retry-After is left alone that long, and given up after three days", async () => {
    const { client } = await service.newLab();
    const hook = await subscribe(client, undefined, (r) =>
      r.writeHead(429, { "retry-after": "3600" }).end("Inside"),
    );
    const { id } = (await client.ok.post(`${hook.path}/test`)).delivery;
    await eventually(async () => expect((await hook.delivery(id)).last_error).toContain("429"));
    const { next_attempt, attempts } = await hook.delivery(id);
    expect(Date.parse(next_attempt) - Date.parse(attempts[0].date_started)).toBeGreaterThanOrEqual(3_600_000);
    expect(attempts).toMatchObject([{ response: null }]);

    await backdate("deliveries", id, { due_at: LONG_AGO, queued_at: LONG_AGO });
    await hook.settled();
    expect(await hook.delivery(id)).toMatchObject({ state: "failed", attempt_count: 2 });

    await client.ok.post(`/v0/clients/delivery/${id}/resend`);
    await eventually(async () => expect((await hook.delivery(id)).attempts[2]?.http_status).toBe(429));
    expect((await hook.delivery(id)).state).toBe("pending");
  });

  test("redirects is not followed", async () => {
    const lab = await service.newLab();
    const target = await startReceiver();
    const hook = await subscribe(lab, undefined, (r) => r.writeHead(307, { location: target.url }).end());
    await lab.ok.post(`${hook.path}/test`);
    await eventually(async () => expect((await hook.deliveries())[0].last_error).toContain("not followed"));
    expect(target.received).toEqual([]);
    await lab.ok.delete(hook.path);
    expect(await hook.deliveries()).toMatchObject([{ state: "canceled" }]);
  });

  test("answers 410 is disabled, and can catch up later", async () => {
    const lab = await service.newLab();
    const hook = await subscribe(lab, "order.created", (r, _, count) =>
      r.writeHead(count === 1 ? 410 : 200).end(),
    );
    await lab.newOrder();
    await hook.settled();
    await lab.newOrder();
    expect((await lab.ok.get(hook.path)).webhook).toMatchObject({
      enabled: false,
      disabled_reason: expect.stringContaining("410"),
    });
    expect(await hook.deliveries()).toMatchObject([
      { state: "failed" },
      { state: "failed", attempt_count: 0 },
    ]);
    expect((await lab.post(`${hook.path}/resend`)).body.error_message).toContain("Switch it on");

    await lab.ok.patch(hook.path, { enabled: true });
    expect((await lab.ok.post(`${hook.path}/resend`)).resent).toBe(2);
    expect(await hook.settled()).toHaveLength(3);
  });

  test("hangs delays no other", async () => {
    const lab = await service.newLab();
    const hanging = await subscribe(lab, "order.created", () => {});
    const prompt = await subscribe(lab, "order.created");
    await Promise.all(Array.from({ length: 20 }, () => lab.newOrder()));
    expect(await prompt.settled()).toHaveLength(20);
    await eventually(() => expect(hanging.received).toHaveLength(8));
    expect((await hanging.deliveries()).filter(({ last_error }) => last_error)).toEqual([]);
    await lab.ok.delete(hanging.path);
  });
});

describe("a secret", () => {
  test("signs beside its successor until the overlap ends", async () => {
    const lab = await service.newLab();
    const hook = await subscribe(lab);
    const rotate = async (form = {}) =>
      (await lab.ok.post(`${hook.path}/rotate_secret`, form)).webhook.secret;
    const secrets = [hook.webhook.secret, await rotate()];
    async function verifying() {
      const count = hook.received.length;
      await lab.ok.post(`${hook.path}/test`);
      await eventually(() => expect(hook.received).toHaveLength(count + 1));
      const { body, headers } = hook.received[count];
      const checks = secrets.map(async (secret) => new Webhook(secret).verify(body, headers));
      return (await Promise.allSettled(checks)).map(({ status }) => status === "fulfilled");
    }
    expect(await verifying()).toEqual([true, true]);
    await backdate("webhooks", hook.webhook.id, { old_secret_until: LONG_AGO });
    expect(await verifying()).toEqual([false, true]);
    secrets.push(await rotate({ overlap_seconds: 0 }));
    expect(await verifying()).toEqual([false, false, true]);
  });

  test("is shown once and stored sealed, and the trail holds no token from the URL", async () => {
    const lab = await service.newLab();
    const { webhook } = await subscribe(lab);
    const { read } = service.services.database;
    const trail = JSON.stringify(
      await read.selectFrom("audit_entries").selectAll().where("lab_id", "=", lab.id).execute(),
    );
    const stored = JSON.stringify(await read.selectFrom("webhooks").selectAll().execute());
    expect(webhook.secret).toMatch(/^whsec_/);
    expect(trail + stored + (await lab.get("/v0/labs/webhooks")).text).not.toContain(webhook.secret.slice(6));
    expect(trail).toContain("webhook.created");
    expect(trail).not.toContain("hush");
  });
});

describe("managing", () => {
  test.each([
    [{ url: "lims.example" }, "url"],
    [{ url: "http://127.0.0.2:9/" }, "url"],
    [{ url: "http://a:b@127.0.0.1:9/" }, "url"],
    [{ url: "http://127.0.0.1:9/", events: "" }, "events"],
    [{ url: "http://127.0.0.1:9/", events: "sample.drafted" }, "events"],
    [{ url: "http://127.0.0.1:9/", events: "regulator_report.ready" }, "events"],
  ])("a client's %j is refused", async (form, field) => {
    const { client } = await service.newLab();
    expect(Object.keys((await client.post("/v0/clients/webhooks", form)).body.error_details)).toEqual([
      field,
    ]);
    expect((await client.ok.get("/v0/clients/webhooks")).webhooks).toEqual([]);
  });

  test("a client's webhooks and deliveries are its own, hidden even from its lab", async () => {
    const lab = await service.newLab();
    const { webhook, path } = await subscribe(lab.client);
    const { delivery } = await lab.client.ok.post(`${path}/test`);
    for (const [other, root] of [
      [lab, "/v0/labs"],
      [await lab.newClient(), "/v0/clients"],
    ] as const) {
      expect((await other.ok.get(`${root}/webhooks`)).webhooks).toEqual([]);
      expect((await other.ok.get(`${root}/deliveries`, { webhook_id: webhook.id })).deliveries).toEqual([]);
      expect((await other.delete(`${root}/webhook/${webhook.id}`)).status).toBe(404);
      expect((await other.post(`${root}/delivery/${delivery.id}/resend`)).status).toBe(404);
    }
  });

  test("an organisation has at most 20 webhooks", async () => {
    const lab = await service.newLab();
    const { url, path } = await subscribe(lab);
    for (let count = 1; count < 20; count++) await lab.ok.post("/v0/labs/webhooks", { url });
    expect((await lab.post("/v0/labs/webhooks", { url })).body.error_message).toContain("at most 20");
    await lab.ok.delete(path);
    expect((await lab.post("/v0/labs/webhooks", { url })).status).toBe(200);
  });

  test("old deliveries are forgotten, but no regulator's report is", async () => {
    const lab = await service.newLab();
    const hook = await subscribe(lab);
    await lab.submit(await lab.newSample(), lead(1), { publish_data: true });
    await hook.settled();
    for (const { id } of (await hook.deliveries()).slice(1))
      await backdate("deliveries", id, { queued_at: LONG_AGO });
    await forgetOldDeliveries(service.services.database);
    expect((await hook.deliveries()).map(({ type }) => type)).toEqual([
      "order.created",
      "regulator_report.ready",
    ]);
  });
});
