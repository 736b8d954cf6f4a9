import type { z } from "zod";
import type { Audience, Scope } from "../accounts/actor.ts";
import { findClient } from "../accounts/clients.ts";
import { invalidFields } from "../api-error.ts";
import { integer } from "../fields/scalars.ts";
import type { Db } from "../storage/database.ts";

type OwnerField = { client_id: z.ZodOptional<typeof integer> };

/** The field by which a lab acts for one of its clients. A client has none, which reads as left out. */
export const OWNER_FIELDS: Record<Audience, OwnerField> = {
  lab: { client_id: integer.describe("A client of the lab, in place of the lab itself").optional() },
  client: {} as OwnerField,
};

export async function chosenOwner(db: Db, caller: Scope, clientId: number | undefined): Promise<Scope> {
  if (clientId === undefined) return caller;
  if (await findClient(db, caller, clientId)) return { labId: caller.labId, clientId };
  throw invalidFields({ client_id: ["There is no such client. Check the id."] });
}
