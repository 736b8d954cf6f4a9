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

export type Place = z.infer<typeof placeSchema>;
export type Note = z.infer<typeof noteSchema>;
export type Report = z.infer<typeof reportSchema>;
export type NoteKind = keyof Report["counts"];

const MAX_NOTES = 500;

export function emptyReport(): Report {
  const counts = { problems: 0, set_aside: 0, left_out: 0 };
  return { problems: [], set_aside: [], left_out: [], unknown_names: [], counts };
}

export function addNote(report: Report, kind: NoteKind, place: Place, cause: string, sample?: string): void {
  report.counts[kind] += 1;
  if (report[kind].length >= MAX_NOTES) return;
  report[kind].push({
    ...place,
    ...(sample ? { sample } : {}),
    message: `${describePlace(place)}: ${cause}`,
  });
}

export function describePlace({ file, sheet, row, column }: Place): string {
  return [file, sheet && `sheet ${quote(sheet)}`, row && `row ${row}`, column && `column ${quote(column)}`]
    .filter(Boolean)
    .join(", ");
}

/** A file's own text, short enough for a message. */
export function quote(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 77)}...` : text}"`;
}

/** Why a file or a cell cannot be read for certain. Whoever catches it knows the place, and reports it. */
export class Unreadable extends Error {}

/** Runs a step of reading, and turns its refusal into a problem at `place`. */
export function attempt<T>(report: Report, place: Place, read: () => T, sample?: string): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    addNote(report, "problems", place, error.message, sample);
    return undefined;
  }
}
