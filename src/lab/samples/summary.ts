import { z } from "zod";
import { CATEGORY_NAMES } from "../../rules/catalog/category-names.ts";
import { untestedParts } from "../../rules/results/assays.ts";
import { type LabData, statusSchema, totalResultSchema } from "../../rules/results/lab-data.ts";

export const atLeastSchema = z
  .literal(true)
  .optional()
  .describe("A part of it was not tested, so it may be higher");

export const labDataSummarySchema = z
  .object({
    version: z.int().nullable(),
    status: statusSchema,
    date_published: z.string().nullable(),
    categories: z.partialRecord(
      z.enum(CATEGORY_NAMES),
      z.object({
        status: statusSchema,
        verdict: statusSchema.optional(),
        totals: z.array(totalResultSchema.extend({ at_least: atLeastSchema })),
      }),
    ),
  })
  .meta({ id: "LabDataSummary", description: "Published verdicts and totals, without the compounds" });

export type LabDataSummary = z.output<typeof labDataSummarySchema>;

export function summarize({ version, status, date_published, categories }: LabData): LabDataSummary {
  const brief = Object.entries(categories).map(([name, assay]) => {
    const totals = assay.totals.map((total) =>
      untestedParts(total, assay).length > 0 ? { ...total, at_least: true } : total,
    );
    return [name, { status: assay.status, verdict: assay.verdict, totals }];
  });
  return { version, status, date_published, categories: Object.fromEntries(brief) };
}
