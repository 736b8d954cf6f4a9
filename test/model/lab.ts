// Sets up the made-up lab, and calls its routes by name.

import { scryptSync } from "node:crypto";
import { createKey } from "../../src/lab/accounts/keys.ts";
import { createLab } from "../../src/lab/accounts/labs.ts";
import { SESSION_COOKIE } from "../../src/lab/accounts/people/cookie.ts";
import { createPerson } from "../../src/lab/accounts/people/people.ts";
import { startSession } from "../../src/lab/accounts/people/sessions.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { ROUTES } from "../../src/routes.ts";
import type { Role } from "../../src/rules/access/roles.ts";
import { startMetrc } from "../support/metrc.ts";
import { FROM_CONSOLE, newEmail, PASSWORD } from "../support/people.ts";
import { ASSAYS, COMPOUNDS, compoundsOf, LONG_AGO, PACKAGES } from "./menu.ts";
import type { Assay, Package } from "./model.ts";
import { startService } from "./service.ts";

/** Each has a key and a person: `farm` is the key, and `farm's owner` the person. */
export const CLIENTS = ["farm", "kitchen"];

/** A route's path parameters and its form, by name. An object goes as JSON. */
export type Fields = Record<string, unknown>;

export interface Reply {
  ok: boolean;
  status: number;
  /** Parsed, if the answer is JSON. */
  body: any;
  text: string;
}

const BY_NAME = new Map(ROUTES.map((route) => [route.name, route]));

/** A hash states its own cost, so an approval need not take a tenth of a second. */
const CHEAP_HASH = `scrypt$2$1$1$salt$${scryptSync(PASSWORD, "salt", 32, { N: 2, r: 1, p: 1 }).toString("hex")}`;

export type Lab = Awaited<ReturnType<typeof openLab>>;

export async function openLab(databaseUrl?: string) {
  const service = await startService(databaseUrl);
  const metrc = await startMetrc({ batches: { All: [...Object.keys(ASSAYS), ...Object.keys(COMPOUNDS)] } });
  const { writer, vault } = service.services;
  const { id: labId } = await createLab(writer, "LAB", { name: "Made-up Lab" });
  const credentials: Record<string, Record<string, string>> = {};

  async function addKey(name: string, clientId: number | null) {
    const { api_key } = await writer.write(operatorOf(labId), (change) =>
      createKey(change, vault, clientId, { name, signing: false }),
    );
    credentials[name] = { "x-service-apikey": api_key };
  }

  async function addPerson(name: string, role: Role, clientId: number | null) {
    const token = await writer.write(operatorOf(labId), async (change) => {
      const person = await createPerson(change, clientId, { email: newEmail(), name, role });
      const people = ofLab(change.db, labId).updateTable("people");
      await people.set({ password_hash: CHEAP_HASH }).where("id", "=", person.id).execute();
      return startSession(change, person, { address: "127.0.0.1", user_agent: "" });
    });
    credentials[name] = { ...FROM_CONSOLE, cookie: `${SESSION_COOKIE}=${token}` };
  }

  async function call(who: string, name: string, fields: Fields = {}): Promise<Reply> {
    const { method, path, form } = requestFor(name, fields);
    const hasFile = form.some(([, value]) => value instanceof File);
    const query = hasFile ? "" : String(new URLSearchParams(form as [string, string][]));
    const {
      statusCode: status,
      headers,
      payload: text,
    } = await service.request({
      method,
      url: method === "GET" ? `${path}?${query}` : path,
      headers: {
        ...credentials[who],
        ...(!hasFile && { "content-type": "application/x-www-form-urlencoded" }),
      },
      payload: hasFile ? multipart(form) : method === "GET" ? undefined : query,
    });
    if (status >= 500) throw new Error(`${name} answered ${status}: ${text}`);
    const body = String(headers["content-type"]).includes("json") ? JSON.parse(text) : undefined;
    return { ok: status === 200, status, body, text };
  }

  /** Has the admin do something that must succeed. */
  async function must(name: string, fields: Fields) {
    const { ok, body, text } = await call("admin", name, fields);
    if (!ok) throw new Error(`${name} was refused: ${text}`);
    return body;
  }

  await addKey("key", null);
  for (const role of ["admin", "reviewer", "analyst"] as const) await addPerson(role, role, null);
  await must("editLab", { regulator: "or", license_number: metrc.settings.license });
  await must("editMetrc", metrc.connection);
  // Nothing sends webhooks here, but their address is one of this test's own all the same.
  await must("createWebhook", { url: metrc.url, events: "sample.published,regulator_report.ready" });

  /** The service's ids, by the names that the model uses. */
  const ids: Record<string, number> = {};
  for (const name of CLIENTS) {
    ids[name] = (await must("createClient", { name })).client.id;
    await addKey(name, ids[name]);
    await addPerson(`${name}'s owner`, "admin", ids[name]);
    await call(name, "createOwnWebhook", { url: metrc.url, events: "sample.published,sample.withdrawn" });
  }
  ids.rush = (await must("createPriority", { name: "Rush", turnaround_days: 1 })).priority.id;
  ids.license = (await must("createLicense", { id: ids[CLIENTS[0]], license_number: "SECOND-2" })).license.id;
  ids.format = (await must("createReportFormat", { name: "Usual" })).report_format.id;
  for (const [name, offered] of Object.entries(PACKAGES)) {
    const { id } = (await must("createLimitSet", { name, limits: limitEntries(offered) })).limit_set;
    const fields = {
      name,
      test_type_ids: ASSAYS[offered.assay].testTypeId,
      limit_set_ids: id,
      report_format_id: ids.format,
    };
    ids[name] = (await must("createTestPackage", fields)).test_package.id;
    ids[`${name} limits`] = id;
    await must("confirmMetrcMapping", { test_package_id: ids[name], tests: metrcTests(offered) });
  }
  const authorized_analysts = [{ name: "Ana" }, { name: "Ben", valid_until: LONG_AGO }];
  for (const [name, { assay, ...method }] of Object.entries(METHODS)) {
    const { testTypeId: test_type_id, units } = ASSAYS[assay];
    ids[name] = (
      await must("createMethod", { name, test_type_id, units, authorized_analysts, ...method })
    ).method.id;
  }
  ids.instrument = (await must("createInstrument", { name: "Old", valid_until: LONG_AGO })).instrument.id;
  ids.lot = (await must("createLot", { name: "Old", valid_until: LONG_AGO })).lot.id;

  /** Its transfer is old, so that no poll reads it as a manifest. */
  const newTag = () =>
    metrc.ship([{ ShipmentPackageState: "Accepted" }], { LastModified: `${LONG_AGO}T00:00:00Z` }).packages[0]
      .PackageLabel;

  async function close() {
    metrc.close();
    await service.close();
  }
  return { service, metrc, ids, call, must, newTag, close, lastMessage: 0 };
}

const LCS = { kind: "lcs", low: "70", high: "130", expected: "0.5" };

export const METHODS: Record<string, { assay: Assay; rules: object[]; worksheet?: string }> = {
  "metals method": { assay: "metals", rules: [LCS] },
  "duplicate method": {
    assay: "metals",
    rules: [LCS, { kind: "duplicate", compounds: ["lead"], max_rpd: "30" }],
  },
  "pesticides method": { assay: "pesticides", rules: [LCS], worksheet: "direct" },
  "CCV method": { assay: "metals", rules: [LCS, { ...LCS, kind: "ccv", every: 100 }] },
  "cannabinoids method": { assay: "cannabinoids", rules: [LCS] },
};

export function limitEntries({ assay, limits, oldLimits = {}, lods = {}, isExpired }: Package): object[] {
  const entry = (name: string, limit: number) => ({
    category: assay,
    name,
    units: ASSAYS[assay].units,
    [name === "total_thc" ? "limit_per_container" : "limit"]: String(limit),
    lod: lods[name]?.toString(),
  });
  return Object.entries(limits).flatMap(([name, limit]) => {
    const current = { ...entry(name, limit), valid_until: isExpired ? "2022-01-01" : undefined };
    return name in oldLimits
      ? [entry(name, oldLimits[name]), { ...current, valid_from: "2021-01-01" }]
      : current;
  });
}

/** Metrc's names are the model's own: one for the assay's verdict, and one for each compound that can have a limit. */
function metrcTests({ assay: category }: Package): object[] {
  const compounds = category === "cannabinoids" ? ["total_thc"] : compoundsOf(category);
  return [
    { name: category, category, compound: null, units: "pass/fail" },
    ...compounds.map((name) => ({
      name,
      category,
      compound: name,
      units: ASSAYS[category].units,
      required: false,
    })),
  ];
}

export function requestFor(name: string, fields: Fields) {
  const route = BY_NAME.get(name);
  if (!route) throw new Error(`There is no route ${name}.`);
  const form = Object.entries(fields)
    .filter(([key, value]) => value !== undefined && !route.path.includes(`{${key}}`))
    .map(([key, value]): [string, string | File] => [
      key,
      value instanceof File ? value : typeof value === "object" ? JSON.stringify(value) : String(value),
    ]);
  return {
    method: route.method,
    path: route.path.replace(/\{(\w+)\}/g, (_, key) => String(fields[key])),
    form,
  };
}

function multipart(form: [string, string | File][]): FormData {
  const data = new FormData();
  for (const [key, value] of form) data.append(key, value);
  return data;
}
