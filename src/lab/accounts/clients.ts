import type { Scope } from "../../platform/actor.ts";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toFlag, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../platform/forms/paging.ts";
import { beginningPattern, searchText, wordsOf } from "../../platform/forms/search-text.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { clientRegister } from "../../rules/samples/entry-warnings.ts";
import { type ClientProfile, clientProfile } from "./profile.ts";
import type { ClientRow } from "./tables.ts";

export async function findClient(db: Db, scope: Scope, id: number): Promise<ClientRow | undefined> {
  if (scope.clientId !== null && scope.clientId !== id) return undefined;
  return ofLab(db, scope.labId).selectFrom("clients").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function getClient(db: Db, scope: Scope, id: number): Promise<ClientRow> {
  const client = await findClient(db, scope, id);
  if (!client) throw notFound("client");
  return client;
}

export function listClients(
  db: Db,
  scope: Scope,
  filters: PageQuery & { q?: string | undefined; archived?: boolean | undefined },
): Promise<Page<ClientRow>> {
  let query = ofLab(db, scope.labId).selectFrom("clients").selectAll();
  for (const word of wordsOf(filters.q)) query = query.where("search_text", "like", beginningPattern(word));
  if (filters.archived !== undefined) query = query.where("archived", "=", toFlag(filters.archived));
  return readPage(query, "id", (client) => client.id, filters);
}

export async function createClient(
  change: Change,
  profile: Partial<ClientProfile> & { name: string },
): Promise<ClientRow> {
  const client = await change.db
    .insertInto("clients")
    .values({ lab_id: change.labId, created_at: change.now, ...columnsOf(profile, change.now) })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({ action: "client.created", id: client.id, changes: changesBetween({}, profile) });
  return client;
}

export async function editClient(
  change: Change,
  id: number,
  edit: Partial<ClientProfile> & { archived?: boolean },
): Promise<ClientRow> {
  const client = await getClient(change.db, change, id);
  const before = { ...clientProfile(client), archived: client.archived === 1 };
  const changes = changesBetween(before, edit);
  if (isEmpty(changes)) return client;

  const { archived, ...profile } = { ...before, ...edit };
  const columns = { ...columnsOf(profile, change.now), archived: toFlag(archived) };
  await ofLab(change.db, change.labId).updateTable("clients").set(columns).where("id", "=", id).execute();
  change.audit({ action: "client.edited", id, changes });
  return { ...client, ...columns };
}

/** The lab's clients, except the one being edited, for warning of a duplicate name or license. */
export async function knownClients(
  db: Db,
  labId: number,
  except = 0,
): Promise<ReturnType<typeof clientRegister>> {
  const rows = await ofLab(db, labId)
    .selectFrom("clients")
    .select("profile")
    .where("id", "<>", except)
    .execute();
  const register = clientRegister();
  for (const row of rows) register.add(clientProfile(row));
  return register;
}

function columnsOf(
  profile: Partial<ClientProfile>,
  now: string,
): Pick<ClientRow, "profile" | "search_text" | "last_modified"> {
  return {
    profile: toJson(profile),
    search_text: searchText(profile.name, profile.license_number),
    last_modified: now,
  };
}
