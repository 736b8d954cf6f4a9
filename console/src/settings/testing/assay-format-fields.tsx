import { X } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { MAX_DIGITS } from "../../../../src/rules/catalog/info-fields.ts";
import { keyLabel } from "../../../../src/rules/results/labels.ts";
import { canBeDried } from "../../../../src/rules/results/report-format.ts";
import type { AssayFormat } from "../../../../src/rules/results/report-format-schema.ts";
import { RemoveButton } from "../../records/remove-button.tsx";
import { SelectField } from "../../ui/fields.tsx";

interface Props {
  category: AssayCategory;
  format: AssayFormat;
  /** Undefined removes the assay. */
  onChange(format: AssayFormat | undefined): void;
}

type Choices = readonly (readonly [value: string | number | boolean, label: string])[];

const DIGITS: Choices = Array.from({ length: MAX_DIGITS + 1 }, (_, digits) => [digits, String(digits)]);
const METHODS: Choices = [
  ["round", "Decimal places"],
  ["significant", "Significant figures"],
];
const BASES: Choices = [
  ["as_received", "As received"],
  ["dry", "Dry weight"],
];
const FORMULAS: Choices = [
  [false, "Δ9-THC and THCA"],
  [true, "With Δ8-THC too"],
];

export function AssayFormatFields({ category, format, onChange }: Props): ReactNode {
  const { title } = CATEGORIES[category];
  const units: Choices = CATEGORIES[category].units.map((unit) => [unit, unit]);

  function choice(key: keyof AssayFormat, label: string, choices: Choices, blank = "As sent"): ReactNode {
    const choose = ({ target }: ChangeEvent<HTMLSelectElement>) =>
      onChange({ ...format, [key]: choices.find(([value]) => String(value) === target.value)?.[0] });
    return (
      <SelectField
        name={`assays.${category}.${key}`}
        {...{ label, blank }}
        options={choices.map(([value, words]) => ({ value: String(value), label: words }))}
        value={String(format[key] ?? "")}
        onChange={choose}
      />
    );
  }

  return (
    <fieldset className="assay-format">
      <legend>{title}</legend>
      <RemoveButton
        small
        variant="ghost"
        icon={X}
        aria-label={`Remove ${title}`}
        onRemove={() => onChange(undefined)}
      />
      <div className="fields">
        {choice("report_units", keyLabel("report_units"), units)}
        {choice("secondary_report_units", keyLabel("secondary_report_units"), units)}
        {choice("digits", "Digits", DIGITS)}
        {choice("digits_method", "Counted as", METHODS)}
        {canBeDried(category) && choice("basis", "Basis", BASES)}
        {category === "cannabinoids" &&
          choice("total_thc_includes_d8", "Total THC", FORMULAS, "As in the lab's settings")}
      </div>
    </fieldset>
  );
}
