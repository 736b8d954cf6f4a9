import { once } from "node:events";
import { createServer } from "node:http";
import { beforeAll, expect, test, vi } from "vitest";
import { enqueue } from "../../src/lab/outbox/queue/queue.ts";
import { countPendingDeliveries } from "../../src/lab/outbox/worker.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import type { Api } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { OPERATIONS, type Operation, pathsOf, requiredFields } from "../support/operations.ts";
import { newPerson } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";
import { pdfSaying, png } from "../support/uploads.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });

/** Is in every record of the one whose records must stay unseen. */
const MARK = "Confidential";
const FILE = { files: { file: { filename: `${MARK}.png`, bytes: png() } } };

let owner: TestLab;
let known: Record<string, unknown>;
let ids: { order: string; sample: string; files: string[]; email: number };
let admins: { lab: Api; client: Api };

/** Gives a lab and its client one of everything. They come first in the store, so their integer ids are 1 and 2. */
beforeAll(async () => {
  const receiver = createServer((_request, response) => response.end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  owner = await service.newLab({ name: `Lab ${MARK}`, regulator: "or", license_number: "LAB-1" });
  const clientId = owner.client.id;
  admins = {
    lab: await newPerson(service, owner, "admin", { name: MARK }),
    client: await newPerson(service, owner, "admin", { name: MARK, clientId }),
  };
  await owner.ok.patch(`/v0/labs/client/${clientId}`, { name: MARK });
  for (const [side, admin] of Object.entries(admins)) {
    await admin.ok.post(`/v0/${side}s/webhooks`, {
      url: `http://127.0.0.1:${(receiver.address() as any).port}/${MARK}`,
      events: "sample.published",
    });
  }
  const limits = [{ category: "metals", name: "lead", units: "ppb", limit: "500" }];
  await owner.ok.post("/v0/labs/limitsets", { name: MARK, limits });
  await owner.ok.post("/v0/labs/reportformats", { name: MARK });
  await owner.ok.post("/v0/labs/testpackages", { name: MARK, test_type_ids: "7", limit_set_ids: "1" });
  const tests = [{ name: MARK, compound: "lead", units: "ppm" }];
  await owner.ok.post("/v0/labs/metrc/mappings", { test_package_id: 1, tests });
  const parts = [{ name: "lead", factor: "1" }];
  await owner.ok.post("/v0/labs/sums", { name: "own_sum", display_name: MARK, category: "metals", parts });
  await owner.ok.post("/v0/labs/aliases", { printed: MARK, compound: "lead" });
  await owner.ok.post("/v0/labs/importprofiles", { name: MARK, settings: { headings: [MARK] } });

  const marked = {
    name: MARK,
    lims_id: MARK,
    batch_id: MARK,
    regulator_sample_id: MARK,
    test_package_ids: [1],
  };
  const order = await owner.newOrder([marked], { status_id: 3, lims_id: MARK, comments: MARK });
  const sample = order.samples[0].id;
  // Before publishing, or the sample would need a reissue and have no filing to download.
  const photo = (await owner.ok.post(`/v0/labs/sample/${sample}/image`, {}, FILE)).file.id;
  await owner.submit(sample, lead(1), { publish_data: true });
  await owner.submit(sample, lead(2));
  const method_id = await newMethod(owner, { name: MARK });
  for (const kind of ["instruments", "lots"]) await owner.ok.post(`/v0/labs/${kind}`, { name: MARK });
  await (await newBatch(owner, method_id, [sample], { name: MARK, instrument_id: 1, lot_ids: 2 })).run();
  const files = [photo];
  for (const path of [`order/${order.id}/document`, "lab/logo"]) {
    files.push((await owner.ok.post(`/v0/labs/${path}`, {}, FILE)).file.id);
  }
  await owner.ok.post(`/v0/labs/client/${clientId}/contacts`, { name: MARK, email: "pat@example.com" });
  await owner.ok.post(`/v0/labs/client/${clientId}/licenses`, { license_number: `${MARK}-1` });
  await owner.ok.post("/v0/labs/priorities", { name: MARK, turnaround_days: 1 });
  const body = JSON.stringify({ type: "test", to: { name: MARK, address: MARK } });
  const email = await service.services.writer.write(operatorOf(owner.id), (change) =>
    enqueue(change, { channel: "email", to: owner.id, type: "test", body, refusal: MARK }),
  );
  ids = { order: order.id, sample, files, email: email.id };
  known = {
    test_results: { categories: lead(3) },
    order: { client_id: clientId, samples: [{ name: "x", type_id: 1, test_package_ids: [1] }] },
    client_id: clientId,
    order_id: order.id,
    sample_id: sample,
    sample,
    webhook_id: 1,
    email: "sam@example.com",
    method_id,
    sample_ids: sample,
    source_id: (await owner.ok.post("/v0/labs/results/source", {}, FILE)).source_id,
    replicate_of: sample,
    rows: [{ sample_id: sample, mass_g: "0.5" }],
    compound: "lead",
    results: [{ name: "lead", finding: "not_detected" }],
    limit_set_ids: 1,
    report_format_id: 1,
    order_ids: order.id,
    test_package_id: 1,
    tests,
    ...Object.fromEntries(["q", "lims_id", "batch_id", "regulator_sample_id"].map((name) => [name, MARK])),
  };
  // What happens by itself must be over before anything is compared.
  await fetch((await owner.read(sample)).coa.url);
  await vi.waitUntil(
    async () => (await countPendingDeliveries(service.services.database.read)) === 0,
    30_000,
  );
  return () => void receiver.close();
});

/** Calls a route with the owner's ids in its path, and in each of its fields that could name a record. */
async function* calls(api: Api, operation: Operation) {
  const paths = pathsOf(operation, (name, schema) => {
    if (operation.template.includes("/email/")) return [ids.email];
    if (schema.type === "integer") return [1, 2];
    return name === "sample_id" ? [ids.sample] : [ids.order, ...ids.files];
  });
  const required = requiredFields(operation, known);
  const naming = Object.keys(operation.fields).filter(
    (name) => name in known && (operation.method === "GET" || known[name] !== MARK),
  );
  const file = { filename: "foreign.csv", bytes: `sample,analyte,result,units\n${ids.sample},Lead,1,ppb\n` };
  const extras = operation.takesFile
    ? { files: { file: operation.template.includes("import") ? file : { filename: "a.png", bytes: png(9) } } }
    : {};
  for (const path of paths) {
    for (const fields of [required, ...naming.map((name) => ({ ...required, [name]: known[name] }))]) {
      yield { path, fields, extras, reply: await api.send(operation.method, path, fields, extras) };
    }
  }
}

/** Every stored row that belongs to the owner: to its lab, or only to its client. */
async function rowsOf(column: "lab_id" | "client_id") {
  const db: any = service.services.database.read;
  const tables = (await db.introspection.getTables()).filter((table) =>
    table.columns.some(({ name }) => name === column),
  );
  const rows: string[] = [];
  for (const { name } of tables) {
    const found = await db
      .selectFrom(name)
      .selectAll()
      .where(column, "=", column === "lab_id" ? owner.id : owner.client.id)
      .execute();
    rows.push(...found.map(({ last_used_at, ...row }) => `${name} ${JSON.stringify(row)}`));
  }
  return rows.sort();
}

/** Signing out would end the walk early, so it comes last. */
const WALK = OPERATIONS.filter(({ permission }) => permission !== "none").sort(
  (a, b) =>
    Number(a.method === "DELETE") - Number(b.method === "DELETE") ||
    Number(a.name === "signOut") - Number(b.name === "signOut"),
);

async function expectNothingFor(api: Api, column: "lab_id" | "client_id", shared: string[] = []) {
  const before = await rowsOf(column);
  for (const operation of WALK.filter(({ name }) => !shared.includes(name))) {
    for await (const { path, fields, extras, reply } of calls(api, operation)) {
      expect(reply.text, `${operation.method} ${path}`).not.toContain(MARK);
      if (!path.includes(ids.order)) continue;
      const missing = await api.send(
        operation.method,
        path.replace(ids.order, "2601NONE0001"),
        fields,
        extras,
      );
      expect([reply.status, reply.text], `${operation.method} ${path}`).toEqual([
        missing.status,
        missing.text,
      ]);
      expect(reply.status).not.toBe(200);
    }
  }
  expect(await rowsOf(column)).toEqual(before);
}

test("with no key, every route refuses", async () => {
  for (const operation of WALK) {
    for await (const { reply } of calls(service.anonymous, operation))
      expect(reply.body.error_code).toBe("missing_api_key");
  }
  const open = OPERATIONS.filter(({ permission }) => permission === "none").map(({ template }) => template);
  expect(open.filter((path) => /^\/v0\/(labs|clients)\//.test(path))).toEqual([]);
});

test("another lab, and its client, see and change nothing", async () => {
  const other = await service.newLab();
  const admin = await newPerson(service, other, "admin");
  const clientAdmin = await newPerson(service, other, "admin", { clientId: other.client.id });
  for (const api of [other, admin, clientAdmin]) await expectNothingFor(api, "lab_id");
});

test("another client of the same lab sees and changes nothing of the first", async () => {
  const other = await owner.newClient();
  const admin = await newPerson(service, owner, "admin", { clientId: other.id });
  const ofTheLab = ["getOwnLab", "listOwnTestPackages", "listOwnPriorities", "getSession"];
  for (const api of [other, admin]) await expectNothingFor(api, "client_id", ofTheLab);
});

test("a draft changes no answer to the client", async () => {
  async function clientsView() {
    const answers = [];
    for (const operation of WALK.filter(
      ({ method, template }) => method === "GET" && template.startsWith("/v0/clients/"),
    )) {
      for await (const { path, reply } of calls(owner.client, operation)) {
        // A link holds the minute at which it expires.
        answers.push([path, reply.headers.get("etag"), reply.text.replace(/\/files\/[^/]+/g, "")]);
      }
    }
    return [answers, await (await fetch((await owner.read(ids.sample)).public_url)).text()];
  }

  const before = await clientsView();
  const since = new Date().toISOString();
  const path = `/v0/labs/sample/${ids.sample}`;
  await owner.submit(ids.sample, lead(900));
  await owner.ok.patch(`${path}/test_results`, { test_results: { categories: lead(901) } });
  await owner.ok.patch(path, { custom_field: "Retest", lims_id: "Failing" });
  for (const kind of ["coa", "coa_addition"]) {
    await owner.ok.post(
      `${path}/${kind}`,
      {},
      { files: { file: { filename: "draft.pdf", bytes: await pdfSaying("Draft") } } },
    );
  }
  expect(await clientsView()).toEqual(before);
  expect((await owner.client.ok.get("/v0/clients/samples", { modified_since_time: since })).samples).toEqual(
    [],
  );
  expect((await owner.client.ok.get("/v0/clients/orders", { modified_since_time: since })).orders).toEqual(
    [],
  );
});

test("the same walk does reach the owner's records when the owner makes it", async () => {
  const unreached = [];
  const withIds = WALK.filter(
    ({ params, template }) => Object.keys(params).length > 0 && /^\/v0\/(labs|clients)\//.test(template),
  );
  for (const operation of withIds.filter(({ method }) => method === "GET")) {
    const statuses = [];
    for await (const { reply } of calls(
      operation.template.startsWith("/v0/labs/") ? admins.lab : admins.client,
      operation,
    ))
      statuses.push(reply.status);
    if (!statuses.includes(200)) unreached.push(operation.name);
  }
  expect(unreached).toEqual([]);
  expect((await owner.get("/v0/labs/samples", { q: MARK })).text).toContain(MARK);
});
