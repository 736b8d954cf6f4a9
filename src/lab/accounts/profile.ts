import { z } from "zod";
import type { Json } from "../../platform/database/json.ts";
import { fromJson } from "../../platform/database/json.ts";
import { boolean, commaSeparated, date, idFrom, integerIn, quantity } from "../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText, textUpTo } from "../../platform/forms/text.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { SAMPLE_TYPES } from "../../rules/catalog/taxonomy.ts";
import { isTimeZone } from "../../rules/dates.ts";
import { DEFAULT_SETTINGS, type LabSettings, SETTING_ROWS, type Setting } from "../../rules/lab-settings.ts";
import type { CustomFieldNames } from "../../rules/samples/custom-fields.ts";
import { CUSTOM_FIELDS } from "../../rules/samples/custom-fields.ts";

const optionalText = clearable(shortText);
const days = clearable(integerIn(0, 3650));

export const clientProfileSchema = z.object({
  name: filled(shortText),
  email: optionalText,
  phone: optionalText,
  url: optionalText,
  license_number: optionalText,
  address_line_1: optionalText,
  address_line_2: optionalText,
  city: optionalText,
  state: optionalText,
  zipcode: optionalText,
});

/** What a further license has in place of its client's. */
export const premisesSchema = clientProfileSchema
  .pick({ address_line_1: true, address_line_2: true, city: true, state: true, zipcode: true })
  .extend({ license_number: filled(shortText.trim()) });

export const labProfileSchema = clientProfileSchema.extend({
  time_zone: shortText.refine(isTimeZone, "Name an IANA time zone, such as America/Los_Angeles."),
  regulator: clearable(
    z
      .string()
      .regex(/^[a-zA-Z]{2}$/, "Give a state's two letters, such as or.")
      .toLowerCase(),
  ).describe("The state that the lab reports to"),
  dea_registration: optionalText.describe("The lab's DEA registration number, for the hemp report"),
  accreditation: clearable(longText).describe("Printed on certificates"),
  disclaimer: clearable(longText).describe("Printed on certificates"),
  accent_color: clearable(z.string().regex(/^#[0-9a-fA-F]{6}$/, "Give a color as #rrggbb.")),
});

const LISTS = {
  dates: commaSeparated(date, 400),
  sample_types: commaSeparated(idFrom(SAMPLE_TYPES, "/v0/sampletypes"), SAMPLE_TYPES.length),
};

function schemaOf({ initial, listOf }: Setting): z.ZodType {
  if (listOf) return LISTS[listOf];
  return initial === null ? days : typeof initial === "boolean" ? boolean : quantity;
}

export const labSettingsSchema = z.object(
  Object.fromEntries(
    SETTING_ROWS.map(([name, setting]): [string, z.ZodType] => [
      name,
      schemaOf(setting).describe([setting.label, setting.hint].filter(Boolean).join(". ")),
    ]),
  ) as { [Name in keyof LabSettings]: z.ZodType<LabSettings[Name]> },
);

export const customFieldsSchema = z.partialRecord(
  z.enum(CUSTOM_FIELDS),
  z.strictObject({
    label: filled(textUpTo(24)),
    print: z.boolean().default(false).describe("Certificates show it, and so clients see it"),
  }),
);

export type ClientProfile = z.output<typeof clientProfileSchema>;
export type Premises = z.output<typeof premisesSchema>;
export type LabProfile = z.output<typeof labProfileSchema>;

// Stored records are read over these, so that a field added later needs no migration.
export const BLANK_CLIENT = blank(clientProfileSchema);
export const BLANK_PREMISES = blank(premisesSchema);
const BLANK_LAB = { ...blank(labProfileSchema), time_zone: "UTC" };

function blank<S extends z.ZodObject>(schema: S): z.output<S> {
  return Object.fromEntries(Object.keys(schema.shape).map((name) => [name, null])) as z.output<S>;
}

export function clientProfile(client: { profile: Json<Partial<ClientProfile>> }): ClientProfile {
  return { ...BLANK_CLIENT, ...fromJson(client.profile) };
}

export interface ClientBilling {
  discount_percent: string | null;
  prices: Record<string, string>;
  billing_email: string | null;
  terms_days: number | null;
}

export const NO_BILLING: ClientBilling = {
  discount_percent: null,
  prices: {},
  billing_email: null,
  terms_days: null,
};

export function clientBilling(client: { billing: Json<Partial<ClientBilling>> }): ClientBilling {
  return { ...NO_BILLING, ...fromJson(client.billing) };
}

export function labProfile(lab: Pick<LabRow, "profile">): LabProfile {
  return { ...BLANK_LAB, ...fromJson(lab.profile) };
}

export function labSettings(lab: Pick<LabRow, "settings">): LabSettings {
  return { ...DEFAULT_SETTINGS, ...fromJson(lab.settings) };
}

export function customFields(lab: Pick<LabRow, "settings">): CustomFieldNames {
  return fromJson(lab.settings).custom_fields ?? {};
}
