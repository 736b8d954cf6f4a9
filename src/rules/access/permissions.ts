/** The two kinds of organization that call the API. */
export type Audience = "lab" | "client";

/** Each permission, and what it lets its holder do. */
export const PERMISSIONS = {
  read: "read records",
  "orders.write": "change clients, orders and samples",
  "results.submit": "submit results and files",
  "results.approve": "approve results",
  "results.publish": "publish or withdraw results",
  "settings.manage": "change settings",
  "accounts.manage": "manage people and keys",
  "self.manage": "manage your own sign-in",
} as const;

export type Permission = keyof typeof PERMISSIONS;

export const READ_ONLY_KEY_PERMISSIONS: readonly Permission[] = ["read"];

/** Any permission not listed here needs a signed-in person, so that a leaked key cannot create more keys. */
export const KEY_PERMISSIONS: readonly Permission[] = [
  "read",
  "orders.write",
  "results.submit",
  "results.publish",
  "settings.manage",
];
