// The zod schemas are in a separate file, so that the console can use this code without bundling zod.
import type { Note, Place, Report } from "./report-schema.ts";

export type { Note, Place, Report } from "./report-schema.ts";
export type NoteKind = keyof Report["counts"];

const MAX_NOTES = 500;

export function emptyReport(): Report {
  const counts = { problems: 0, set_aside: 0, left_out: 0 };
  return { problems: [], set_aside: [], left_out: [], unknown_names: [], counts };
}

/** For each report that `groupProblems` is at work on, its problems by cause. */
export const problemGroups = new WeakMap<Report, Map<string, Note[]>>();

/** `group` identifies the cause, where the message differs from row to row. */
export function addNote(
  report: Report,
  kind: NoteKind,
  place: Place,
  cause: string,
  sample?: string,
  group = cause,
): void {
  report.counts[kind] += 1;
  const groups = kind === "problems" ? problemGroups.get(report) : undefined;
  const alike = groups?.get(group);
  if (alike) return void alike.push({ ...place, message: "" });
  const note = { ...place, ...(sample ? { sample } : {}), message: `${describePlace(place)}: ${cause}` };
  groups?.set(group, [note]);
  if (report[kind].length < MAX_NOTES) report[kind].push(note);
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
export class Unreadable extends Error {
  /** Identifies the cause, where the message differs from cell to cell. */
  readonly group: string;

  constructor(message: string, group = message) {
    super(message);
    this.group = group;
  }
}

export function refuse(cause: string): never {
  throw new Unreadable(cause);
}

/** Runs a step of reading, and turns its refusal into a problem at `place`. */
export function attempt<T>(report: Report, place: Place, read: () => T, sample?: string): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    addNote(report, "problems", place, error.message, sample, error.group);
    return undefined;
  }
}
