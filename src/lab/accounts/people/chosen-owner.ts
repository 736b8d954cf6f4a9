import type { z } from "zod";
import type { Scope } from "../../../platform/actor.ts";
import { invalidFields } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { integer } from "../../../platform/forms/scalars.ts";
import type { Audience } from "../../../rules/access/permissions.ts";
import { findClient } from "../clients.ts";

type OwnerField = { client_id: z.ZodOptional<typeof integer> };

/** The field by which a lab acts for one of its clients. A client has none, which reads as left out. */
export const OWNER_FIELDS: Record<Audience, OwnerField> = {
  lab: { client_id: integer.describe("A client of the lab, in place of the lab itself").optional() },
  client: {} as OwnerField,
};

export async function chosenOwner(db: Db, caller: Scope, clientId: number | undefined): Promise<Scope> {
  if (clientId === undefined) return caller;
  if (await findClient(db, caller, clientId)) return { labId: caller.labId, clientId };
  throw invalidFields({ client_id: ["There is no such client."] });
}
