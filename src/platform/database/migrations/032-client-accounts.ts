import type { Migration } from "./migration.ts";

export const clientAccounts: Migration = {
  name: "032-client-accounts",
  async up() {},
};
