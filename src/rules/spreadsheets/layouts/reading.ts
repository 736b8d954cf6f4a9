import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Figure } from "../cells/amount.ts";
import type { BoundName } from "../cells/bound.ts";
import type { Names } from "../compounds/names.ts";
import type { Row } from "../files/sheet.ts";
import type { ReadOptions } from "../options.ts";
import type { Place, Report } from "../report.ts";
import type { InfoName } from "./columns.ts";

/** How a row names its sample. */
export interface SampleLabel {
  /** Rows with the same key are of one sample. Empty where the file names none. */
  readonly key: string;
  /** Every id that the row gives, the one to show first. */
  readonly ids: readonly string[];
  /** Other text that picks the row out, but no sample of the lab's: a product's name, a data file. */
  readonly otherNames: readonly string[];
  /** The sample type that the file states: Unknown, Blank, Cal. */
  readonly type: string;
}

/** Where a figure's concentration comes from an instrument, and so may be that of the vial. */
interface Injection {
  /** A dilution or an amount that the analyst entered into the instrument's software. */
  readonly factors: readonly Figure[];
  /** Whether the figure already has them applied. */
  readonly factorsApplied: boolean;
  /** The peak's area, which tells a missing peak from one that was not quantified. Null where nothing tells. */
  readonly response: string | null;
  /** The area of the compound's internal standard. */
  readonly standardResponse?: string;
  /** The usual dilution, by a profile. */
  readonly nominalDilution?: string | undefined;
}

export const UNKNOWN_INJECTION: Injection = { factors: [], factorsApplied: true, response: null };

/** A unit that a figure with none of its own may have, by another reading of the sheet. If it differs, that is a problem. */
export interface RivalUnit {
  readonly units: string;
  /** It may be that of the LODs and limits, even where the results have their own. */
  readonly isOfBounds?: boolean;
  readonly cause: string;
}

/** One result as a layout finds it: every layout comes down to a list of these. Nothing is interpreted yet. */
export interface SheetReading {
  readonly place: Place;
  readonly sample: SampleLabel;
  readonly name: string;
  /** Tried where the name matches nothing: a CAS number, a short name's meaning. */
  readonly otherName?: string;
  readonly category?: string;
  /** A profile's, which yields to the compound's own. */
  readonly usualCategory?: AssayCategory | undefined;
  readonly result: Figure;
  /** From a line elsewhere on the sheet, for a figure that has no unit of its own. */
  readonly statedUnits?: string | undefined;
  readonly rivalUnits?: readonly RivalUnit[];
  /** The heading of a column that says that the row fails. */
  readonly failedIn?: string | undefined;
  readonly qualifier?: string;
  readonly bounds?: Partial<Record<BoundName, Figure>>;
  /** The LOD, or else the LOQ, that was left out since it may be the vial's. */
  readonly unreadLod?: Figure | undefined;
  readonly info?: Partial<Record<InfoName, Figure>>;
  readonly injection?: Injection | undefined;
  /** The import or its profile says that the figure is the product's or, if false, the vial's. */
  readonly isFinal?: boolean | undefined;
  /** For a Cq, its place on the plate. */
  readonly well?: string | undefined;
  /** The concentration that a control should have. */
  readonly expected?: Figure | undefined;
  /** Where the row is no result: an internal standard or the like, or an injection that the analyst rejected. */
  readonly role?: "no analyte" | "rejected" | undefined;
  /** Why it cannot be a sample's result, though it may be a control's. */
  readonly doubtAsSample?: string | undefined;
  /** Why the figure cannot be taken as it stands. It is a problem only in a row that is read. */
  readonly doubt?: string | undefined;
  /** A profile's masses and modes. */
  readonly prefer?: readonly string[] | undefined;
}

/** What a layout finds in a sheet. Without `layout`, the sheet is known to hold no results. */
export interface Found {
  readonly layout?: string;
  readonly header?: Row | undefined;
  /** Each table's, where people have laid them out. */
  readonly headers?: readonly Row[];
  readonly readings: SheetReading[];
}

/** What each layout is given for one file. */
export interface Context {
  readonly options: ReadOptions;
  readonly names: Names;
  readonly report: Report;
  /** Tables without a concentration. Each is a problem only if its file has no other results. */
  readonly lacking: { place: Place; cause: string }[];
}

export function sampleLabel(ids: readonly string[], otherNames: readonly string[], type = ""): SampleLabel {
  const filled = [...new Set(ids.filter(Boolean))];
  return { key: filled[0]?.toLowerCase() ?? "", ids: filled, otherNames: otherNames.filter(Boolean), type };
}

export function placeOfResult(reading: SheetReading): Place {
  return placeOfFigure(reading, reading.result);
}

export function placeOfFigure({ place }: SheetReading, { column }: Figure): Place {
  return { file: place.file, sheet: place.sheet, row: place.row, column };
}

export const POINT_AT_COLUMNS = "Point at its columns with a profile.";
