import { z } from "zod";
import { boolean, date, integerIn, quantity } from "../../../platform/forms/scalars.ts";
import { filled, shortText } from "../../../platform/forms/text.ts";
import { UNIT_NAMES } from "../../../rules/catalog/units.ts";
import { CONTROL_KINDS } from "../../../rules/qc/kinds.ts";
import { WORKSHEET_KINDS } from "../../../rules/qc/method.ts";
import { parseDecimal } from "../../../rules/results/fraction.ts";
import { isUncertaintyPercent } from "../../../rules/results/judging/uncertainty.ts";

/** As many as a list of ids in a form holds. */
export const MAX_BATCH_SAMPLES = 100;
export const MAX_ANALYTES = 500;

export const controlKind = z.enum(CONTROL_KINDS, `Use one of: ${CONTROL_KINDS.join(", ")}.`);
export const unitName = z.enum(UNIT_NAMES, "Use a unit such as ppm, ppb, mg/g, % or cfu/g.");
export const aboveZero = quantity.refine((text) => parseDecimal(text)?.n !== 0n, "Give a number above zero.");

export const qcRuleSchema = z
  .strictObject({
    kind: controlKind,
    compounds: z
      .array(shortText)
      .min(1, "Name a compound, or leave this out.")
      .max(MAX_ANALYTES)
      .describe("Gives these compounds bounds of their own")
      .optional(),
    low: quantity.describe("The lowest recovery, in percent").optional(),
    high: quantity.describe("The highest recovery, in percent").optional(),
    max_rpd: quantity.describe("The highest relative percent difference").optional(),
    strict: boolean.describe("A figure on a bound fails").optional(),
    every: integerIn(1, MAX_BATCH_SAMPLES).describe("One control for each so many samples").optional(),
    expected: aboveZero
      .describe("The amount added, in the method's units, where a control does not say")
      .optional(),
    max_parent_ratio: aboveZero
      .describe("A spike is not judged where its parent holds more than this many times the amount added")
      .optional(),
  })
  .meta({ id: "QcRule" });

export const analyteSchema = z
  .strictObject({
    name: shortText,
    lod: quantity.optional(),
    loq: quantity.optional(),
    max: quantity.describe("Upper limit of quantitation").optional(),
    uncertainty_percent: quantity
      .refine(isUncertaintyPercent, "Give a percentage above 0 and below 100.")
      .describe("Expanded uncertainty, in percent of the result")
      .optional(),
  })
  .meta({ id: "Analyte", description: "A compound's range in the product, at the nominal preparation" });

export const preparationSchema = z
  .strictObject({ mass_g: aboveZero, volume_ml: aboveZero, dilution: aboveZero })
  .meta({ id: "NominalPreparation" });

export const worksheetKind = z.enum(WORKSHEET_KINDS, `Use one of: ${WORKSHEET_KINDS.join(", ")}.`);

const colonies = integerIn(1, 10_000);

export const countableRangeSchema = z
  .strictObject({ low: colonies, high: colonies })
  .meta({ id: "CountableRange", description: "The colonies on a plate that is counted" });

export const chartLimitSchema = z
  .strictObject({
    compound: shortText,
    kind: controlKind,
    level: aboveZero.describe("A chart's `level`. Without it, all others").optional(),
    mean: quantity,
    sd: aboveZero,
  })
  .meta({ id: "ChartLimit" });

export const authorizedAnalystSchema = z
  .strictObject({
    name: filled(shortText).describe("As a batch's `analyst` gives it"),
    valid_until: date.describe("The last day that they may run it").optional(),
  })
  .meta({ id: "AuthorizedAnalyst" });

export const definitionShape = {
  name: z.string(),
  max_samples: z.int(),
  rules: z.array(qcRuleSchema),
  units: unitName.nullable(),
  analytes: z.array(analyteSchema),
  preparation: preparationSchema.nullable(),
  worksheet: worksheetKind.nullish(),
  countable_range: countableRangeSchema.nullish(),
};
