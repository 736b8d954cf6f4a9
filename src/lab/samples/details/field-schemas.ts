import { z } from "zod";
import { clearableJson, jsonText } from "../../../platform/forms/json.ts";
import { jsonList } from "../../../platform/forms/json-list.ts";
import { boolean, date, idFrom, integer, quantity } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText } from "../../../platform/forms/text.ts";
import { CLASSIFICATIONS, PRODUCTION_METHODS, SAMPLE_TYPES } from "../../../rules/catalog/taxonomy.ts";
import {
  CLIENT_FIELDS,
  type FieldValues,
  LAB_ONLY_FIELDS,
  PURPOSES,
  type Purpose,
  type SampleField,
  SIZE_UNITS,
  type ValuesOf,
} from "../../../rules/samples/fields.ts";
import { aboveZero } from "../../methods/analytical/schemas.ts";
import { labelClaimSchema, MAX_CLAIMS } from "./label-claims.ts";

const MAX_METADATA = 65_536;

/** Scanners and spreadsheets add spaces around an id. */
export const scannedId = shortText.trim();

export const optionalId = clearable(scannedId).overwrite((id) => id || null);

export const priorityId = clearable(integer).describe("It shortens the due dates and adds its surcharge");

const KINDS: { [Kind in keyof FieldValues]: z.ZodType<FieldValues[Kind]> } = {
  name: shortText,
  text: longText,
  date,
  quantity,
  weight: aboveZero,
  label_claims: z.array(labelClaimSchema, "Send an array.").max(MAX_CLAIMS, `List at most ${MAX_CLAIMS}.`),
  size_unit: z.enum(SIZE_UNITS, `Use one of ${SIZE_UNITS.join(", ")}.`),
  purpose: z.enum(Object.keys(PURPOSES) as Purpose[], `Use one of ${Object.keys(PURPOSES).join(", ")}.`),
  sample_id: filled(scannedId),
  boolean,
  json: jsonText(MAX_METADATA),
  type: idFrom(SAMPLE_TYPES, "/v0/sampletypes"),
  production_method: idFrom(PRODUCTION_METHODS, "/v0/sampleproductionmethods"),
  classification: idFrom(CLASSIFICATIONS, "/v0/sampleclassifications"),
};

function schemaOf({ kind, label, required }: SampleField): z.ZodType {
  if (!required) return clearable<unknown>(KINDS[kind]).describe(label);
  return (kind === "name" ? filled(shortText) : KINDS[kind]).describe(label);
}

type ShapeOf<Values> = { [Name in keyof Values]: z.ZodType<Values[Name]> };

function shapeOf<Table extends Record<string, SampleField>>(table: Table): ShapeOf<ValuesOf<Table>> {
  const schemas = Object.entries(table).map(([name, field]) => [name, schemaOf(field)]);
  return Object.fromEntries(schemas);
}

export const clientFieldShape = shapeOf(CLIENT_FIELDS);
export const labOnlyFieldShape = shapeOf(LAB_ONLY_FIELDS);

export const sampleEditSchema = z
  .object({
    ...clientFieldShape,
    ...labOnlyFieldShape,
    label_claims: clearableJson(jsonList(labelClaimSchema, MAX_CLAIMS, LAB_ONLY_FIELDS.label_claims.label)),
    regulator_sample_id: optionalId.describe("Cannot be changed; sending it unchanged does no harm"),
    priority_id: priorityId,
  })
  .partial();

export type SampleEdit = z.output<typeof sampleEditSchema>;
