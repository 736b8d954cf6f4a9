import { z } from "zod";
import { invalidFields, notFound } from "../api-error.ts";
import { sha256Of } from "../files/digest.ts";
import {
  type Field,
  type ParsedFields,
  readFields,
  refuseErrors,
  requireFields,
} from "../forms/read-fields.ts";
import type { Form, Upload } from "./request/multipart.ts";
import type { Route } from "./route.ts";

interface RouteInput {
  params: object;
  query: object;
  form: object;
  reading: ParsedFields<object>;
  file: Upload | undefined;
  files: readonly Upload[];
  otherFiles: ReadonlyMap<string, Upload>;
}

const checksum = z
  .string()
  .regex(/^[0-9a-fA-F]{64}$/, "Send the file's SHA-256 as 64 hex digits.")
  .describe("The file's SHA-256, which brings it under the signature")
  .optional();

export function formShape(route: Route): Record<string, z.ZodType> {
  return route.file ? { ...route.form, sha256: checksum } : (route.form ?? {});
}

/** A route's file comes in the field `file`, or in one named as the last word of its path. */
export function fileFieldsOf({ file, path, ignoresUnknownFields }: Route): string[] | null {
  if (file) return ["file", path.slice(path.lastIndexOf("/") + 1), ...(file.others ?? [])];
  return ignoresUnknownFields ? null : [];
}

/** Makes the function that checks all that a request brings against its route's schemas. */
export function inputReader(route: Route): (params: unknown, query: Field[], form: Form) => RouteInput {
  const paramsSchema = z.object(route.params);
  const querySchema = z.object(route.query);
  const formSchema = z.object(formShape(route));

  return (sentParams, sentQuery, { fields, uploads }) => {
    const params = paramsSchema.safeParse(sentParams);
    if (!params.success) throw notFound("record");
    const ignored = route.ignoresUnknownFields;
    const query = requireFields(querySchema, ignored ? [] : sentQuery);
    const reading = readFields(formSchema, ignored ? [] : fields);
    if (!route.checksOwnForm) refuseErrors(reading.errors);

    const others = uploads.filter((upload) => route.file?.others?.includes(upload.field));
    const main = uploads.filter((upload) => !others.includes(upload));
    if (route.file) checkFiles(main, route.file.several, reading.values.sha256);
    return {
      params: params.data,
      query,
      form: reading.values,
      reading,
      file: main[0],
      files: main,
      otherFiles: new Map(others.map((upload) => [upload.field, upload])),
    };
  };
}

function checkFiles(uploads: readonly Upload[], several: boolean | undefined, sha256: unknown): void {
  if (uploads.length === 0 || (uploads.length > 1 && !several)) {
    throw invalidFields({
      file: ["Attach one file. In a request, that is a multipart part with a filename."],
    });
  }
  // Several files are signed by the digest of their digests.
  const digests = uploads.map((upload) => upload.sha256).join("");
  const digest = uploads.length > 1 ? sha256Of(digests) : digests;
  if (typeof sha256 === "string" && sha256.toLowerCase() !== digest) {
    throw invalidFields({ sha256: [`The file that arrived has the SHA-256 ${digest}. Send it again.`] });
  }
}
