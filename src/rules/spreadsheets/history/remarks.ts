import { describePlace, emptyReport, type Note, type NoteKind, type Place, type Report } from "../report.ts";

/** A note that is yet to be listed with the others of its cause. */
export interface Remark {
  kind: NoteKind;
  place: Place;
  cause: string;
  /** Identifies the cause, where its words differ from sample to sample. */
  group?: string;
}

export const problem = (place: Place, cause: string): Remark => ({ kind: "problems", place, cause });

export const hasProblem = (remarks: readonly Remark[]): boolean =>
  remarks.some(({ kind }) => kind === "problems");

const KINDS = ["problems", "set_aside", "left_out"] as const;
const FIGURES = /(?<![\p{L}\d-])\d[\d.,/-]*(?![\p{L}\d])/gu;

/** A reader's notes. Those that differ only in a figure, or in the sample that they name, have one cause. */
export function remarksIn(report: Report, sample = ""): Remark[] {
  return KINDS.flatMap((kind) =>
    report[kind].map(({ file, sheet, row, column, message }) => {
      const place = { file, sheet, row, column };
      const cause = message.slice(describePlace(place).length + 2);
      return { kind, place, cause, group: cause.replace(`"${sample}"`, "").replace(FIGURES, "") };
    }),
  );
}

const MOST_CAUSES = 500;
const MOST_NAMED = 20;

interface Cause {
  first: Remark;
  named: string[];
  samples: number;
  last?: string;
}

/** Lists each cause once, with the samples that have it. Its size does not grow with their number. */
export function createTally(): { add(remarks: readonly Remark[], sample?: string): void; report(): Report } {
  const causes: Record<NoteKind, Map<string, Cause>> = {
    problems: new Map(),
    set_aside: new Map(),
    left_out: new Map(),
  };
  const unlisted = emptyReport().counts;

  function add(remark: Remark, sample: string | undefined): void {
    const { kind, place, cause, group = cause } = remark;
    const key = `${place.sheet} ${place.column} ${group}`;
    if (!causes[kind].has(key) && causes[kind].size >= MOST_CAUSES) return void unlisted[kind]++;
    const known: Cause = causes[kind].get(key) ?? { first: remark, named: [], samples: 0 };
    causes[kind].set(key, known);
    if (sample === undefined || sample === known.last) return;
    known.last = sample;
    if (known.samples++ < MOST_NAMED) known.named.push(sample);
  }

  return {
    add(remarks, sample) {
      for (const remark of remarks) add(remark, sample);
    },
    report() {
      const report = emptyReport();
      for (const kind of KINDS) {
        report[kind] = [...causes[kind].values()].map(noteOf);
        report.counts[kind] = causes[kind].size + unlisted[kind];
      }
      return report;
    },
  };
}

function noteOf({ first: { place, cause }, named, samples }: Cause): Note {
  const more = samples > named.length ? ` and ${samples - named.length} more` : "";
  const whose = samples > 0 ? ` ${samples > 1 ? "Samples" : "Sample"}: ${named.join(", ")}${more}.` : "";
  return {
    ...place,
    ...(samples > 0 && { sample: named[0] }),
    ...(samples > 1 && { repeats: samples - 1 }),
    message: `${describePlace(place)}: ${cause}${whose}`,
  };
}
