import { fromJson } from "../../platform/database/json.ts";
import { integer } from "../../platform/forms/scalars.ts";
import type { Route } from "../../platform/http/route.ts";
import { type FindHolder, saveFilesIn } from "../uploads/holders.ts";
import { privateFileRoutes } from "../uploads/routes.ts";
import { getBatch } from "./batch-rows.ts";

export function batchHolder(id: number): FindHolder {
  return async (db, scope) => ({
    subject: "batch",
    id,
    files: fromJson((await getBatch(db, scope, id)).files),
    target: (file) => ({ labId: scope.labId, kind: "batch_file", id, fileId: file.id }),
    save: saveFilesIn("batches", id),
  });
}

export const batchFileRoutes: Route[] = privateFileRoutes("batch", {
  path: "/v0/labs/batch/{id}",
  params: { id: integer },
  permission: "results.submit",
  holder: ({ id }) => batchHolder(Number(id)),
});
