import type { TestProject } from "vitest/node";
import { findPostgres, startPostgres } from "./postgres.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** A server that tests may make databases on. Absent in the SQLite run and where PostgreSQL is missing. */
    postgresUrl?: string;
  }
}

export default async function setup(project: TestProject) {
  if (!findPostgres()) return;
  const postgres = await startPostgres();
  project.provide("postgresUrl", postgres.url);
  return () => postgres.remove();
}
