import type { Audience } from "../rules/access/permissions.ts";
import { PERMISSIONS, type Permission } from "../rules/access/permissions.ts";
import { ApiError } from "./api-error.ts";

export type ActorType = "key" | "person" | "operator" | "system";

export interface Actor {
  readonly type: ActorType;
  readonly id: string;
  readonly name: string;
  readonly permissions: readonly Permission[];
}

/** Whose records a query may touch: a whole lab's, or those of one of its clients. */
export interface Scope {
  readonly labId: number;
  readonly clientId: number | null;
}

/** For work that belongs to the lab, even where a client's request set it off. */
export function wholeLab(labId: number): Scope {
  return { labId, clientId: null };
}

export interface Caller extends Scope {
  readonly actor: Actor;
}

export function audienceOf(scope: Scope): Audience {
  return scope.clientId === null ? "lab" : "client";
}

/** Whoever runs the `assay` command with access to the store. */
export function operatorOf(labId: number): Caller {
  return { labId, clientId: null, actor: unattended("operator", "Operator") };
}

/** Assay's own background work. */
export function systemOf(labId: number): Caller {
  return { labId, clientId: null, actor: unattended("system", "Assay") };
}

function unattended(type: ActorType, name: string): Actor {
  return { type, id: type, name, permissions: Object.keys(PERMISSIONS) as Permission[] };
}

export function actorKey(actor: Actor): string {
  return `${actor.type}:${actor.id}`;
}

/** A signed-in person who may read the lab's records, but not its configuration, such as people's addresses. */
export function isBelowAdmin(actor: Actor): boolean {
  return actor.type === "person" && !actor.permissions.includes("settings.manage");
}

export function requirePermission(actor: Actor, permission: Permission): void {
  if (actor.permissions.includes(permission)) return;
  const remedy =
    actor.type === "key" ? "This key is read-only; use another" : "Your role does not allow it; ask an admin";
  throw new ApiError(403, "permission_denied", `${remedy} to ${PERMISSIONS[permission]}.`);
}
