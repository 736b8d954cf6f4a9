import { invalidFields } from "../../platform/api-error.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import type { Services } from "../../platform/services.ts";
import type { NewFile } from "./attach.ts";
import { tidyFilename } from "./filename.ts";
import { FORMATS } from "./inspection/formats.ts";
import { KIND_RULES, type Kind } from "./kinds.ts";

/** The slow half of uploading, done before the lab is locked: judges the file and makes its bytes durable. */
export async function receiveFile(
  services: Services,
  upload: Upload,
  kind: Kind,
  labId: number,
): Promise<NewFile> {
  const verdict = await services.inspectUpload(upload.path, KIND_RULES[kind].formats, { labId });
  if (!verdict.ok) throw invalidFields({ [upload.field]: [verdict.reason] });
  await services.files.putFile(upload.path, upload.sha256);
  return {
    kind,
    filename: tidyFilename(upload.filename, verdict.format),
    sha256: upload.sha256,
    content_type: FORMATS[verdict.format].contentType,
    size: upload.size,
    pages: verdict.pages,
    pixels: verdict.pixels,
    shared: verdict.shared,
  };
}
