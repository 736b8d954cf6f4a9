import { describe, expect, test } from "vitest";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { createApi } from "../support/api.ts";
import { lead } from "../support/lab.ts";
import { tokenIn } from "../support/mail.ts";
import { cookieOf, FROM_CONSOLE, newEmail, newPerson, PASSWORD, withCookie } from "../support/people.ts";
import { codeOf, join } from "../support/second-factor.ts";
import { useService } from "../support/service.ts";
import { LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const visitor = createApi(() => service.url, null, FROM_CONSOLE);

async function setUp() {
  const lab = await service.newLab();
  const admin = await newPerson(service, lab, "admin");
  const actions = async () => (await lab.ok.get("/v0/labs/audit")).entries.map(({ action }) => action);
  return { lab, admin, actions, rae: await join(service, admin) };
}

describe("a second factor", () => {
  test("is asked for at sign-in, and each code works once", async () => {
    const { rae } = await setUp();
    const { secret, used, recovery_codes } = await rae.enrol();
    const asked = await rae.signIn();
    expect([asked.body.session, asked.body.needs_code, cookieOf(asked)]).toEqual([null, true, ""]);
    expect((await rae.signIn(used)).body.error_details).toHaveProperty("code");

    const next = codeOf(secret, 1).replace(/^.../, "$& ");
    const race = await Promise.all([rae.signIn(next), rae.signIn(next)]);
    expect(race.map(({ status }) => status).sort()).toEqual([200, 400]);
    expect((await rae.signIn(recovery_codes[0].toLowerCase())).body.session.recovery_codes_left).toBe(9);
    expect((await rae.signIn(recovery_codes[0])).status).toBe(400);

    const stored = JSON.stringify(
      await acrossLabs(service.services.database.read).selectFrom("people").selectAll().execute(),
    );
    for (const text of [secret, recovery_codes[1].replaceAll("-", "")]) expect(stored).not.toContain(text);
  });

  test("is not got round by a reset link, and five wrong codes lock it", async () => {
    const { admin, rae, actions } = await setUp();
    const { secret, recovery_codes } = await rae.enrol();
    const newToken = async () => tokenIn((await admin.ok.post(`/v0/labs/person/${rae.id}/link`)).link.url);
    const reset = (token: string, code?: string) =>
      visitor.post("/v0/session/link/password", { token, password: PASSWORD, code });

    const first = await newToken();
    expect((await visitor.ok.post("/v0/session/link", { token: first })).needs_code).toBe(true);
    expect((await reset(first)).body.error_details).toHaveProperty("code");
    expect((await reset(first, recovery_codes[0])).body.session.person.has_second_factor).toBe(true);

    const second = await newToken();
    for (let count = 0; count < 5; count++)
      expect((await reset(second, codeOf(secret, 9 + count))).status).toBe(400);
    const locked = await rae.signIn(codeOf(secret, 1));
    expect([locked.status, Number(locked.headers.get("retry-after")) > 800]).toEqual([429, true]);
    expect(await actions()).toContain("person.codes_locked");
  });

  test("takes no code after 100 wrong ones in a row, however long one waits", async () => {
    const { rae } = await setUp();
    const { secret } = await rae.enrol();
    await service.services.database.transaction((db) =>
      acrossLabs(db).updateTable("people").set({ wrong_codes: 100 }).where("id", "=", rae.id).execute(),
    );
    expect((await rae.signIn(codeOf(secret, 1))).body.error_message).toContain("Ask an admin");
  });

  test("protects a signature, and one code covers a run of them in that session alone", async () => {
    const { lab, rae } = await setUp();
    const { secret, recovery_codes } = await rae.enrol();
    const elsewhere = withCookie(service, cookieOf(await rae.signIn(recovery_codes[0])));
    const ids = [await lab.newSample(), await lab.newSample()];
    for (const id of ids) await lab.submit(id, lead(1));
    const approve = (api, id: string, code?: string) =>
      api.post(`/v0/labs/sample/${id}/approve`, { password: PASSWORD, code });

    expect((await approve(rae, ids[0])).body.error_details).toHaveProperty("code");
    expect((await lab.read(ids[0])).approvals).toEqual([]);
    expect((await approve(rae, ids[0], codeOf(secret, 1))).status).toBe(200);
    expect((await approve(elsewhere, ids[1])).body.error_details).toHaveProperty("code");
    expect((await approve(rae, ids[1])).status).toBe(200);

    const signed_with_code_at = new Date(Date.now() - 11 * 60_000).toISOString();
    await service.services.database.transaction((db) =>
      db.updateTable("sessions").set({ signed_with_code_at }).where("person_id", "=", rae.id).execute(),
    );
    expect((await approve(rae, ids[1])).body.error_details).toHaveProperty("code");
  });

  test("can be required of a lab's staff, who can then do nothing else", async () => {
    const { lab, admin, rae } = await setUp();
    const buyer = await newPerson(service, lab, "viewer", { clientId: lab.client.id });
    await lab.ok.patch("/v0/labs/lab", { require_second_factor: true });
    for (const person of [admin, rae])
      expect((await person.get("/v0/labs/samples")).body.error_code).toBe("second_factor_required");
    expect((await rae.ok.get("/v0/session")).session.needs_second_factor).toBe(true);
    await buyer.ok.get("/v0/clients/samples");

    const { recovery_codes } = await rae.enrol();
    await rae.ok.get("/v0/labs/samples");
    const proof = { password: PASSWORD, code: recovery_codes[0] };
    expect((await rae.post("/v0/session/second_factor/remove", proof)).body.error_message).toContain(
      "requires",
    );
  });

  test("moves to another phone or is turned off only with the password and a code", async () => {
    const { rae } = await setUp();
    const old = await rae.enrol();
    await expect(rae.enrol()).rejects.toThrow("Enter the code");
    const { recovery_codes } = await rae.enrol(old.recovery_codes[0]);
    expect((await rae.signIn(codeOf(old.secret, 1))).status).toBe(400);
    expect((await rae.signIn(old.recovery_codes[1])).status).toBe(400);
    const remove = (password: string) =>
      rae.post("/v0/session/second_factor/remove", { password, code: recovery_codes[0] });
    expect((await remove("a guess")).body.error_details).toHaveProperty("password");
    expect((await remove(PASSWORD)).status).toBe(200);
    expect((await rae.signIn()).body.session.person.has_second_factor).toBe(false);
  });

  test("that is lost is cleared by the organisation's own admin, in the audit trail", async () => {
    const { lab, admin, rae } = await setUp();
    const buyer = await join(service, admin, { client_id: lab.client.id, role: "admin" });
    await Promise.all([rae.enrol(), buyer.enrol()]);
    expect((await admin.delete(`/v0/labs/person/${buyer.id}/second_factor`)).status).toBe(403);
    expect((await buyer.delete(`/v0/clients/person/${buyer.id}/second_factor`)).status).toBe(400);

    await admin.ok.delete(`/v0/labs/person/${rae.id}/second_factor`);
    expect((await rae.get("/v0/session")).status).toBe(401);
    expect((await rae.signIn()).body.needs_code).toBe(false);
    expect(
      (await lab.ok.get("/v0/labs/audit", { action: "person.second_factor_cleared" })).entries,
    ).toMatchObject([{ actor: { id: String(admin.id) }, subject: { id: String(rae.id) } }]);
  });
});

test("below an admin, nobody reads a webhook's secret parts or people's addresses", async () => {
  const lab = await service.newLab();
  const [admin, analyst] = [await newPerson(service, lab, "admin"), await newPerson(service, lab, "analyst")];
  const hook = await subscribe(lab, "order.created", (response) => response.end("Cannot POST /hush"));
  const { origin } = new URL((await subscribe(lab.client)).url);
  await lab.newOrder();
  await hook.settled();
  const paths = [
    "/v0/labs/webhooks",
    hook.path,
    `/v0/labs/delivery/${(await hook.deliveries())[0].id}`,
    "/v0/labs/audit",
    "/v0/labs/audit/export",
  ];
  const secretsIn = async (reader, path: string) => {
    const { text } = await reader.get(path);
    return ["hush", origin, admin.email].filter((secret) => text.includes(secret));
  };
  for (const path of paths) {
    expect(await secretsIn(admin, path), path).not.toEqual([]);
    expect(await secretsIn(analyst, path), path).toEqual([]);
  }
});

test("demoting an admin says whose invitations it voids", async () => {
  const lab = await service.newLab();
  const [admin, leaving] = [
    await newPerson(service, lab, "admin"),
    await newPerson(service, lab, "admin", { name: "Lee" }),
  ];
  await leaving.ok.post("/v0/labs/people", { name: "Ann", email: newEmail(), role: "viewer" });
  expect((await admin.ok.patch(`/v0/labs/person/${leaving.id}`, { role: "viewer" })).warnings).toEqual([
    "The link that Lee made for Ann no longer works. Make a new one.",
  ]);
});

test("an organisation has at most 1,000 people and 1,000 working keys", async () => {
  const lab = await service.newLab();
  const admin = await newPerson(service, lab, "admin");
  await service.services.database.transaction(async (db) => {
    for (const [table, unique] of [
      ["people", "email"],
      ["api_keys", "key_hash"],
    ] as const) {
      const own = acrossLabs(db)
        .selectFrom(table)
        .selectAll()
        .where("lab_id", "=", lab.id)
        .where("client_id", "is", null);
      const { id, ...row } = await own.executeTakeFirstOrThrow();
      await db
        .insertInto(table)
        .values(Array.from({ length: 999 }, (_, n) => ({ ...row, [unique]: `copy ${n}` })))
        .execute();
    }
  });
  const person = { name: "Ann", email: newEmail(), role: "viewer" };
  expect((await admin.post("/v0/labs/people", person)).body.error_message).toContain("at most 1000");
  expect((await admin.post("/v0/labs/keys")).body.error_message).toContain("at most 1000");
  await admin.ok.post("/v0/labs/people", { ...person, client_id: lab.client.id });
  await admin.ok.delete(`/v0/labs/key/${lab.key.id}`);
  await admin.ok.post("/v0/labs/keys");
});
