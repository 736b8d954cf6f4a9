import { z } from "zod";
import { RawJson } from "../../platform/http/raw-json.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { reportSchema, sheetExcerptSchema } from "../../rules/spreadsheets/report-schema.ts";
import { importProfiles } from "./profiles.ts";
import { readingFields, readUpload } from "./read-upload.ts";

export const profileRoutes: Route[] = [
  route({
    name: "showImportSheets",
    method: "POST",
    path: "/v0/labs/results/import/sheets",
    tag: "Import",
    summary: "Show the cells of a file as an import sees them",
    description:
      "For making a profile: the first 150 rows and 200 columns of up to 30 sheets. Stores nothing.",
    permission: "results.submit",
    file: { description: "As for an import" },
    form: { encoding: readingFields.encoding },
    answer: { sheets: z.array(sheetExcerptSchema), problems: reportSchema.shape.problems },
    async handle({ services, caller, file, form }) {
      const { items, report } = await readUpload(services, caller, "sheets", { file }, form);
      return { sheets: new RawJson<never>(`[${items.join()}]`), problems: report.problems };
    },
  }),
  ...importProfiles.routes,
];
