import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/postgres.ts";

const patience = { testTimeout: 120_000, hookTimeout: 120_000 };
const withPostgres = { globalSetup: "test/support/postgres-setup.ts" };

function project(name: string, folder: string, options: object = {}) {
  return { test: { name, include: [`test/${folder}/**/*.test.ts`], ...patience, ...options } };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    reporters: ["default", "./test/support/skip-reporter.ts"],
    projects: [
      project("unit", "unit"),
      project("sqlite", "api"),
      ...(findPostgres() ? [project("postgres", "api", withPostgres)] : []),
      project("system", "system", withPostgres),
      project("browser", "browser"),
    ],
  },
});
