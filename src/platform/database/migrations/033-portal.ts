import type { Migration } from "./migration.ts";

export const portal: Migration = {
  name: "033-portal",
  async up() {},
};
