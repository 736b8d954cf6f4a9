export type InfoFieldKind =
  /** Up to 10,000 characters. */
  | "text"
  /** A name or an id: up to 255 characters, or a whole number. */
  | "name"
  | "date"
  /** A decimal of zero or more, bare or quoted. */
  | "number"
  /** A number or a short text, passed on as it is. */
  | "value"
  | "flag"
  | "status"
  | "unit"
  | "digits"
  | "choice";

export interface InfoField {
  readonly kind: InfoFieldKind;
  readonly description: string;
  readonly choices?: readonly string[];
  /** Still accepted, with a warning. */
  readonly deprecated?: boolean;
  /** Left out of what a client sees. */
  readonly labOnly?: boolean;
}

export type InfoFields = Readonly<Record<string, InfoField>>;

export const MAX_DIGITS = 10;
export const DIGITS_METHODS = ["round", "significant"] as const;
export const BASES = ["as_received", "dry"] as const;
export type Basis = (typeof BASES)[number];
export const DECISION_RULES = ["simple", "subtract_uncertainty"] as const;
export type DecisionRule = (typeof DECISION_RULES)[number];

export type DigitsMethod = (typeof DIGITS_METHODS)[number];

const moreNotes = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((n): [string, InfoField] => [
  `notes_${n}`,
  { kind: "text", description: "Further testing notes", labOnly: true },
]);

/** Taken by every category, `general` included. */
export const COMMON_FIELDS: InfoFields = {
  footnote: { kind: "text", description: "Printed under the assay on the certificate" },
  notes: { kind: "text", description: "Testing notes, which the client never sees", labOnly: true },
  ...Object.fromEntries(moreNotes),
  signatory_name: { kind: "name", description: "Who signs for the results" },
  signatory_title: { kind: "name", description: "The signatory's job title" },
  signature: { kind: "text", description: "URL of an image of the signature" },
};

/** Taken by every category that holds measurements. */
export const ASSAY_FIELDS: InfoFields = {
  input_units: { kind: "unit", description: "The unit of every submitted figure" },
  report_units: {
    kind: "unit",
    description: "The unit that the certificate shows. Required, unless the report format names it",
  },
  secondary_report_units: { kind: "unit", description: "A second unit to show beside it" },
  digits: { kind: "digits", description: "How many decimal places or significant figures to show" },
  digits_method: { kind: "choice", choices: DIGITS_METHODS, description: "What `digits` counts" },
  status: { kind: "status", description: "The lab's own verdict, in place of the computed one" },
  decision_rule: {
    kind: "choice",
    choices: DECISION_RULES,
    description: "Whether a result's uncertainty is subtracted before it is held against its limit",
  },
  method: { kind: "text", description: "The testing method" },
  date_prepared: { kind: "date", description: "When the sample was prepared for the assay" },
  date_tested: { kind: "date", description: "When the sample was tested" },
  extra_dilution: {
    kind: "number",
    description:
      "Dilution beyond the method's own, 1 by default. It multiplies each `lod`, `loq` and `max` that is filled in",
  },
  analytical_batch_id: { kind: "name", description: "The analytical batch that the QC samples belong to" },
  analytical_batch_id_2: { kind: "name", description: "A second analytical batch" },
  subcontractor: { kind: "name", description: "The lab that ran the assay, where it was not this one" },
  accredited: { kind: "flag", description: "Whether the assay is within the lab's accreditation" },
};

const QC_SAMPLES = { sample: "QC sample", blank: "blank", lcs: "laboratory control sample", spike: "spike" };
const qcId = (what: string): InfoField => ({ kind: "name", description: `Id of the ${what}`, labOnly: true });

export const QC_FIELDS: InfoFields = {
  ...Object.fromEntries(
    Object.entries(QC_SAMPLES).flatMap(([key, what]) => [
      [`qc_${key}_id`, qcId(what)],
      [`qc_${key}_dup_id`, qcId(`duplicate ${what}`)],
      [`qc_${key}_trip_id`, qcId(`triplicate ${what}`)],
    ]),
  ),
  qc_control_study_id: qcId("control study"),
};

/** Fields that only some categories take. */
export const EXTRA_FIELDS = {
  reported_as_wet: {
    kind: "flag",
    description: "Whether the figures include the weight of moisture. It labels them and never changes them",
  },
  moisture_percent: {
    kind: "number",
    description: "The sample's moisture, from which dry totals are worked out",
  },
  wet_weight: { kind: "number", description: "Weight of the aliquot as received" },
  dry_weight: { kind: "number", description: "Weight of the aliquot after drying" },
  volume: { kind: "number", description: "Volume of the aliquot in solution" },
  ml_weight: { kind: "number", description: "Grams in one milliliter" },
  unit_weight: { kind: "number", description: "Grams in one whole unit" },
  units_per_serving: { kind: "number", description: "Units in one serving; by default the sample's" },
  servings_per_container: {
    kind: "number",
    description: "Servings in one container; by default the sample's",
  },
  unit_description: { kind: "text", description: "What one unit is" },
  container_description: { kind: "text", description: "What one container is" },
  totalthc_outsidelimitrange: {
    kind: "flag",
    description: "Total THC is out of range, which fails the assay",
  },
  totalcbd_outsidelimitrange: {
    kind: "flag",
    description: "Total CBD is out of range, which fails the assay",
  },
  totalterpenes_outsidelimitrange: {
    kind: "flag",
    description: "Total terpenes are out of range, which fails the assay",
  },
  amended: { kind: "flag", description: "Whether these results amend earlier ones" },
  amended_notes: { kind: "text", description: "What was amended, and why" },
  retest_id: { kind: "name", description: "Id of the retest" },
  retest_sample_id: { kind: "name", description: "The sample that this one retests" },
} as const satisfies InfoFields;
