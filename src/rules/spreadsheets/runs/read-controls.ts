import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Unit } from "../../catalog/units.ts";
import type { QcReading } from "../../qc/reading.ts";
import { convert } from "../../results/convert.ts";
import { decimal, multiply } from "../../results/fraction.ts";
import { toEcho } from "../../results/rounding.ts";
import type { SampleContext } from "../compounds/identify-compounds.ts";
import { hasFactor } from "../figures/factors.ts";
import {
  asText,
  type Preparations,
  preparationOf,
  UNPREPARED,
  whyUnprepared,
} from "../figures/preparation.ts";
import { textOf } from "../files/sheet.ts";
import { isSkipped } from "../options.ts";
import { readSample, type Vials } from "../read-sample.ts";
import { addNote, type Place, quote } from "../report.ts";
import type { ControlReadings, SampleReadings } from "../select-samples.ts";
import type { StatedFailure } from "../stated-failures.ts";
import type { ControlKind } from "./controls.ts";

/** One injection of a control, for a batch's QC. One with compounds of two categories comes once for each. */
export interface FileControl {
  readonly kind: ControlKind;
  readonly name: string;
  readonly place: Place;
  /** The ids of the sample that was spiked or prepared twice, as the file gives them. */
  readonly parent?: readonly string[] | undefined;
  /** What a sequence knows it by. */
  readonly injection: number;
  /** `vial` where the preparation file has no row for it: its figures are then as if 1 mL held 1 g. */
  readonly basis: "product" | "vial";
  readonly category: AssayCategory;
  readonly units: Unit;
  readonly results: QcReading[];
  /**
   * Expected amounts that stand beside a dilution, which some programs apply to them and others do not. Each has
   * both readings, for the method's own amount to settle.
   */
  readonly unsettled: { name: string; column: string; amounts: string[] }[];
  readonly failures: readonly StatedFailure[];
  readonly readings?: PreparedControl | undefined;
}

/** What a prepared control was worked out from. */
export interface PreparedControl {
  /** Absent where it was taken at the method's nominal preparation. */
  values?: Readonly<Record<string, string>> | undefined;
  vials: Vials;
}

const RECOVERED: readonly ControlKind[] = ["lcs", "spike", "ccv"];

export function readControl(
  found: ControlReadings,
  samples: readonly SampleReadings[],
  preparations: Preparations | undefined,
  context: Omit<SampleContext, "preparation">,
): FileControl[] {
  const { label, control, injection } = found;
  const { kind, parent } = control;
  const [name = ""] = label.ids;
  const place = found.readings[0]?.reading.place;
  if (!kind || !place) return [];
  // A worksheet lists its one blank or LCS under that kind as well, whatever the file calls it.
  const own =
    preparations &&
    (preparationOf(label, preparations) ?? (context.options.worksheet && preparations.get(kind)));
  const isOfVial = preparations !== undefined && !own;
  const hasParent = kind === "spike" || kind === "duplicate";
  if (isOfVial && hasParent) {
    addNote(context.report, "problems", place, whyUnprepared(name, context.options));
    return [];
  }
  const preparation = isOfVial ? { ...UNPREPARED, units: [...preparations.values()][0]?.units ?? "" } : own;
  const read = (readings: SampleReadings["readings"]) =>
    readSample({ label, readings }, { ...context, preparation });

  // A control's well holds no sample, and so may rightly have no internal control.
  const readings = found.readings.map((entry) =>
    entry.reading.well === undefined ? entry : { ...entry, reading: { ...entry.reading, doubt: undefined } },
  );
  const column = readings.find(({ reading }) => reading.expected)?.reading.expected?.column;
  if (column && isSkipped(context.options, column))
    addNote(context.report, "left_out", { ...place, column }, "The column was skipped, as asked.");
  const stated = readings.flatMap(({ reading, notation }) => {
    const { expected, injection } = reading;
    if (!expected || !RECOVERED.includes(kind) || isSkipped(context.options, expected.column)) return [];
    if (!/[1-9#]/.test(textOf(expected.cell))) return [];
    return {
      // The same row with what was expected as its result, so that both are converted alike.
      reading: { ...reading, result: expected, qualifier: "", doubt: undefined, bounds: {} },
      notation,
      isDiluted: injection?.factorsApplied === true && hasFactor(injection.factors, notation),
    };
  });
  const certain = read(stated.filter(({ isDiluted }) => !isDiluted));
  const diluted = read(stated.filter(({ isDiluted }) => isDiluted));
  const ids = samples.find((sample) => sample.label.ids[0]?.toLowerCase() === parent?.toLowerCase())?.label
    .ids;
  const { payload, failures, vials } = read(readings);
  for (const [compound, { value }] of Object.entries(certain.vials))
    if (value) vials[compound] = { ...vials[compound], expected: value };

  return Object.entries(payload.categories).map(([key, { info_fields, compounds }]) => {
    const [category, units] = [key as AssayCategory, info_fields.input_units];
    function amountIn({ payload: { categories } }: typeof certain, compound: string): string | undefined {
      const assay = categories[category];
      const value = assay?.compounds.find((each) => each.name === compound)?.value;
      if (!assay || !value || assay.info_fields.input_units === units) return value;
      const converted = convert(decimal(value), assay.info_fields.input_units, units);
      if (converted) return toEcho(converted);
      const cause = `What is expected of ${quote(name)} cannot be converted to ${units}. Give both in one unit.`;
      return void addNote(context.report, "problems", place as Place, cause);
    }
    return {
      kind,
      name,
      place,
      parent: hasParent && parent ? (ids ?? [parent]) : undefined,
      injection,
      basis: isOfVial ? "vial" : "product",
      category,
      units,
      results: compounds.map(({ name, value, finding, loq, max }) => ({
        name,
        value,
        finding,
        loq,
        max: finding && typeof max === "string" ? max : undefined,
        expected: amountIn(certain, name),
      })),
      unsettled: compounds.flatMap(({ name }) => {
        const amount = amountIn(diluted, name);
        if (!amount) return [];
        const undiluted = multiply(decimal(amount), decimal(diluted.dilutions[name]?.fold ?? "1"));
        return { name, column: column ?? "", amounts: [amount, toEcho(undiluted)] };
      }),
      failures,
      readings: preparations && { values: own && asText(own), vials },
    };
  });
}
