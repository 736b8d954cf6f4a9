import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { pipeline } from "node:stream/promises";
import { MIMEType } from "node:util";
import type { MultipartFile } from "@fastify/multipart";
import type { FastifyError, FastifyRequest } from "fastify";
import { ApiError, invalidFields, invalidRequest } from "../../api-error.ts";
import { scratchPath } from "../../files/scratch.ts";
import type { Field } from "../../forms/read-fields.ts";
import type { Ticket } from "../traffic/capacity.ts";
import { readChunks } from "./body-chunks.ts";
import {
  fileTooLarge,
  formTooLarge,
  MAX_FIELDS,
  MAX_FILE_BYTES,
  MAX_FORM_BYTES,
  tooManyFields,
} from "./form-limits.ts";
import { utf8 } from "./urlencoded.ts";

/** A file that has been streamed to a temporary place, which is removed when the request has been answered. */
export interface Upload {
  field: string;
  filename: string;
  path: string;
  size: number;
  sha256: string;
}

export interface Form {
  fields: Field[];
  uploads: Upload[];
}

export interface FormRules {
  /** The fields that may hold a file; null discards every file. */
  fileFields: readonly string[] | null;
  /** Whether the field `file` may be repeated. */
  severalFiles?: boolean | undefined;
  stallMs: number;
  ticket: Ticket;
}

/** Room for the boundaries and headers of every part. */
const FRAMING_BYTES = 512 * 1024;

const MALFORMED = "The multipart body is malformed. Check its boundary and that it is complete.";
const SKIPPED_PART =
  'A part of the multipart body is malformed. Give each the header Content-Disposition: form-data; name="...".';

/**
 * Every part comes as a stream of bytes. Left to itself the plugin would mend a field that is not UTF-8, and
 * parse one that is JSON, which its signature covers as text.
 */
const PARSING = { isPartAFile: () => true, limits: { fileSize: MAX_FILE_BYTES, parts: MAX_FIELDS } };
const REFUSALS = new Map([
  ["FST_REQ_FILE_TOO_LARGE", fileTooLarge],
  ["FST_PARTS_LIMIT", tooManyFields],
]);

export async function readMultipart(
  request: FastifyRequest,
  contentType: string,
  rules: FormRules,
): Promise<Form> {
  const form: Form = { fields: [], uploads: [] };
  const refused = new AbortController();
  // The plugin limits each part, but not their sum.
  const fileBytes = (rules.fileFields?.length ?? 1) * MAX_FILE_BYTES;
  let allowance = MAX_FORM_BYTES + FRAMING_BYTES + fileBytes;
  let fieldBytes = 0;
  let parts = 0;

  async function readPart({ fieldname: field = "", filename, file }: MultipartFile): Promise<void> {
    refused.signal.throwIfAborted();
    parts++;
    if (filename === undefined) {
      const chunks: Buffer[] = [];
      for await (const chunk of file) {
        fieldBytes += chunk.length;
        if (fieldBytes > MAX_FORM_BYTES) throw formTooLarge();
        rules.ticket.hold(chunk.length);
        chunks.push(chunk);
      }
      return void form.fields.push([field, utf8(Buffer.concat(chunks), field)]);
    }
    if (!rules.fileFields) return void file.resume();
    if (!rules.fileFields.includes(field))
      throw invalidFields({ [field]: [misplacedFile(rules.fileFields)] });
    const mayRepeat = rules.severalFiles && field === "file";
    if (!mayRepeat && form.uploads.some((upload) => upload.field === field))
      throw invalidFields({ [field]: ["Attach one file."] });
    const upload = { field, filename, path: scratchPath(tmpdir(), "assay-upload"), size: 0, sha256: "" };
    form.uploads.push(upload);
    const hash = createHash("sha256");
    file.on("data", (chunk) => hash.update(chunk));
    await pipeline(file, createWriteStream(upload.path, { flags: "wx", mode: 0o600 }), {
      signal: refused.signal,
    });
    Object.assign(upload, { size: file.bytesRead, sha256: hash.digest("hex") });
  }

  let reading: Promise<unknown> | undefined;
  async function readParts(): Promise<void> {
    for await (const part of request.files(PARSING)) {
      const read = readPart(part);
      if (part.filename !== undefined) reading = read;
      await read;
    }
  }

  try {
    const boundaries = boundaryCounter(contentType);
    const watched = readChunks(request.raw, rules.stallMs, (chunk) => {
      allowance -= chunk.length;
      if (allowance < 0) throw fileBytes > 0 ? fileTooLarge() : formTooLarge();
      boundaries.feed(chunk);
    });
    await Promise.all([readParts(), watched]);
    if (boundaries.count !== parts + 1) throw invalidRequest(SKIPPED_PART);
    return form;
  } catch (error) {
    refused.abort();
    request.raw.unpipe().resume();
    await reading?.catch(() => {});
    await discardUploads(form);
    if (error instanceof ApiError || (error instanceof Error && "syscall" in error)) throw error;
    throw REFUSALS.get((error as FastifyError).code)?.() ?? invalidRequest(MALFORMED);
  }
}

export async function discardUploads({ uploads }: Form): Promise<void> {
  await Promise.all(uploads.map((upload) => rm(upload.path, { force: true })));
}

/** The parser drops a part whose headers it cannot read, and says nothing. Counting the boundaries shows it. */
function boundaryCounter(contentType: string): { count: number; feed(chunk: Buffer): void } {
  const boundary = `\r\n--${new MIMEType(contentType).params.get("boundary")}`;
  let tail = "\r\n";
  return {
    count: 0,
    feed(chunk) {
      const pieces = (tail + chunk.toString("latin1")).split(boundary);
      this.count += pieces.length - 1;
      tail = pieces.at(-1)?.slice(-boundary.length) ?? "";
    },
  };
}

function misplacedFile(fileFields: readonly string[]): string {
  return fileFields.length > 0
    ? `Send the file in the field "${fileFields[0]}".`
    : "This route takes no file. Send the value as a plain field, without a filename.";
}
