import { z } from "zod";

const placeSchema = z.object({
  file: z.string(),
  sheet: z.string().optional(),
  row: z.int().optional().describe("As a spreadsheet numbers it, from 1"),
  column: z.string().optional().describe("The column's heading"),
});

const noteSchema = placeSchema
  .extend({
    sample: z.string().optional().describe("As the file names it"),
    message: z.string().describe("A whole sentence, which starts with the file and row"),
    repeats: z.int().optional().describe("How many more cells or rows have the same problem"),
  })
  .meta({ id: "ImportNote" });

const unknownNameSchema = z
  .object({
    printed: z.string(),
    suggestions: z.array(z.object({ name: z.string(), display_name: z.string(), category: z.string() })),
  })
  .meta({ id: "UnknownName" });

export const reportSchema = z.object({
  problems: z.array(noteSchema).describe("What must be put right"),
  set_aside: z
    .array(noteSchema)
    .describe("Sheets and rows that hold no sample: blanks, standards, statistics"),
  left_out: z.array(noteSchema).describe("Cells and columns that gave no result"),
  unknown_names: z.array(unknownNameSchema).describe("Each is among the problems too"),
  counts: z
    .object({ problems: z.int(), set_aside: z.int(), left_out: z.int() })
    .describe("The full counts, since each list stops at 500"),
});

export const layoutSchema = placeSchema
  .pick({ file: true, sheet: true })
  .extend({
    name: z.string().describe("The layout that was recognized"),
    encoding: z.string().optional().describe("The one that a text file was read in"),
    profile: z.string().optional().describe("The lab's profile that was used"),
    headings: z.array(z.string()).describe("Its header, for a profile to be found by"),
  })
  .meta({ id: "ImportLayout" });

export const choiceSchema = z
  .object({
    compound: z.string(),
    channels: z.array(z.string()).describe("Its masses or modes, as printed. Send one in `prefer`"),
  })
  .meta({ id: "ImportChoice" });

export const sheetExcerptSchema = placeSchema
  .pick({ file: true, sheet: true })
  .extend({ rows: z.array(z.object({ number: z.int(), cells: z.array(z.string()) })) })
  .meta({ id: "SheetExcerpt" });

export type Layout = z.infer<typeof layoutSchema>;
export type Choice = z.infer<typeof choiceSchema>;
export type SheetExcerpt = z.infer<typeof sheetExcerptSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Note = z.infer<typeof noteSchema>;
export type Report = z.infer<typeof reportSchema>;
