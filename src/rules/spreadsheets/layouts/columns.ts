import type { Figure } from "../cells/amount.ts";
import { type Heading, keyOf, readHeading } from "../cells/heading.ts";
import { cellAt, type Row, textOf } from "../files/sheet.ts";

/** For each role that a column can have, the headings that indicate it, most specific first. */
type Vocabulary<Role extends string> = Readonly<Record<Role, string>>;

export const SAMPLE_HEADINGS = {
  sample:
    "sample id, sample no, sample number, sample code, sample, lab id, lab sample id, lab no, lab number, specimen id, specimen, accession, id",
  limsId: "lims id, lims sample id, lims",
  regulatorId: "regulator sample id, regulator id, metrc id, metrc tag, metrc sample id",
  sampleName: "sample name, injection name, name",
  sampleType: "sample type, qc type, type",
};

export const BOUND_HEADINGS = {
  lod: "lod, limit of detection, detection limit, mdl, dl",
  loq: "loq, lloq, limit of quantitation, limit of quantification, quantitation limit, reporting limit, mrl, rl, pql",
  limit:
    "limit, action limit, action level, limits, regulatory limit, state limit, max limit, maximum limit, max allowed, threshold, specification, spec",
  limitrangelow: "limit range low, lower limit, low limit, min limit, range low",
  limitrangehigh: "limit range high, upper limit, high limit, range high",
  max: "uloq, upper limit of quantitation",
  uncertainty: "uncertainty, measurement uncertainty, mu",
};

export const INFO_HEADINGS = {
  date_tested: "date tested, test date, date analyzed, date analysed, analysis date",
  date_prepared: "date prepared, prep date, preparation date",
  method: "method, test method",
  analytical_batch_id: "analytical batch id, analytical batch",
  reported_as_wet: "basis, weight basis, reporting basis",
  unit_weight: "unit weight, unit mass, unit weight g",
  ml_weight: "ml weight, density",
  units_per_serving: "units per serving",
  servings_per_container: "servings per container, servings per package",
};

export const ANALYTE_HEADINGS = {
  analyte:
    "analyte, analyte name, analytes, compound, compound name, compounds, parameter, component, component name, peak name, substance, element, cannabinoid, terpene, pesticide, solvent, metal, mycotoxin, organism, test name, name, test",
  cas: "cas, cas no, cas number, cas rn",
  category: "category, test category, test type, assay, panel, analysis, test",
  units: "units, unit, uom, result units, result unit, unit of measure",
};

const unitsOf = (headings: string): string =>
  headings
    .split(",")
    .flatMap((heading) => [`${heading} units`, `${heading} unit`, `${heading} uom`])
    .join();

export const BOUND_UNIT_HEADINGS = {
  detectionUnits: unitsOf("lod loq, mdl rl"),
  lodUnits: unitsOf(BOUND_HEADINGS.lod),
  loqUnits: unitsOf(BOUND_HEADINGS.loq),
  maxUnits: unitsOf(BOUND_HEADINGS.max),
  uncertaintyUnits: unitsOf(BOUND_HEADINGS.uncertainty),
  limitUnits: unitsOf(BOUND_HEADINGS.limit),
};

/** Columns that can mark a row as not being a result. */
export const ROLE_HEADINGS = {
  isStandard: "is, is istd, istd, internal standard",
  isRejected: "rjct, rejected, reject, excluded, exclude, omit",
  isUsed: "used, use record, reportable, reportable result",
  peakType: "peak type, compound type, component type, analyte type, result type",
};

export const EXPECTED_HEADINGS =
  "exp conc, expected, expected conc, expected concentration, expected amount, expected value, expected result, exp amt, exp amount, true value, true conc, true concentration, nominal conc, nominal concentration, theoretical conc, theoretical concentration, theoretical amount, specified amount, spike amount, spike added, amount added";

const PLAIN_HEADINGS = {
  ...ANALYTE_HEADINGS,
  ...SAMPLE_HEADINGS,
  ...BOUND_HEADINGS,
  ...BOUND_UNIT_HEADINGS,
  ...INFO_HEADINGS,
  ...ROLE_HEADINGS,
  qualifier:
    "qualifier, qualifiers, result qualifier, lab qualifier, lab qualifiers, data qualifier, qual, flag, flags, operator, prefix, sign",
  expected: EXPECTED_HEADINGS,
};

/** A role that only some vendors' tables have is left without a heading here. */
export const INSTRUMENT_HEADINGS = {
  ...PLAIN_HEADINGS,
  // To an instrument, a threshold is a setting of its integrator, and an operator is a person.
  limit: BOUND_HEADINGS.limit.replace(" threshold,", ""),
  qualifier: PLAIN_HEADINGS.qualifier.replace(" operator,", ""),
  units: `${ANALYTE_HEADINGS.units}, conc unit, conc units, concentration units, amount units`,
  dataFile: "data file, data file name, original filename, file name",
  final: "final conc, final concentration",
  vial: "calc conc, meas conc, conc calib",
  expected: `exp conc, std conc, actual concentration, ${EXPECTED_HEADINGS}`,
  response: "area, peak area, resp, response",
  retentionTime: "ret time, r time, rt, retention time",
  standardResponse: "is area, istd area",
  dilution:
    "total dil, total dilution, dil, dilution, dil factor, dilution factor, df, sample dilution, dilution ratio, fold dilution",
  multiplier: "multiplier",
  sampleAmount:
    "sample amt, sample amount, sample weight, sample wt, sample mass, sample weight or volume, initial weight, initial sample wt, weight to volume ratio, weight",
  extractVolume: "final weight or volume, final volume, extract volume, prep volume, sample prep volume",
  vialUnits: "",
  mass: "",
  well: "",
  cq: "",
};

export type InstrumentRole = keyof typeof INSTRUMENT_HEADINGS;
export type InfoName = keyof typeof INFO_HEADINGS;

export interface Column extends Heading {
  readonly index: number;
}

export type Columns<Role extends string> = Partial<Record<Role, Column>>;

export function columnsOf(header: Row): Column[] {
  return header.cells.flatMap((cell, index) => (cell === "" ? [] : { ...readHeading(textOf(cell)), index }));
}

/** Gives each role its best column. A column serves one role, the first in the vocabulary that wants it. */
export function columnFinder<Role extends string>(
  vocabulary: Vocabulary<Role>,
): (columns: readonly Column[]) => { found: Columns<Role>; rest: Column[] } {
  const roles = (Object.keys(vocabulary) as Role[]).map((role) => ({ role, keys: keysOf(vocabulary[role]) }));
  return (columns) => {
    const found: Columns<Role> = {};
    let rest = [...columns];
    const present = new Set(columns.map(({ key }) => key));
    for (const { role, keys } of roles) {
      const key = keys.find((each) => present.has(each) && rest.some((column) => column.key === each));
      const best = key && rest.find((column) => column.key === key);
      if (!best) continue;
      found[role] = best;
      rest = rest.filter((column) => column !== best);
    }
    return { found, rest };
  };
}

export const findPlainColumns = columnFinder(PLAIN_HEADINGS);

type Overrides = Partial<Record<InstrumentRole, string>>;
const finders = new Map<string, ReturnType<typeof columnFinder<InstrumentRole>>>();

/** Finds an instrument's columns. A vendor's own headings replace the usual ones, and claim their columns first. */
export function findInstrumentColumns(columns: readonly Column[], own: Overrides = {}) {
  const key = JSON.stringify(own);
  const find = finders.get(key) ?? columnFinder({ ...own, ...INSTRUMENT_HEADINGS, ...own });
  finders.set(key, find);
  // "% Area" and, beside "Conc.", "Conc. %" are shares of the run's total.
  const isShare = ({ key, printed }: Column) =>
    /^%.|.%$/.test(printed) &&
    (key === "area" || columns.some((other) => other.key === key && other.printed !== printed));
  return find(columns.filter((column) => !isShare(column)).map(withBasisInKey));
}

/** WinLab tells the product's figure from the vial's only in brackets: `Conc (Samp)` and `Conc (Calib)`. */
function withBasisInKey(column: Column): Column {
  return /^(?:samp|calib)$/i.test(column.aside)
    ? { ...column, key: column.key + column.aside.toLowerCase(), aside: "" }
    : column;
}

export function keysOf(headings: string): string[] {
  return headings.split(",").map(keyOf).filter(Boolean);
}

export function textIn(row: Row, column: Column | undefined): string {
  return textOf(cellAt(row, column?.index));
}

export function figureIn(row: Row, column: Column, units = column.units): Figure {
  return { cell: cellAt(row, column.index), column: column.printed, units, index: column.index };
}

/** The row's filled cells among the named roles. */
export function figuresIn<Role extends string>(
  row: Row,
  columns: Columns<NoInfer<Role>>,
  roles: Vocabulary<Role>,
): Partial<Record<Role, Figure>> {
  const figures: Partial<Record<Role, Figure>> = {};
  for (const role in roles) {
    const column = columns[role];
    if (column && textIn(row, column)) figures[role] = figureIn(row, column);
  }
  return figures;
}
