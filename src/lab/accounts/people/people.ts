import { z } from "zod";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import { invalidFields, invalidRequest, notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { inScope, ofLab, ownedBy } from "../../../platform/database/scoped.ts";
import { emailAddress, filled, shortText } from "../../../platform/forms/text.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { ROLE_NAMES, ROLES, type Role } from "../../../rules/access/roles.ts";
import { claimSignature } from "../signatories.ts";
import { callerOf } from "./caller-of.ts";
import { voidLinksBy } from "./links.ts";
import { endSessions } from "./sessions.ts";
import type { PersonRow } from "./tables.ts";

const MAX_PEOPLE = 1000;

export const personFieldsSchema = z.object({
  email: emailAddress,
  name: filled(shortText),
  role: z
    .enum(ROLE_NAMES, `Choose one of ${ROLE_NAMES.join(", ")}.`)
    .describe("A client's people are admin or viewer"),
});

type PersonFields = z.output<typeof personFieldsSchema>;

/** A lab finds its own people and its clients'; a client only its own. */
export function getPerson(db: Db, scope: Scope, id: number): Promise<PersonRow> {
  return inScope(db, scope)
    .selectFrom("people")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("person"));
}

export function findPersonByEmail(db: Db, owner: Scope, email: string): Promise<PersonRow | undefined> {
  return ownedBy(db, owner).selectFrom("people").selectAll().where("email", "=", email).executeTakeFirst();
}

/** `clientId` must be null, for one of the lab's own people, or a client of the lab. */
export async function createPerson(
  change: Change,
  clientId: number | null,
  fields: PersonFields,
): Promise<PersonRow> {
  const owner = { labId: change.labId, clientId };
  requireRoleOf(owner, fields.role);
  if (await findPersonByEmail(change.db, owner, fields.email)) {
    throw invalidFields({ email: ["Someone here has this email already. Give them a new link instead."] });
  }
  const people = await ownedBy(change.db, owner).selectFrom("people").select("id").execute();
  if (people.length >= MAX_PEOPLE) {
    throw invalidRequest(`An organization can have at most ${MAX_PEOPLE} people. Remove someone first.`);
  }
  const person = await change.db
    .insertInto("people")
    .values({ lab_id: change.labId, client_id: clientId, created_at: change.now, ...fields })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({
    action: "person.created",
    id: person.id,
    changes: changesBetween({}, fields),
    details: { client_id: clientId },
  });
  if (clientId === null) await claimSignature(change, person.name);
  return person;
}

export async function editPerson(
  change: Change,
  id: number,
  edit: Partial<Pick<PersonFields, "name" | "role">>,
): Promise<{ person: PersonRow; warnings: string[] }> {
  const person = await getPerson(change.db, change, id);
  const changes = changesBetween(person, edit);
  if (isEmpty(changes)) return { person, warnings: [] };
  if (edit.role) requireRoleOf(callerOf(person), edit.role);
  const warnings = changes.role ? await giveUpRole(change, person) : [];
  await ofLab(change.db, change.labId).updateTable("people").set(edit).where("id", "=", id).execute();
  change.audit({ action: "person.edited", id, changes });
  return { person: { ...person, ...edit }, warnings };
}

export async function removePerson(change: Change, id: number): Promise<{ warnings: string[] }> {
  const person = await getPerson(change.db, change, id);
  const warnings = await giveUpRole(change, person);
  await endSessions(change.db, id);
  await ofLab(change.db, change.labId).deleteFrom("people").where("id", "=", id).execute();
  change.audit({
    action: "person.removed",
    id,
    subject: person,
    details: { name: person.name, email: person.email },
  });
  return { warnings };
}

function requireRoleOf(owner: Scope, role: Role): void {
  const audience = audienceOf(owner);
  if (role in ROLES[audience]) return;
  throw invalidFields({ role: [`A ${audience}'s people are ${Object.keys(ROLES[audience]).join(" or ")}.`] });
}

/** Gives a warning for each link that stops working. */
async function giveUpRole(change: Change, person: PersonRow): Promise<string[]> {
  if (person.role !== "admin") return [];
  // A lab may take away a client's last admin, since it can invite the next.
  if (person.client_id === change.clientId) await requireAnotherAdmin(change, person);
  const names = await voidLinksBy(change, callerOf(person).actor);
  return names.map(
    (name) => `The link that ${person.name} made for ${name} no longer works. Make a new one.`,
  );
}

async function requireAnotherAdmin(change: Change, person: PersonRow): Promise<void> {
  const other = await ownedBy(change.db, change)
    .selectFrom("people")
    .select("id")
    .where("role", "=", "admin")
    .where("last_signed_in_at", "is not", null)
    .where("id", "!=", person.id)
    .executeTakeFirst();
  if (!other) throw invalidRequest("This is the last admin. First make someone who has signed in an admin.");
}
