import { ApiError } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { acrossLabs, ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { NO_LINK } from "./links.ts";
import { hashPassword, matchingHashes } from "./passwords.ts";
import { endSessions } from "./sessions.ts";
import type { PersonRow } from "./tables.ts";

export function wrongCredentials(): ApiError {
  const message = "The email or password is wrong.";
  return new ApiError(401, "invalid_credentials", message);
}

function accountsWith(db: Db, email: string): Promise<PersonRow[]> {
  return acrossLabs(db).selectFrom("people").selectAll().where("email", "=", email).orderBy("id").execute();
}

function hashesOf(accounts: PersonRow[]): string[] {
  return accounts.flatMap((account) => account.password_hash ?? []);
}

/** The accounts that this email and password match: several if they are reused across organizations. */
export async function accountsOpenedBy(db: Db, email: string, password: string): Promise<PersonRow[]> {
  const accounts = await accountsWith(db, email);
  const matches = await matchingHashes(password, hashesOf(accounts));
  return accounts.filter(({ password_hash }) => password_hash !== null && matches.includes(password_hash));
}

export async function hashPasswordFor(db: Db, person: PersonRow, password: string): Promise<string> {
  return hashPassword(password, hashesOf(await accountsWith(db, person.email)));
}

/** A password is checked before the lock is taken, and may have been replaced since. */
export async function requireSamePassword({ db }: Change, checked: PersonRow): Promise<void> {
  const row = await acrossLabs(db)
    .selectFrom("people")
    .select("password_hash")
    .where("id", "=", checked.id)
    .executeTakeFirst();
  if (row?.password_hash !== checked.password_hash) throw wrongCredentials();
}

/** Also invalidates the person's sign-in link, and all their sessions except those to keep. */
export async function setPassword(
  change: Change,
  { id }: PersonRow,
  password_hash: string,
  keptSessions: string[] = [],
): Promise<void> {
  await ofLab(change.db, change.labId)
    .updateTable("people")
    .set({ password_hash, ...NO_LINK })
    .where("id", "=", id)
    .execute();
  await endSessions(change.db, id, keptSessions);
  change.audit({ action: "person.password_set", id });
}
