import type { FastifyRequest } from "fastify";
import type { Caller } from "../accounts/actor.ts";
import type { Store } from "../store.ts";

export async function identifyPerson(_store: Store, _request: FastifyRequest): Promise<Caller | null> {
  return null;
}
