import { z } from "zod";
import { audienceOf } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { PERMISSIONS, type Permission } from "../../../rules/access/permissions.ts";
import { ROLE_NAMES } from "../../../rules/access/roles.ts";
import { getClient } from "../clients.ts";
import { getLab } from "../labs.ts";
import { clientProfile, labProfile } from "../profile.ts";
import { callerOf } from "./caller-of.ts";
import { hasSecondFactor, needsSecondFactor } from "./second-factor.ts";
import type { PersonRow } from "./tables.ts";

export const personSchema = z
  .object({
    id: z.int(),
    client_id: z.int().nullable(),
    email: z.string(),
    name: z.string(),
    role: z.enum(ROLE_NAMES),
    has_password: z.boolean(),
    has_second_factor: z.boolean(),
    date_link_expires: z.string().nullable().describe("Of a link that has not been used"),
    date_created: z.string(),
    date_last_signed_in: z.string().nullable(),
  })
  .meta({ id: "Person" });

export const signInLinkSchema = z
  .object({ url: z.string(), date_expires: z.string() })
  .meta({ id: "SignInLink", description: "Sets a password once. It is shown only now" });

export const organizationSchema = z.object({ organisation_name: z.string(), lab_name: z.string() });

export const sessionSchema = z
  .object({
    person: personSchema,
    role: z.enum(ROLE_NAMES),
    permissions: z.array(z.enum(Object.keys(PERMISSIONS) as Permission[])),
    audience: z.enum(["lab", "client"]),
    ...organizationSchema.shape,
    time_zone: z.string().describe("The lab's"),
    needs_second_factor: z
      .boolean()
      .describe("The lab requires one, and allows nothing else until it is set up"),
    recovery_codes_left: z.int(),
  })
  .meta({ id: "Session", description: "Who is signed in" });

export function personView(person: PersonRow): z.output<typeof personSchema> {
  const { id, client_id, email, name, role } = person;
  return {
    id,
    client_id,
    email,
    name,
    role,
    has_password: person.password_hash !== null,
    has_second_factor: hasSecondFactor(person),
    date_link_expires: person.link_expires_at,
    date_created: person.created_at,
    date_last_signed_in: person.last_signed_in_at,
  };
}

export async function organizationView(
  db: Db,
  person: PersonRow,
): Promise<z.output<typeof organizationSchema>> {
  const scope = callerOf(person);
  const lab_name = labProfile(await getLab(db, scope)).name;
  const client = person.client_id === null ? null : await getClient(db, scope, person.client_id);
  return { organisation_name: client ? clientProfile(client).name : lab_name, lab_name };
}

export async function sessionView(db: Db, person: PersonRow): Promise<z.output<typeof sessionSchema>> {
  const caller = callerOf(person);
  const lab = await getLab(db, caller);
  return {
    person: personView(person),
    role: person.role,
    permissions: [...caller.actor.permissions],
    audience: audienceOf(caller),
    ...(await organizationView(db, person)),
    time_zone: labProfile(lab).time_zone,
    needs_second_factor: needsSecondFactor(lab, person),
    recovery_codes_left: fromJson(person.recovery_hashes).length,
  };
}
