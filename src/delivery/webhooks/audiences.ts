import type { Audience } from "../../accounts/actor.ts";

/** Labs and clients have the same webhook routes, each under a root and names of their own. */
export const AUDIENCES: Record<Audience, { root: string; own: string; tag: string }> = {
  lab: { root: "/v0/labs", own: "", tag: "Webhooks" },
  client: { root: "/v0/clients", own: "Own", tag: "For clients" },
};
