import { z } from "zod";
import { invalidFields, notFound } from "../../platform/api-error.ts";
import { integer } from "../../platform/forms/scalars.ts";
import { shortText } from "../../platform/forms/text.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { recordSource, sourceFileSchema, sourceFilesOf, storeSourceFiles } from "../uploads/sources.ts";

export const preparation_sha256 = shortText
  .describe("Brings the preparation file under the signature")
  .optional();

/** The request's preparation file, if it has one, which must be the one that was signed for. */
export function preparationIn(
  otherFiles: ReadonlyMap<string, Upload>,
  sha256: string | undefined,
): Upload | undefined {
  const preparation = otherFiles.get("preparation");
  if (sha256 === undefined || sha256.toLowerCase() === preparation?.sha256) return preparation;
  throw invalidFields({
    preparation_sha256: ["No preparation file with this SHA-256 arrived. Send it again."],
  });
}

export const sourceRoutes: Route[] = [
  route({
    name: "uploadSource",
    method: "POST",
    path: "/v0/labs/results/source",
    tag: "Import",
    summary: "Keep the files that results were read from",
    description:
      "For a program that submits each sample by itself, with `source_id`. An import keeps its own files.",
    permission: "results.submit",
    file: { description: "Any file. Repeat the part for several", several: true, others: ["preparation"] },
    form: { preparation_sha256 },
    answer: { source_id: z.int() },
    async handle({ services, files, otherFiles, form, write }) {
      const preparation = preparationIn(otherFiles, form.preparation_sha256);
      const stored = await storeSourceFiles(services.files, files.concat(preparation ?? []));
      return write(async (change) => ({ source_id: await recordSource(change, stored, null) }));
    },
  }),
  route({
    name: "getSource",
    method: "GET",
    path: "/v0/labs/results/source/{id}",
    tag: "Import",
    summary: "Get the files that results were read from",
    permission: "read",
    params: { id: integer },
    answer: { source_files: z.array(sourceFileSchema) },
    async handle({ db, caller, params, services }) {
      const source_files = await sourceFilesOf(db, services.links, caller.labId, params.id);
      if (source_files.length === 0) throw notFound("source");
      return { source_files };
    },
  }),
];
