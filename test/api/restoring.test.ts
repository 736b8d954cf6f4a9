import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import { mendFutureTimes } from "../../src/lab/recovery/future-times.ts";
import { backUpStore } from "../../src/platform/backup/back-up.ts";
import { restore } from "../../src/restore.ts";
import { startServer } from "../../src/server.ts";
import { type Api, createApi } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { FROM_CONSOLE, newPerson, PASSWORD, type TestPerson } from "../support/people.ts";
import { createDatabase } from "../support/postgres.ts";
import { join as joinLab } from "../support/second-factor.ts";
import { SERVER_DEFAULTS, useService } from "../support/service.ts";
import { eventually, LOOPBACK } from "../support/webhooks.ts";

const masterKey = "a made-up master key, for tests alone";
const service = useService({ masterKey, outboundAllow: LOOPBACK });
const scratch = mkdtempSync(join(tmpdir(), "assay-restoring-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const backup = join(scratch, "backup");
let lab: TestLab;
let admin: TestPerson;
let rae: any;
let sample: any;
let head: string;
let lost: { order: any; client: any; added: string; publishedOf: string };

beforeAll(async () => {
  lab = await service.newLab();
  admin = await newPerson(service, lab, "admin");
  rae = await joinLab(service, admin);
  await rae.enrol();
  const id = await lab.newSample();
  await lab.submit(id, lead(12), { publish_data: true });
  sample = await lab.read(id);
  await fetch(`${sample.public_url}/coa.pdf`);
  const publishedOf = await lab.newSample();
  await lab.ok.post("/v0/labs/webhooks", { url: "http://127.0.0.1:9/hook?token=secret" });
  head = (await lab.ok.get("/v0/labs/audit")).head;
  await backUpStore(backup, service.options);
  await lab.submit(publishedOf, lead(13), { publish_data: true });
  lost = {
    order: await lab.newOrder([{}]),
    client: await lab.newClient(),
    added: await addSample(lab),
    publishedOf,
  };
});

async function addSample(api: Api): Promise<string> {
  const path = `/v0/labs/order/${sample.order_id}`;
  await api.ok.post(`${path}/samples`, { samples: [{ name: "Late", type_id: 1 }] });
  return (await api.ok.get(path)).order.samples.at(-1).id;
}

async function restored(options: object, from = backup) {
  const postgres = inject("postgresUrl");
  const store = {
    data: mkdtempSync(join(scratch, "store-")),
    databaseUrl: postgres && (await createDatabase(postgres)),
    ...options,
  };
  const summary = await restore(from, store);
  const server = await startServer({ ...SERVER_DEFAULTS, ...store, outboundAllow: LOOPBACK });
  onTestFinished(server.close);
  const here = (url: string) => server.url + new URL(url).pathname;
  const run = (statement: string) =>
    server.services.database.transaction(async (db) => (await sql.raw(statement).execute(db)).rows);
  return {
    summary,
    store,
    server,
    run,
    api: createApi(() => server.url, lab.key),
    open: (url: string) => fetch(here(url)),
    page: async () => (await fetch(here(sample.public_url))).text(),
    problems: async (known?: object) => (await verifyTrails(server.services, known))[0].problems,
  };
}

describe("a restore", () => {
  test("is in the trail, voids links and sign-ins, and gives out no lost id again", async () => {
    const { api, open, run, problems } = await restored({ masterKey });
    expect((await api.ok.get("/v0/labs/audit")).entries[0].action).toBe("lab.restored");
    expect(await problems()).toEqual([]);
    expect([(await fetch(sample.coa.url)).status, (await open(sample.coa.url)).status]).toEqual([200, 404]);
    expect(await run("select id from sessions")).toEqual([]);

    const { client } = await api.ok.post("/v0/labs/clients", { name: "Next Farm" });
    const order = { client_id: client.id, samples: [{ name: "Next", type_id: 1 }] };
    const { id } = (await api.ok.post("/v0/labs/order", { order })).order;
    expect(client.id).toBeGreaterThan(lost.client.id + 900);
    expect(Number(id.slice(-4))).toBeGreaterThan(Number(lost.order.id.slice(-4)) + 900);
    const numberOf = (id: string) => Number(id.split(".")[1]);
    const added = numberOf(await addSample(api));
    expect(added).toBeGreaterThan(numberOf(lost.added) + 900);
    expect(numberOf(await addSample(api))).toBe(added + 1);
  });

  test.skipIf(!hasPoppler)("has a certificate say that it replaces a lost one of its number", async () => {
    const { api, problems } = await restored({ masterKey });
    async function publish(id: string) {
      await api.ok.post(`/v0/labs/sample/${id}/test_results`, {
        test_results: { categories: lead(900) },
        publish_data: true,
      });
      const { lab_data, coa } = (await api.ok.get(`/v0/labs/sample/${id}`)).sample;
      return { version: lab_data.version, text: pdfText(await download(coa.url)) };
    }
    const again = await publish(lost.publishedOf);
    expect(again.version).toBe((await lab.read(lost.publishedOf)).lab_data.version);
    expect(again.text).toMatch(
      /restored its records on [\d-]+ from a backup of .* the same or a higher version/,
    );
    expect((await publish(await addSample(api))).text).not.toContain("restored");
    expect(await problems()).toEqual([]);
  });

  test("calls nothing current and sends nothing until an admin confirms it, which a key cannot", async () => {
    const { api, page, server, run } = await restored({ masterKey });
    expect(await page()).toMatch(/This record dates from \w+ \d+/);
    expect(await page()).not.toContain("current");
    await api.ok.post(`/v0/labs/sample/${sample.id}/withdraw`, { reason: "As after the backup" });
    const attempts = () => run("select number from delivery_attempts");
    await new Promise((resolve) => setTimeout(resolve, 600));
    expect(await attempts()).toEqual([]);

    expect(await api.post("/v0/labs/service/confirm_restore")).toMatchObject({
      status: 401,
      body: { error_code: "invalid_credentials_type" },
    });
    const person = await newPerson(server, lab, "admin");
    await person.ok.post("/v0/labs/service/confirm_restore");
    expect((await api.ok.get("/v0/labs/service")).restore).toBeNull();
    expect(await page()).not.toContain("This record dates from");
    await eventually(async () => expect(await attempts()).not.toEqual([]));
  });

  test("does not deny a certificate that it may have lost", async () => {
    const { open } = await restored({ masterKey });
    for (const path of ["/c/lost", `/verify/${"0".repeat(64)}`, `/verify/${"0".repeat(64)}/answer`]) {
      expect(await (await open(service.url + path)).text()).toMatch(/from a backup of \w+ \d+/);
      expect(await (await fetch(service.url + path)).text()).not.toContain("backup");
    }
  });

  test("with nothing lost changes nothing", async () => {
    const { api, page, open } = await restored({ masterKey, nothingLost: true });
    expect((await api.ok.get("/v0/labs/audit")).head).toBe(head);
    expect(await page()).toContain("current report");
    expect((await open(sample.coa.url)).status).toBe(200);
  });
});

describe("without the master key", () => {
  test("the records come back, and what the key protected is void and listed", async () => {
    const { summary, store, server, api, open } = await restored({});
    expect(summary.labs[0].voided.map(({ what }) => what)).toEqual([
      expect.stringMatching(/^API key /),
      expect.stringMatching(/^API key .* \(.+\)$/),
      "Webhook to http://127.0.0.1:9",
      expect.stringMatching(/^Second factor of /),
    ]);
    expect(statSync(join(store.data, "master.key")).mode & 0o777).toBe(0o600);
    expect((await api.get("/v0/labs/samples")).status).toBe(401);
    const visitor = createApi(() => server.url, null, FROM_CONSOLE);
    expect(
      (await visitor.ok.post("/v0/session", { email: rae.email, password: PASSWORD })).session,
    ).toBeTruthy();

    const person = await newPerson(server, lab, "admin");
    expect((await person.ok.get(`/v0/labs/sample/${sample.id}`)).sample.lab_data).toEqual(sample.lab_data);
    expect((await person.ok.get("/v0/labs/service")).restore.voided).toHaveLength(4);
    expect((await open(`${sample.public_url}/coa.pdf`)).status).toBe(200);
  });

  test("the trail is anchored afresh, also twice, and a change before the anchor is found", async () => {
    const again = join(scratch, "again");
    await backUpStore(again, (await restored({})).store);
    const { problems, run } = await restored({}, again);
    const [seq, hash] = head.split(":");
    expect(await problems({ head: { seq: Number(seq), hash } })).toEqual([]);
    await run("update audit_entries set actor_name = 'Another' where seq = 2");
    expect(await problems()).toEqual([expect.stringContaining("was altered or removed")]);
  });

  test("a damaged backup is still found out, and leaves no key", async () => {
    const [bytes, path, data] = [readFileSync(backup), join(scratch, "damaged"), join(scratch, "untouched")];
    for (const at of [bytes.indexOf("last_ids") + 30, bytes.indexOf("%PDF") + 9, bytes.length >> 2]) {
      writeFileSync(path, bytes.with(at, bytes[at] ^ 1));
      await expect(restore(path, { data })).rejects.toThrow(/has been altered|is damaged/);
    }
    expect(existsSync(data)).toBe(false);
  });
});

describe("a running server", () => {
  test("refuses every request once another release has migrated its database", async () => {
    const { server, api, run } = await restored({ masterKey, nothingLost: true });
    await run("insert into migrations values ('900-later', '2030-01-01')");
    await eventually(async () => expect((await api.get("/v0/labs/samples")).status).toBe(503));
    const statusOf = async (path: string) => (await fetch(server.url + path)).status;
    expect([await statusOf("/readyz"), await statusOf("/healthz")]).toEqual([503, 200]);
  });

  test("does not wait for a time that was stored while the clock was ahead", async () => {
    const { api, run, server } = await restored({ masterKey });
    await api.ok.post(`/v0/labs/sample/${sample.id}/withdraw`, { reason: "To queue a message" });
    const ahead = new Date(Date.now() + 3_600_000).toISOString();
    await run(`update deliveries set due_at = '${ahead}', queued_at = '${ahead}'`);
    await run(`update people set codes_locked_until = '${ahead}'`);
    await mendFutureTimes(server.services.database);
    const waiting = `select id from deliveries where due_at = '${ahead}' union select id from people where codes_locked_until = '${ahead}'`;
    expect([await run(waiting), (await run("select id from deliveries")).length > 0]).toEqual([[], true]);
  });
});

describe("without a public address", () => {
  const plain = useService({ demo: false, databaseUrl: undefined });

  test("a certificate prints none, the admin is told, and the database is private", async () => {
    const own = await plain.newLab();
    const id = await own.newSample();
    await own.submit(id, lead(12), { publish_data: true });
    expect((await own.read(id)).public_url).toContain(plain.url);
    const { rows } = await sql<any>`select snapshot from publications`.execute(plain.services.database.read);
    expect(rows[0].snapshot).not.toContain("127.0.0.1");
    expect((await own.ok.get("/v0/labs/service")).has_public_url).toBe(false);
    for (const name of ["assay.sqlite", "assay.sqlite-wal"])
      expect(statSync(join(plain.options.data, name)).mode & 0o077).toBe(0);
  });
});
