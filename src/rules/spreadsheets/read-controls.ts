import type { AssayCategory } from "../catalog/category-names.ts";
import type { Unit } from "../catalog/units.ts";
import type { QcReading } from "../qc/reading.ts";
import type { SampleContext } from "./compounds/identify-compounds.ts";
import type { ControlKind } from "./controls.ts";
import { hasFactor } from "./figures/factors.ts";
import { type Preparations, preparationOf, UNPREPARED } from "./figures/preparation.ts";
import { textOf } from "./files/sheet.ts";
import { readSample } from "./read-sample.ts";
import { addNote, type Place, quote } from "./report.ts";
import type { ControlReadings, SampleReadings } from "./select-samples.ts";

/** One injection of a control, for a batch's QC. One with compounds of two categories comes once for each. */
export interface FileControl {
  readonly kind: ControlKind;
  readonly name: string;
  readonly place: Place;
  /** The ids of the sample that was spiked or prepared twice, as the file gives them. */
  readonly parent?: readonly string[] | undefined;
  /** How many samples were injected before it. */
  readonly after: number;
  /** `vial` where the preparation file has no row for it: its figures are then as if 1 mL held 1 g. */
  readonly basis: "product" | "vial";
  readonly category: AssayCategory;
  readonly units: Unit;
  readonly results: QcReading[];
}

export function readControl(
  found: ControlReadings,
  samples: readonly SampleReadings[],
  preparations: Preparations | undefined,
  context: Omit<SampleContext, "preparation">,
): FileControl[] {
  const { label, control, after } = found;
  const { kind, parent } = control;
  const [name = ""] = label.ids;
  const place = found.readings[0]?.reading.place;
  if (!kind || !place) return [];
  const own = preparations && preparationOf(label, preparations);
  const isOfVial = preparations !== undefined && !own;
  const hasParent = kind === "spike" || kind === "duplicate";
  if (isOfVial && hasParent) {
    addNote(
      context.report,
      "problems",
      place,
      `The preparation file has no row for ${quote(name)}. Add one, or skip it.`,
    );
    return [];
  }
  const preparation = isOfVial ? { ...UNPREPARED, units: [...preparations.values()][0]?.units ?? "" } : own;
  const read = (readings: SampleReadings["readings"]) =>
    Object.entries(readSample({ label, readings }, { ...context, preparation }).payload.categories);

  // A control's well holds no sample, and so may rightly have no internal control.
  const readings = found.readings.map((entry) =>
    entry.reading.well === undefined ? entry : { ...entry, reading: { ...entry.reading, doubt: undefined } },
  );
  const expectations = new Map(read(readings.flatMap(asExpected)));
  const ids = samples.find((sample) => sample.label.ids[0]?.toLowerCase() === parent?.toLowerCase())?.label
    .ids;
  return read(readings).map(([category, { info_fields, compounds }]) => {
    const expected = expectations.get(category);
    const inSameUnit =
      expected?.info_fields.input_units === info_fields.input_units ? expected.compounds : [];
    return {
      kind,
      name,
      place,
      parent: hasParent && parent ? (ids ?? [parent]) : undefined,
      after,
      basis: isOfVial ? "vial" : "product",
      category: category as AssayCategory,
      units: info_fields.input_units,
      results: compounds.map(({ name, value, finding, loq, max }) => ({
        name,
        value,
        finding,
        loq,
        max: finding && typeof max === "string" ? max : undefined,
        expected: inSameUnit.find((each) => each.name === name)?.value,
      })),
    };
  });
}

/** The same row with what was expected as its result, so that both are converted alike. */
function asExpected({ reading, notation }: SampleReadings["readings"][number]): SampleReadings["readings"] {
  const { expected, injection } = reading;
  if (!expected || !/[1-9]/.test(textOf(expected.cell))) return [];
  // Programs differ in whether the expected figure has the dilution applied.
  if (injection?.factorsApplied && hasFactor(injection.factors, notation)) return [];
  return [
    { reading: { ...reading, result: expected, qualifier: "", doubt: undefined, bounds: {} }, notation },
  ];
}
