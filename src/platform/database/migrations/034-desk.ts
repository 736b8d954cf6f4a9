import type { Migration } from "./migration.ts";

export const desk: Migration = {
  name: "034-desk",
  async up() {},
};
