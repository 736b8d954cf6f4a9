import type { Notation } from "./cells/number.ts";
import { type SampleLabel, type SheetReading, sampleLabel } from "./layouts/reading.ts";
import { shapeOf } from "./layouts/titles.ts";
import { isSkipped, type ReadOptions } from "./options.ts";
import type { SheetReadings } from "./read-sheet.ts";
import { addNote, type NoteKind, type Place, quote, type Report } from "./report.ts";
import { type Control, controlOf } from "./runs/controls.ts";
import { isSameName } from "./spelling.ts";

export interface SampleReadings {
  readonly label: SampleLabel;
  readonly readings: { reading: SheetReading; notation: Notation }[];
}

/** One injection of a control. */
export interface ControlReadings extends SampleReadings {
  readonly control: Control;
  /** Its number among the controls. */
  readonly injection: number;
}

const allNames = (label: SampleLabel): string[] => [...label.ids, ...label.otherNames];

/** Gives each reading to its sample or control, and sets aside whatever the analyst did not ask for. */
export function selectSamples(
  sheets: readonly SheetReadings[],
  options: ReadOptions,
  report: Report,
): { samples: SampleReadings[]; controls: ControlReadings[]; passedOver: string[] } {
  const samples = new Map<string, SampleReadings>();
  const controls = new Map<string, ControlReadings>();
  const names = new Set(
    sheets.flatMap(({ readings }) => readings.flatMap(({ sample }) => sample.ids[0]?.toLowerCase() ?? [])),
  );
  const given = sampleLabel([options.sample ?? ""], []);
  const verdicts = new Map<string, Verdict>();
  const passedOver = new Set<string>();
  const noted = new Set<string>();
  const repeats = new Map<string, number>();

  /** A control has a reading for every compound, and is listed once. */
  function noteOnce(
    key: string,
    kind: NoteKind,
    { place }: SheetReading,
    cause: string,
    sample?: string,
  ): void {
    if (!noted.has(key)) addNote(report, kind, place, cause, sample);
    noted.add(key);
  }

  function addToControl(
    label: SampleLabel,
    control: Control,
    entry: SampleReadings["readings"][number],
  ): void {
    // A control's wells make one result. A compound that comes again is of the next injection of that name.
    const injection = entry.reading.well === undefined ? allNames(label).join("\n") : label.key;
    const repeat = repeats.get(`${injection}\n${entry.reading.name}`) ?? 0;
    repeats.set(`${injection}\n${entry.reading.name}`, repeat + 1);
    const found = controls.get(`${repeat} ${injection}`) ?? {
      label,
      control,
      injection: controls.size,
      readings: [],
    };
    controls.set(`${repeat} ${injection}`, found);
    found.readings.push(entry);
  }

  for (const { readings, notation } of sheets) {
    for (const reading of readings) {
      const { place, role } = reading;
      const label =
        names.size > 0 ? reading.sample : { ...givenOrSheets(given, place), type: reading.sample.type };
      const mayBeControl = options.controls && !options.knownSamples?.has(label.ids[0] ?? "");
      const isInRun = mayBeControl || reading.injection !== undefined;
      const key = `${isInRun} ${label.type}\n${allNames(label).join("\n")}`;
      const verdict = verdicts.get(key) ?? judge(label, options, names.size > 0, isInRun ? names : undefined);
      verdicts.set(key, verdict);
      const row = `${place.file} ${place.sheet} ${place.row}`;

      if (role === "no analyte") {
        const cause = `${quote(reading.name)} is an internal standard, a qualifier ion or the like, and no result.`;
        noteOnce(cause, "left_out", reading, cause);
      } else if (role === "rejected") {
        noteOnce(
          row,
          "set_aside",
          reading,
          "The analyst rejected it in the instrument's software.",
          label.ids[0],
        );
      } else if (verdict === "read") {
        const sample = samples.get(label.key) ?? { label, readings: [] };
        samples.set(label.key, sample);
        const { doubtAsSample: doubt } = reading;
        sample.readings.push({ reading: doubt ? { ...reading, doubt } : reading, notation });
      } else if (verdict === "other") {
        passedOver.add(label.ids[0] ?? "");
      } else if (verdict === "unnamed") {
        noteOnce(row, "problems", reading, "The row names no sample, and others do. Fill in its sample.");
      } else if (options.controls && verdict.kind) {
        addToControl(label, verdict, { reading, notation });
      } else {
        noteOnce(label.key ? key : row, "set_aside", reading, verdict.cause, label.ids[0]);
      }
    }
  }

  const file = sheets.flatMap(({ readings }) => readings[0]?.place.file ?? [])[0];
  if (file && options.sample && samples.size === 0) {
    const others = passedOver.size > 0 ? ` The file has ${listNames([...passedOver])}.` : "";
    addNote(report, "problems", { file }, `There is no sample ${quote(options.sample)}.${others}`);
  }
  return { samples: [...samples.values()], controls: [...controls.values()], passedOver: [...passedOver] };
}

/** A sheet that is named like the sample that was asked for holds the sample of its own name. */
function givenOrSheets(given: SampleLabel, { sheet = "" }: Place): SampleLabel {
  const isId = /\d/.test(given.key) && shapeOf(sheet.toLowerCase()) === shapeOf(given.key);
  return isId ? sampleLabel([sheet], []) : given;
}

type Verdict = "read" | "other" | "unnamed" | Control;

function judge(
  label: SampleLabel,
  options: ReadOptions,
  namesAny: boolean,
  run?: ReadonlySet<string>,
): Verdict {
  const { sample } = options;
  const skipped = allNames(label).find((name) => isSkipped(options, name));
  if (skipped) return { cause: `${quote(skipped)} was skipped, as asked.` };
  const isAskedFor = sample !== undefined && allNames(label).some((name) => isSameName(name, sample));
  // Asking for a sample overrules what its name suggests, but not the type that its row states.
  const control = controlOf(isAskedFor ? { ...label, ids: [""] } : label, run) && controlOf(label, run);
  if (control) return control;
  if (!label.key && namesAny) return "unnamed";
  return isAskedFor || sample === undefined ? "read" : "other";
}

export function listNames(names: readonly string[]): string {
  const more = names.length > 10 ? ` and ${names.length - 10} more` : "";
  return names.slice(0, 10).map(quote).join(", ") + more;
}
