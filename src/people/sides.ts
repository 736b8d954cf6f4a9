import type { z } from "zod";
import type { Audience, Scope } from "../accounts/actor.ts";
import { findClient } from "../accounts/clients.ts";
import { invalidFields } from "../api-error.ts";
import { integer } from "../fields/scalars.ts";
import type { Db } from "../storage/database.ts";

interface Side {
  base: string;
  /** Goes into a route's name. */
  own: string;
  /** The field by which a lab acts for one of its clients. A client has none, which reads as left out. */
  ownerField: { client_id: z.ZodOptional<typeof integer> };
}

/** How the routes for people and keys differ between a lab and a client. */
export const SIDES: Record<Audience, Side> = {
  lab: {
    base: "/v0/labs",
    own: "",
    ownerField: { client_id: integer.describe("A client of the lab, in place of the lab itself").optional() },
  },
  client: { base: "/v0/clients", own: "Own", ownerField: {} as Side["ownerField"] },
};

export async function chosenOwner(db: Db, caller: Scope, clientId: number | undefined): Promise<Scope> {
  if (clientId === undefined) return caller;
  if (await findClient(db, caller, clientId)) return { labId: caller.labId, clientId };
  throw invalidFields({ client_id: ["There is no such client. Check the id."] });
}
