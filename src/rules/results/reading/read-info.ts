import { CATEGORIES, type Category } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import { type InfoField, type InfoFieldKind, MAX_DIGITS } from "../../catalog/info-fields.ts";
import { TRACKER_FIELDS } from "../../catalog/tracker-fields.ts";
import type { EvaluationContext } from "../context.ts";
import { compare, type Fraction, HUNDRED, parseDecimal } from "../fraction.ts";
import {
  isAbsent,
  readChoice,
  readDate,
  readDecimal,
  readFlag,
  readName,
  readText,
  type Scalar,
  wrongType,
} from "../read-values.ts";
import { quote, type Remarks } from "../remarks.ts";
import { formatOf } from "../report-format.ts";

export const ZERO_DILUTION = "extra_dilution must be above zero: 10 for tenfold, 1 for none.";

/** The info fields that passed their checks, as sent. */
export type Info = Record<string, Scalar>;

type FieldReader = (
  raw: unknown,
  key: string,
  remarks: Remarks,
  field: InfoField,
  category: Category,
) => unknown;

const READERS: Record<InfoFieldKind, FieldReader> = {
  text: readText,
  name: (raw, key, remarks) => (Number.isSafeInteger(raw) ? raw : readName(raw, key, remarks)),
  date: readDate,
  flag: readFlag,
  number: readNumber,
  value: (raw, key, remarks) =>
    typeof raw === "string" && !parseDecimal(raw)
      ? readName(raw, key, remarks)
      : readNumber(raw, key, remarks),
  choice: (raw, key, remarks, field) => readChoice(raw, key, remarks, field.choices ?? []),
  unit: (raw, key, remarks, _, category) => readChoice(raw, key, remarks, category.units, "invalid_unit"),
  status: (raw, key, remarks) =>
    typeof raw !== "object" && /^[123]$/.test(String(raw).trim())
      ? raw
      : remarks.fault(
          "invalid_status",
          key,
          `${key} cannot be ${quote(raw)}. Use 1 (passed), 2 (failed) or 3 (completed).`,
        ),
  digits: (raw, key, remarks) => {
    const digits = readNumber(raw, key, remarks);
    if (!digits || (digits.n % digits.d === 0n && digits.n / digits.d <= MAX_DIGITS)) return digits;
    return remarks.fault("invalid_data", key, `${key} must be a whole number from 0 to ${MAX_DIGITS}.`);
  },
};

export function readInfo(
  raw: Record<string, unknown>,
  name: CategoryName,
  context: EvaluationContext,
  remarks: Remarks,
): Info {
  const category = CATEGORIES[name];
  const info: Info = {};
  for (const [key, value] of Object.entries(raw)) {
    const field = category.fields.get(key);
    if (!field) {
      const hint = "Check its spelling, or leave it out.";
      remarks.fault("invalid_field", key, `${quote(key)} is not an info field of this category. ${hint}`);
    } else if (!isAbsent(value) && READERS[field.kind](value, key, remarks, field, category) !== undefined) {
      info[key] = value as Scalar;
      warnOfField(key, field, String(value), context, remarks);
    }
  }
  if (category.defaults) {
    const needed = formatOf(name, context.formats).report_units
      ? ["input_units"]
      : ["input_units", "report_units"];
    for (const key of needed.filter((key) => isAbsent(raw[key]))) {
      if (context.settings.assume_default_units) {
        info[key] = category.defaults.units;
        remarks.warn("assumed_units", key, `${category.title} has no ${key}, so ${info[key]} was assumed.`);
      } else {
        remarks.fault("missing_required_field", key, `Give ${key}, as one of: ${category.units.join(", ")}.`);
      }
    }
  }
  checkTogether(info, remarks);
  return info;
}

/** An accepted number field's exact value. */
export function numberIn(fields: Partial<Record<string, Scalar | null>>, key: string): Fraction | undefined {
  const raw = fields[key];
  return isAbsent(raw) ? undefined : (parseDecimal(String(raw)) ?? undefined);
}

function readNumber(raw: unknown, key: string, remarks: Remarks): Fraction | undefined {
  if (typeof raw !== "number" && typeof raw !== "string") return wrongType(raw, key, remarks, "a number");
  return readDecimal(String(raw), key, remarks);
}

function warnOfField(
  key: string,
  field: InfoField,
  value: string,
  context: EvaluationContext,
  remarks: Remarks,
) {
  if (field.deprecated) remarks.warn("deprecated_field", key, `${key} is deprecated.`);
  if (field.kind === "date" && value > context.today) {
    remarks.warn("future_date", key, `${key} ${value} is in the future.`);
  }
  const state = TRACKER_FIELDS.get(key)?.state.toUpperCase();
  const regulator = context.regulator?.toUpperCase();
  if (state && state !== regulator) {
    const lab = regulator ? `reports to ${regulator}` : "has no regulator set";
    remarks.warn(
      "other_regulator",
      key,
      `${key} is for ${state} and the lab ${lab}, so it will not be sent.`,
    );
  }
}

function checkTogether(info: Info, remarks: Remarks): void {
  if (info.digits_method === "significant" && Number(info.digits) === 0) {
    remarks.fault("invalid_data", "digits", `Significant figures need digits from 1 to ${MAX_DIGITS}.`);
  }
  const moisture = numberIn(info, "moisture_percent");
  if (moisture && compare(moisture, HUNDRED) >= 0) {
    remarks.fault("invalid_data", "moisture_percent", "moisture_percent must be below 100.");
  }
  if (numberIn(info, "extra_dilution")?.n === 0n)
    remarks.fault("invalid_data", "extra_dilution", ZERO_DILUTION);
  const { date_tested: tested, date_prepared: prepared } = info;
  if (tested && prepared && tested < prepared) {
    const message = `date_tested ${tested} is before date_prepared ${prepared}.`;
    remarks.warn("tested_before_prepared", "date_tested", message);
  }
}
