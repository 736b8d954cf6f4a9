import { z } from "zod";
import { filled, shortText, textUpTo } from "../../platform/forms/text.ts";
import { MAX_PLATES } from "../../rules/worksheet/kinds.ts";
import {
  countableRangeSchema,
  preparationSchema,
  unitName,
  worksheetKind,
} from "../methods/analytical/schemas.ts";

const MAX_CELL = 60;

function cellsOf<Cell extends z.ZodType>(cell: Cell) {
  const plate = z.strictObject({
    colonies: cell.describe("A whole number, or TNTC").optional(),
    volume_ml: cell.describe("What was plated").optional(),
    dilution: cell.describe("Of the sample, its first suspension included: 100 for 1:100").optional(),
  });
  return {
    mass_g: cell.optional(),
    volume_ml: cell.describe("Of the extract").optional(),
    dilution: cell.describe("Of the extract: 10 for tenfold").optional(),
    pan_g: cell.optional(),
    wet_g: cell.describe("With the pan").optional(),
    dry_g: cell.describe("With the pan").optional(),
    plates: z
      .array(plate)
      .max(MAX_PLATES, `List at most ${MAX_PLATES}.`)
      .describe("Every plate of the row")
      .optional(),
    result: cell.describe("In the worksheet's `units`: a number, ND, <0.1, Pass and the like").optional(),
  };
}

const sentCell = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  textUpTo(MAX_CELL).nullable(),
);

export const sentRowSchema = z
  .strictObject({
    sample_id: shortText.nullish(),
    control: filled(shortText).describe("A control's label, in place of `sample_id`").nullish(),
    compound: shortText
      .describe("Needed where the worksheet gives results and has not just one compound")
      .nullish(),
    ...cellsOf(sentCell),
  })
  .meta({
    id: "WorksheetEntry",
    description: "Cells that are left out stay, and null empties one. A weight may be a balance's own line",
  });

const rowSchema = z
  .object({
    sample_id: z.string().nullable(),
    control: z.string().nullable(),
    compound: z.string().nullable().describe("Null in a preparation"),
    name: z.string().nullable().describe("The sample's name, or the kind of control"),
    ...cellsOf(z.string().nullable()),
    entered: z
      .record(z.string(), z.object({ by: z.string(), at: z.string() }))
      .describe("Who entered each cell and when, by its name, such as `mass_g` or `plates.0.colonies`"),
    figure: z.string().nullable().describe("What the row comes to, in words. Null until it is complete"),
    warning: z.string().nullable().describe("Set where a mass is far from the nominal one"),
  })
  .meta({ id: "WorksheetRow" });

export const worksheetSchema = z
  .object({
    batch_id: z.int(),
    kind: worksheetKind,
    units: unitName.nullable().describe("Of its results. Null for a preparation"),
    nominal: preparationSchema.nullable(),
    countable_range: countableRangeSchema,
    rows: z.array(rowSchema).describe("In the order of the run, for each compound in turn"),
    etag: z.string().describe("For `If-Match`"),
  })
  .meta({ id: "Worksheet" });

export type SentRow = z.output<typeof sentRowSchema>;
export type WorksheetView = z.output<typeof worksheetSchema>;
