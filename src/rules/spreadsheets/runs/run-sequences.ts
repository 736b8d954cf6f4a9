import type { SheetReading } from "../layouts/reading.ts";
import type { SheetReadings } from "../read-sheet.ts";
import type { Place } from "../report.ts";
import type { ControlReadings, SampleReadings } from "../select-samples.ts";
import { secondsOf } from "./injection-times.ts";

/** A CCV, by its `injection`, or a row that may be a sample's. `read` tells of one whose results were read. */
export type FileInjection = { injection: number } | { ids: readonly string[]; read: Place | null };

interface Timed {
  entry: FileInjection;
  time: string;
}

const isCcv = ({ entry }: Timed): boolean => "injection" in entry;

/**
 * The order of each run among the sheets: by its times, else by its rows. A sheet is a run of its own, unless the
 * CCVs are on other sheets than the samples, which only times can put in order.
 */
export function sequencesOf(
  sheets: readonly SheetReadings[],
  { samples, controls }: { samples: readonly SampleReadings[]; controls: readonly ControlReadings[] },
): FileInjection[][] {
  if (!controls.some(({ control }) => control.kind === "ccv")) return [];
  const owners = new Map<SheetReading, ControlReadings | "sample">();
  for (const { readings } of samples) for (const { reading } of readings) owners.set(reading, "sample");
  for (const control of controls) for (const { reading } of control.readings) owners.set(reading, control);

  const runs = sheets.map((sheet) => injectionsIn(sheet, owners));
  const isScattered = runs.some(
    (run) => !run.some(isCcv) && run.some(({ entry }) => "read" in entry && entry.read),
  );
  const whole = isScattered && byTime(runs.flat());
  return (whole ? [whole] : runs.map((run) => byTime(run) ?? run))
    .filter((run) => run.some(isCcv))
    .map((run) => run.map(({ entry }) => entry));
}

function injectionsIn(
  { readings, times }: SheetReadings,
  owners: ReadonlyMap<SheetReading, ControlReadings | "sample">,
): Timed[] {
  const known = new Map<string | number, Timed>();
  const run: Timed[] = [];
  let previous: { name: string; timed: Timed } | undefined;
  for (const reading of readings) {
    const { sample, place, name, role } = reading;
    const owner = owners.get(reading);
    if (role || (typeof owner === "object" && owner.control.kind !== "ccv")) continue;
    const time = times?.get(place.row ?? 0) ?? "";
    const key =
      typeof owner === "object"
        ? owner.injection
        : [owner, time, ...sample.ids, ...sample.otherNames].join("\n");
    const entry =
      typeof key === "number" ? { injection: key } : { ids: sample.ids, read: owner ? place : null };
    const timed = known.get(key) ?? { entry, time };
    // In a block for each compound, an injection may have no row in the first.
    if (!known.has(key))
      run.splice(previous?.name === name ? run.lastIndexOf(previous.timed) + 1 : run.length, 0, timed);
    known.set(key, timed);
    previous = { name, timed };
  }
  return run;
}

/** A row that was not read and has no time, such as one of statistics, is left out. */
function byTime(run: readonly Timed[]): Timed[] | null {
  const timed = run.filter(({ entry, time }) => time || "injection" in entry || entry.read);
  const seconds = secondsOf(timed.map(({ time }) => time));
  if (!seconds) return null;
  const at = new Map(timed.map((each, index) => [each, seconds[index] ?? 0]));
  return timed.sort((a, b) => (at.get(a) ?? 0) - (at.get(b) ?? 0));
}
