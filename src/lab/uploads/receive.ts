import { invalidFields } from "../../platform/api-error.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import type { Services } from "../../platform/services.ts";
import type { NewFile } from "./attach.ts";
import { plainFilename, tidyFilename } from "./filename.ts";
import { FORMATS } from "./inspection/formats.ts";
import { KIND_RULES, type Kind } from "./kinds.ts";

/** The slow half of uploading, done before the lab is locked: judges the file and makes its bytes durable. */
export async function receiveFile(
  services: Services,
  upload: Upload,
  kind: Kind,
  labId: number,
): Promise<NewFile> {
  const { formats, takesAny } = KIND_RULES[kind];
  const { path, sha256, size } = upload;
  const verdict = await services.inspectUpload(path, formats, { labId });
  if (!verdict.ok && !(takesAny && size > 0)) throw invalidFields({ [upload.field]: [verdict.reason] });
  await services.files.putFile(path, sha256);
  if (!verdict.ok)
    return {
      kind,
      filename: plainFilename(upload.filename),
      sha256,
      content_type: "application/octet-stream",
      size,
    };
  return {
    kind,
    filename: tidyFilename(upload.filename, verdict.format),
    sha256,
    content_type: FORMATS[verdict.format].contentType,
    size,
    pages: verdict.pages,
    pixels: verdict.pixels,
    shared: verdict.shared,
  };
}
