import type { Figure } from "../cells/amount.ts";
import { readChannel } from "../cells/channel.ts";
import { type Row, textOf } from "../files/sheet.ts";
import { type Column, type Columns, figureIn, type InstrumentRole, textIn } from "../layouts/columns.ts";
import { type SampleLabel, type SheetReading, sampleLabel } from "../layouts/reading.ts";
import type { Vendor } from "./vendors.ts";

export type InstrumentColumns = Columns<InstrumentRole>;

export const NO_CONCENTRATION =
  "No concentration was exported, only areas, intensities or the like, which are never results. " +
  'Export it again with a column such as "Final Conc.", "Conc." or "Amount".';

/** Labs put a sample's id in either column, and something shared, such as the method, in the other. */
export function injectionLabel(names: readonly string[], path: string, type: string): SampleLabel {
  const dataFile = path.replace(/^.*[\\/]/, "");
  const given = names.filter((name) => !/^-*$/.test(name));
  const stem = dataFile.replace(/\.[a-z]\w{0,4}$/i, "");
  const fromFile = path === dataFile ? [dataFile, stem] : [stem];
  const label = sampleLabel(given.length > 0 ? given : fromFile, [dataFile], type.replace(/^\d+:/, ""));
  return { ...label, key: label.ids.join("\n").toLowerCase() };
}

export function injectionIn(row: Row, found: InstrumentColumns): SampleLabel {
  const { sampleName, sample, limsId, regulatorId, dataFile, well, sampleType } = found;
  const names = [sampleName, sample, limsId, regulatorId].map((column) => textIn(row, column));
  const label = injectionLabel(names, textIn(row, dataFile), textIn(row, sampleType));
  return well ? { ...label, otherNames: [textIn(row, well)] } : label;
}

export function factorsIn(row: Row, found: InstrumentColumns): Figure[] {
  // Software shows an amount that nobody entered as 0.
  const amounts = [found.sampleAmount, found.extractVolume].filter((column) =>
    /[1-9]/.test(textIn(row, column)),
  );
  return [found.dilution, found.multiplier, ...amounts].flatMap((column) =>
    column ? figureIn(row, column, "") : [],
  );
}

export function withoutFactors(
  columns: readonly Column[],
  { dilution, multiplier }: InstrumentColumns,
): Column[] {
  return columns.filter(({ index }) => index !== dilution?.index && index !== multiplier?.index);
}

/** With a preparation the vial's own concentration is taken, so that no dilution counts twice. */
export function concentrationOf({ final, vial }: InstrumentColumns, isPrepared: boolean): Column | undefined {
  return isPrepared ? (vial ?? final) : (final ?? vial);
}

/** A concentration with what the instrument's software knew of it. */
export function measured(
  row: Row,
  found: InstrumentColumns,
  result: Figure,
  known: { factors: readonly Figure[]; isVial: boolean; vendor: Vendor | undefined },
): Pick<SheetReading, "result" | "injection"> {
  const hasNoFigure = known.vendor?.noFigure?.test(textOf(result.cell)) ?? false;
  const { response, retentionTime, standardResponse } = found;
  // An area with dashes for its retention time is of no peak that was identified.
  const area = /^-{3,}$/.test(textIn(row, retentionTime)) ? "" : textIn(row, response);
  return {
    result: hasNoFigure ? { ...result, cell: "" } : result,
    injection: {
      factors: known.factors,
      factorsApplied: !known.isVial,
      response: response ? area : hasNoFigure ? "" : null,
      standardResponse: textIn(row, standardResponse),
    },
  };
}

export function expectedIn(row: Row, { expected }: InstrumentColumns, result: Figure): Figure | undefined {
  return expected && figureIn(row, expected, expected.units || result.units);
}

/** By its name alone: `Atrazine-d5 (ISTD)`, `In 115 (IS)`, a qualifier ion, an isotope that feeds another. */
export function isNoAnalyte(name: string): boolean {
  return /^(?:qualifier|istd)\b|\( ?IS(?:TD)? ?\)/i.test(name) || readChannel(name)?.feedsAnother === true;
}
