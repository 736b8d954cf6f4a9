import { z } from "zod";
import { statusSchema } from "../../rules/results/lab-data.ts";
import { reportSchema } from "../../rules/spreadsheets/report-schema.ts";

const sampleSchema = z
  .object({
    id: z.string().nullable().describe("Null in a preview"),
    former_id: z.string(),
    name: z.string(),
    client: z.string().describe("The name of the client who sees it"),
    date_published: z.string(),
    status: statusSchema,
    results: z.int().describe("How many"),
    certificate: z.string().nullable().describe("The PDF's name"),
  })
  .meta({ id: "HistoricSample" });

const clientSchema = z
  .object({
    name: z.string(),
    license_number: z.string().nullable(),
    is_new: z.boolean(),
    named: z.array(z.string()).describe("What the file calls it, where that differs"),
    samples: z.int(),
  })
  .meta({ id: "HistoricClient" });

export const outcomeSchema = z.object({
  submitted: z.boolean(),
  samples: z.array(sampleSchema).describe("Those that went in, or would"),
  clients: z.array(clientSchema).describe("Whose they are"),
  problems: reportSchema.shape.problems.describe("Why samples stay out. Each cause is listed once"),
  set_aside: reportSchema.shape.set_aside.describe("Samples that the lab has, and rows that are none"),
  left_out: reportSchema.shape.left_out.describe("What the samples lack, such as a PDF or a column"),
  unknown_names: reportSchema.shape.unknown_names,
  counts: reportSchema.shape.counts
    .extend({
      samples: z.int().describe("In the file"),
      imported: z.int().describe("Samples that went in, or would"),
      skipped: z.int().describe("Samples that the lab has already, or that `skip` names"),
      refused: z.int().describe("Samples with a problem"),
      certificates: z.int().describe("Imported samples that have a PDF"),
      new_clients: z.int(),
    })
    .describe("Of causes, since each list stops at 500, and of samples"),
});

export type Outcome = z.output<typeof outcomeSchema>;
