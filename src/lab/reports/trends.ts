import type { NotNull } from "kysely";
import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { unpack } from "../../platform/database/packed.ts";
import { inScope } from "../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { untestedParts } from "../../rules/results/assays.ts";
import { type LabData, statusSchema, totalResultSchema } from "../../rules/results/lab-data.ts";
import { leadsDry } from "../../rules/results/shown.ts";
import { taxonomyNames } from "../../rules/samples/taxonomy-names.ts";
import { onVersionFor } from "../samples/publications.ts";
import { atLeastSchema } from "../samples/summary.ts";

const trendTotalSchema = totalResultSchema.pick({ name: true, display_name: true, report: true }).extend({
  at_least: atLeastSchema,
  dry_weight: z.boolean().describe("The lab reported its whole assay on a dry-weight basis"),
});

const trendSampleSchema = z
  .object({
    id: z.string(),
    former_id: z.string().nullable().describe("A historic sample's id in the lab's former system"),
    name: z.string(),
    strain_name: z.string().nullable(),
    type_name: z.string(),
    batch_id: z.string().nullable(),
    date: z.string().describe("When the batch was produced, or else collected, or else ordered"),
    status: statusSchema,
    totals: z.array(trendTotalSchema),
  })
  .meta({ id: "TrendSample", description: "A sample's published totals" });

export const trendRoute: Route = route({
  name: "listOwnTrends",
  method: "GET",
  path: "/v0/clients/trends",
  tag: "For clients",
  summary: "List your published totals, sample by sample",
  permission: "read",
  query: pageFields,
  answer: { samples: z.array(trendSampleSchema), ...pageAnswer },
  async handle({ db, caller, query }) {
    const published = inScope(db, caller)
      .selectFrom("samples")
      .innerJoin("publications", onVersionFor("client"))
      .where("publications.client_data", "is not", null)
      .select([
        "samples.seq",
        "samples.id",
        "samples.former_id",
        "samples.fields",
        "samples.created_at",
        "publications.client_data",
      ])
      .$narrowType<{ client_data: NotNull }>();
    const { items, paging } = await readPage(published, "samples.seq", ({ seq }) => seq, query);

    const samples = items.map(({ id, former_id, created_at, client_data, ...row }) => {
      const [fields, results] = [fromJson(row.fields), fromJson(unpack(client_data))];
      return {
        id,
        former_id,
        name: fields.name ?? "",
        strain_name: fields.strain_name ?? null,
        type_name: taxonomyNames(fields).type_name,
        batch_id: fields.batch_id ?? null,
        date: fields.production_date ?? fields.date_samples_collected ?? created_at,
        status: results.status,
        totals: totalsOf(results),
      };
    });
    return { samples, ...paging };
  },
});

function totalsOf({ categories }: LabData): z.output<typeof trendTotalSchema>[] {
  return Object.values(categories).flatMap((assay) =>
    assay.totals.map((total) => ({
      name: total.name,
      display_name: total.display_name,
      report: total.dry_report ?? total.report,
      ...(untestedParts(total, assay).length > 0 && { at_least: true as const }),
      dry_weight: leadsDry(assay),
    })),
  );
}
