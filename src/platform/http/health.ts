import type { FastifyInstance } from "fastify";
import { unavailable } from "../api-error.ts";
import type { Db } from "../database/database.ts";
import { hasOwnSchema } from "../database/schema-check.ts";

const FOREIGN_SCHEMA =
  "Another release of Assay has changed the database. Restart this server with that release.";

/**
 * Call it before adding other routes. Gives a check of the schema: once that has failed, every request is refused,
 * since this program would misread the records or damage them.
 */
export function serveHealth(app: FastifyInstance, db: Db): () => Promise<boolean> {
  let isOwn = true;
  async function checkSchema(): Promise<boolean> {
    if (!isOwn || (await hasOwnSchema(db))) return isOwn;
    app.log.error(FOREIGN_SCHEMA);
    isOwn = false;
    return false;
  }

  app.addHook("onRequest", ({ url }, _reply, done) =>
    done(isOwn || url === "/healthz" ? undefined : unavailable(FOREIGN_SCHEMA)),
  );
  app.get("/healthz", () => ({ success: true }));
  app.get("/readyz", async () => {
    const isReady = await checkSchema().catch(() => {
      throw unavailable("The database cannot be reached. The server reconnects by itself.");
    });
    if (!isReady) throw unavailable(FOREIGN_SCHEMA);
    return { success: true };
  });
  return checkSchema;
}
