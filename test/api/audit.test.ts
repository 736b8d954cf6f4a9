import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { lead } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";

const service = useService();

describe("reading the trail", () => {
  test("a sample's says who changed what, when and why, with its order's entries and no others", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder([{ name: "Old name" }, { name: "Neighbour" }]);
    const { id } = order.samples[0];
    await lab.ok.patch(`/v0/labs/sample/${id}`, { name: "New name" });
    await lab.ok.post(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories: lead(12), skip_coa: true },
      publish_data: true,
    });
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Mislabelled jar" });

    const { entries } = await lab.ok.get(`/v0/labs/sample/${id}/audit`);
    expect(entries.map(({ action }) => action)).toEqual([
      "sample.withdrawn",
      "sample.published",
      "sample.results_submitted",
      "sample.edited",
      "sample.created",
      "order.created",
    ]);
    expect(entries[0].reason).toBe("Mislabelled jar");
    expect(entries[3]).toMatchObject({
      actor: { type: "key", id: String(lab.key.id) },
      subject: { type: "sample", id },
      changes: { name: { from: "Old name", to: "New name" } },
      date_created: expect.stringMatching(/^\d{4}-.*Z$/),
    });
  });

  test("an entry names its subject as it was called then, and whose it was", async () => {
    const lab = await service.newLab();
    const client = { id: lab.client.id, name: "Made-up Farm" };
    const { id } = (await lab.newOrder([{ name: "Old name" }])).samples[0];
    const who = { name: "Pat Grower", email: `pat@${lab.id}.example`, role: "admin", client_id: client.id };
    const admin = await newPerson(service, lab, "admin");
    const { person } = await admin.ok.post("/v0/labs/people", who);
    await admin.ok.delete(`/v0/labs/person/${person.id}`);
    await lab.ok.patch(`/v0/labs/client/${client.id}`, { name: "Renamed Farm" });
    await lab.ok.patch(`/v0/labs/sample/${id}`, { name: "New name" });
    await admin.ok.post("/v0/labs/keys", { name: "Bench" });

    const { entries } = await lab.ok.get("/v0/labs/audit");
    expect(entries.filter(({ subject }) => !subject.name)).toEqual([]);
    expect(
      Object.fromEntries(entries.reverse().map(({ action, subject }) => [action, subject])),
    ).toMatchObject({
      "sample.created": { name: "Old name", client },
      "person.removed": { name: "Pat Grower", client },
      "sample.edited": { name: "New name", client: { ...client, name: "Renamed Farm" } },
      "key.created": { name: "Bench", client: null },
    });
    const rows = parse(await lab.ok.get("/v0/labs/audit/export"), { bom: true, columns: true });
    expect(rows).toContainEqual(
      expect.objectContaining({
        action: "person.removed",
        subject_name: "Pat Grower",
        client_name: client.name,
      }),
    );
  });

  test("the lab's pages without gaps, filters, and holds nothing of another lab or any secret", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    const foreign = await other.newSample();
    await lab.newOrder([{}, {}, {}]);
    const all = await lab.get("/v0/labs/audit");
    const { entries, head } = all.body;
    expect(entries.map(({ seq }) => seq)).toEqual([8, 7, 6, 5, 4, 3, 2, 1]);
    expect(head).toBe(`8:${entries[0].hash}`);
    expect(all.text).not.toMatch(new RegExp(`${other.code}|${lab.key.api_key}|${lab.key.api_secret}`));

    const numbers = async (query) =>
      (await lab.ok.get("/v0/labs/audit", query)).entries.map(({ seq }) => seq);
    const { next_cursor } = await lab.ok.get("/v0/labs/audit", { limit: 5 });
    expect(await numbers({ cursor: next_cursor })).toEqual([3, 2, 1]);
    expect(await numbers({ action: "sample.created" })).toEqual([8, 7, 6]);
    expect(await numbers({ subject_type: "client", subject_id: lab.client.id })).toEqual([3]);
    expect(await numbers({ actor_type: "operator" })).toEqual([4, 2, 1]);
    expect(await numbers({ since: entries[0].date_created, actor_id: lab.key.id })).toContain(8);
    expect(await numbers({ since: "2999-01-01T00:00:00Z" })).toEqual([]);
    expect(await numbers({ until: entries[7].date_created })).toEqual([]);

    expect((await lab.get("/v0/labs/audit", { sample_id: foreign })).status).toBe(404);
    expect((await lab.client.get("/v0/labs/audit")).status).toBe(403);
  });

  test("a period has exactly its entries, however long it is and though a clock was put back", async () => {
    const lab = await service.newLab();
    for (let orders = 0; orders < 3; orders++) await lab.newOrder(Array(340).fill({}));
    await service.services.database.transaction((db) =>
      acrossLabs(db)
        .updateTable("audit_entries")
        .set({ at: "2001-02-03T00:00:00.000Z" })
        .where("lab_id", "=", lab.id)
        .where("seq", "in", [2, 1020])
        .execute(),
    );
    const numbers = async (query) =>
      (await lab.ok.get("/v0/labs/audit", query)).entries.map(({ seq }) => seq);
    const [before, after] = ["2001-01-01T00:00:00Z", "2002-01-01T00:00:00Z"];

    expect(await numbers({ until: after })).toEqual([1020, 2]);
    expect(await numbers({ since: before, until: after })).toEqual([1020, 2]);
    expect(await numbers({ since: after, limit: 8 })).toEqual([
      1027, 1026, 1025, 1024, 1023, 1022, 1021, 1019,
    ]);
    expect(await numbers({ since: after, until: "2999-01-01T00:00:00Z", start: 1022 })).toEqual([4, 3, 1]);
  });

  test("a refused change and a rehearsal leave no entry", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const { head } = await lab.ok.get("/v0/labs/audit");
    expect((await lab.patch(`/v0/labs/sample/${id}`, { name: "Fine", batch_size: "heavy" })).status).toBe(
      400,
    );
    await lab.submit(id, lead(12), { validate_only: true });
    expect((await lab.ok.get("/v0/labs/audit")).head).toBe(head);
  });
});

test("the export has every entry oldest first, shows the head, and keeps text from becoming a formula", async () => {
  const lab = await service.newLab();
  const order = await lab.newOrder(Array.from({ length: 450 }, () => ({})));
  await lab.ok.post(`/v0/labs/order/${order.id}/status/cancel`, { message: '=1+1, "Ñandú"\nsaid' });
  const { head } = await lab.ok.get("/v0/labs/audit");
  const rowsOf = async (query = {}): Promise<Record<string, string>[]> =>
    parse(await lab.ok.get("/v0/labs/audit/export", query), { columns: true, bom: true });

  const rows = await rowsOf();
  expect(rows.map(({ seq }) => Number(seq))).toEqual(Array.from({ length: 456 }, (_, index) => index + 1));
  expect(rows.at(-1)).toMatchObject({ hash: head.split(":")[1], reason: `'=1+1, "Ñandú"\nsaid` });
  expect(JSON.parse(rows[455].changes)).toEqual({ status_id: { from: 2, to: 0 } });
  expect(await rowsOf({ sample_id: order.samples[7].id })).toMatchObject([
    { action: "order.created", head },
    { action: "sample.created", head },
    { action: "order.status_changed", head },
  ]);
});
