import { z } from "zod";
import { CATEGORY_NAMES } from "../../catalog/category-names.ts";

const scalar = z.union([z.string(), z.number(), z.boolean()]);

export const replacedSchema = z
  .object({
    category: z.enum(CATEGORY_NAMES),
    name: z.string().nullable().describe("The compound; null for an info field"),
    field: z.string().describe("The compound's key, or the info field"),
    previous: scalar.describe("What the earlier revision held, as it was submitted"),
    units: z.string().nullable().describe("The input units of `previous`, where it is in them"),
  })
  .meta({ id: "Replaced", description: "A value that a merge replaced or dropped" });

export type Replaced = z.infer<typeof replacedSchema>;
