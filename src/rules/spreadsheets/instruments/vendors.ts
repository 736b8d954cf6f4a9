import type { InstrumentRole } from "../layouts/columns.ts";

/** What distinguishes one program's export. The readers for the three shapes do the parsing. */
export interface Vendor {
  readonly name: string;
  /**
   * - `long`: a row a result, in tables whose sample or compound may come from a line above.
   * - `matrix`: a row an injection, under a header of several rows.
   * - `transposed`: that matrix with a row a compound.
   */
  readonly shape: "long" | "matrix" | "transposed";
  /** Each must match the sheet's outline: its rows of text, as `|cell|cell|`. The first finds a matrix's top row. */
  readonly signs: readonly [RegExp, ...RegExp[]];
  /** Headings that replace the usual ones of a role, and that claim their columns first. */
  readonly columns?: Partial<Record<InstrumentRole, string>>;
  /** Where a matrix has its groups' names, seen from the row of quantities. */
  readonly names?: "above" | "below" | "beside";
  /** The heading above a table that has its compound in the cell below. */
  readonly compoundUnder?: RegExp;
  /** What stands in place of a concentration where there is none. */
  readonly noFigure?: RegExp;
  /** The `[sections]` of a text file that hold results. */
  readonly sections?: RegExp;
  /** The sheets of a workbook with the product's figures, the vial's, and facts about the injection. */
  readonly sheets?: { readonly final: RegExp; readonly vial?: RegExp; readonly facts?: RegExp };
}

/** A row that has all of these cells, in any order. */
function headings(...cells: string[]): RegExp {
  return new RegExp(`^${cells.map((cell) => `(?=.*\\|(?:${cell})\\|)`).join("")}`, "im");
}

const ANY = String.raw`[^|\n]*`;
const ZERO = /^0*[.,]?0*$/;
const CQ = String.raw`C[qtт](?: ?\(${ANY})?`;
const WELL = { analyte: "target, target name", cq: "cq, ct, cт", well: "well position, well" };

/** The first that fits a sheet reads it. */
export const VENDORS: readonly Vendor[] = [
  {
    name: "Agilent ChemStation or OpenLab report",
    shape: "long",
    signs: [headings(`RetTime${ANY}`)],
    columns: { peakType: "type" },
    noFigure: /^-$/,
  },
  {
    name: "Agilent ChemStation workbook",
    shape: "long",
    signs: [headings("HeaderName", "HeaderValue")],
    columns: { isStandard: "is istd", response: "first peak" },
    noFigure: ZERO,
    sheets: { final: /^compound$/i, facts: /^(?:sheet1|quantparm)$/i },
  },
  {
    name: "Agilent MSD ChemStation quantitation report",
    shape: "long",
    signs: [headings("Compound", "QIon", "Conc")],
    columns: { peakType: "type" },
  },
  {
    name: "Agilent OpenLab CDS",
    shape: "long",
    signs: [headings(`Amount${ANY}`, `Concentration${ANY}`, `RT${ANY}`)],
    columns: { final: "concentration", vial: "amount" },
  },
  {
    name: "Agilent AriaMx",
    shape: "long",
    signs: [headings("Well", "Dye", CQ)],
    columns: { ...WELL, sampleName: "well name", sample: "sample name", sampleType: "well type" },
  },
  {
    name: "Bio-Rad CFX",
    shape: "long",
    signs: [headings("Well", "Fluor", CQ)],
    columns: { ...WELL, sampleType: "content" },
  },
  {
    name: "A qPCR table",
    shape: "long",
    signs: [headings("Well(?: Position)?", "Target(?: Name)?", CQ)],
    columns: { ...WELL, sampleType: "task, well type, sample type, type" },
  },
  {
    name: "Shimadzu LabSolutions compound table",
    shape: "long",
    signs: [/^\|ID#?\|.*\n\|Name\|/im, headings("Data ?File ?name|Sample (?:Name|ID)")],
    columns: { final: "conc, concentration" },
    noFigure: /^$/,
  },
  {
    name: "Shimadzu GCMSsolution",
    shape: "long",
    signs: [/^\|\[MS Quantitative Results/im],
    columns: { sample: "sample id", final: "conc", peakType: "type" },
    noFigure: ZERO,
    sections: /^\[MS Quantitative Results/i,
  },
  {
    name: "Shimadzu LabSolutions or LCsolution ASCII",
    shape: "long",
    signs: [/^\|\[(?:Compound Results|Peak Table)/im],
    columns: { sample: "sample id", final: "conc", peakType: "type" },
    noFigure: ZERO,
    sections: /^\[(?:Compound Results|Peak Table)/i,
  },
  {
    name: "Waters TargetLynx",
    shape: "long",
    signs: [/^\|Compound \d+:/im],
    columns: { dataFile: "name", sampleName: "sample text", sample: "id" },
  },
  {
    name: "Waters TargetLynx by sample",
    shape: "long",
    signs: [/^\|Quantify Sample Summary/im],
  },
  {
    name: "Thermo Xcalibur",
    shape: "long",
    signs: [/^\|Component Name\|/im, headings("Filename", "Calc Amt")],
    columns: { final: "calc amt" },
    compoundUnder: /^component name$/i,
  },
  {
    name: "Bruker TASQ",
    shape: "long",
    signs: [headings("Analyte Name", "Data Set", `Quantity${ANY}`)],
    columns: { dataFile: "data set", final: "quantity", response: "area of pi" },
  },
  {
    name: "Waters Empower",
    shape: "long",
    signs: [headings("SampleName", "(?:Peak )?Name", "Amount|Area")],
    columns: { final: "amount" },
  },
  {
    name: "SCIEX MultiQuant or OS",
    shape: "long",
    signs: [headings("Component Name", "Area|Calculated Concentration", "Sample Name")],
    columns: { final: "calculated concentration" },
    noFigure: /^n\/a$/i,
  },
  {
    name: "PerkinElmer WinLab",
    shape: "long",
    signs: [headings("Analyte Name", String.raw`(?:Reported )?Conc ?\((?:Samp|Calib)\)\d*`)],
    columns: {
      final: "reported conc samp, conc samp",
      vial: "reported conc calib, conc calib",
      units: "sample units, samp units",
      vialUnits: "calib units",
    },
  },
  {
    name: "PerkinElmer ICP-MS summary report",
    shape: "long",
    signs: [headings("Analyte", "Mass", String.raw`Conc\.? Mean`)],
    columns: {
      mass: "mass",
      final: "final sample concentration",
      vial: "conc mean",
      vialUnits: "sample unit, report unit",
      dilution: "sample dilution ratio",
    },
  },
  {
    name: "Thermo Chromeleon integration report",
    shape: "long",
    signs: [headings("No\\.", "Peak Name", `${ANY}Time`)],
    columns: { final: "amount" },
    noFigure: /^n\.a\.$/i,
  },
  {
    name: "Agilent MassHunter compound table",
    shape: "transposed",
    signs: [/^\|Compound Method\|/im],
    names: "above",
    noFigure: /^$/,
  },
  {
    name: "Agilent MassHunter batch table",
    shape: "matrix",
    signs: [/\S Results\|/i],
    names: "above",
    noFigure: /^$/,
  },
  {
    name: "Agilent MassHunter ICP-MS",
    shape: "matrix",
    signs: [/\|\d+(?: ?-> ?\d+)? [A-Z]{1,2} \[/i],
    names: "above",
  },
  {
    name: "PerkinElmer Syngistix",
    shape: "matrix",
    signs: [headings("Sample Id", "Acquisition Time", "QC Status|Dataset File")],
    names: "beside",
    sheets: {
      final: /^(?:concentrations|conc\. in sample units)$/i,
      vial: /^(?:unfactored concentrations|conc\. in calib units)$/i,
    },
  },
  {
    name: "Thermo Qtegra",
    shape: "matrix",
    signs: [headings(String.raw`(?:ExtCal|Raw)\.\w+`)],
    columns: { final: "extcal average", response: "raw average" },
    names: "below",
  },
  {
    name: "Thermo Chromeleon summary",
    shape: "matrix",
    signs: [headings("(?:Injection |Sample )?Name", String.raw`Amount|(?:Rel\. ?)?Area|Height|Ret\. ?Time`)],
    columns: { final: "amount" },
    names: "below",
    noFigure: /^n\.a\.$/i,
  },
];
