import { readFile } from "node:fs/promises";
import { invalidFields } from "../../platform/api-error.ts";
import { boolean } from "../../platform/forms/scalars.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { Unreadable } from "../../rules/spreadsheets/report.ts";
import { readingFields, readUpload, resultFields } from "../imports/read-upload.ts";
import { historyFromReader } from "./from-reader.ts";
import { importHistory } from "./import-history.ts";
import { certificatesInZip, type OldCertificate } from "./old-certificates.ts";
import { outcomeSchema } from "./outcome.ts";

// A category would leave the others' rows out, and a sample goes in whole.
const { category: _category, ...options } = readingFields;

export const historyImportRoute: Route = route({
  name: "importHistory",
  method: "POST",
  path: "/v0/labs/history/import",
  tag: "Import",
  summary: "Preview or move in samples that a former system published",
  description:
    "Takes up to 1,000 samples, in a table of 20 MiB and a zip of 25 MiB; `assay history import` takes more. " +
    "Without `submit` nothing is stored. A sample with a problem stays out, and one whose id the lab has is skipped.",
  permission: "settings.manage",
  file: {
    description:
      "CSV, text or a workbook, with a row for each result or each sample. `certificates` is a zip of PDFs",
    others: ["certificates"],
  },
  form: {
    ...options,
    date_order: resultFields.date_order,
    words: resultFields.words,
    profile: resultFields.profile,
    submit: boolean
      .describe("Store the samples that have no problem, and release them to their clients")
      .optional(),
  },
  answer: outcomeSchema.shape,
  async handle({ services, db, caller, file, otherFiles, form, write }) {
    const certificates = await openZip(otherFiles.get("certificates"));
    const history = historyFromReader(await readUpload(services, caller, "history", { file }, form));
    const move = { history, certificates, submit: form.submit === true, skip: form.skip };
    const outcome = await importHistory({ ...services, db }, caller, move);
    return form.submit ? write(async () => outcome) : outcome;
  },
});

async function openZip(upload: Upload | undefined): Promise<OldCertificate[]> {
  try {
    return upload ? certificatesInZip(await readFile(upload.path)) : [];
  } catch (error) {
    throw error instanceof Unreadable ? invalidFields({ certificates: [error.message] }) : error;
  }
}
