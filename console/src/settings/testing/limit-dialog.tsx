import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { hasLimit } from "../../../../src/rules/results/judging/apply-limits.ts";
import { addEntries, entryBefore, entryKey } from "../../../../src/rules/results/limits/dated-limits.ts";
import { inUnits, overlayLimit } from "../../../../src/rules/spreadsheets/limits/overlay-limit.ts";
import type { LimitEntry, LimitSet } from "../../api/client.ts";
import { useToday } from "../../api/session.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { Checkbox, SelectField, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { CATEGORY_OPTIONS, CompoundField, useDisplayName } from "./compounds.tsx";
import { saveLimits } from "./limit-entries.ts";

const FIGURES = [
  { name: "limit", label: "Limit" },
  { name: "lod", label: "LOD" },
  { name: "loq", label: "LOQ" },
  { name: "max", label: "Upper limit of quantitation" },
  { name: "max_loq", label: "Highest LOQ allowed", hint: "For a limit of 0: up to this, ND passes." },
  { name: "limitrangelow", label: "Passing range, from" },
  { name: "limitrangehigh", label: "Passing range, to" },
  { name: "limit_per_serving", label: "Limit per serving (mg)" },
  { name: "limit_per_container", label: "Limit per container (mg)" },
  {
    name: "uncertainty_percent",
    label: "Uncertainty (% of the result)",
    hint: "Expanded. A method's comes first.",
  },
  { name: "limit_text", label: "Print the limit as" },
  { name: "citation", label: "Citation" },
] as const;

const REQUIRED = [
  { value: "true", label: "Always" },
  { value: "false", label: "Never" },
];

const DECISION_RULES = [
  { value: "subtract_uncertainty", label: "Subtract the uncertainty" },
  { value: "simple", label: "Never subtract it" },
];

interface Props {
  set: LimitSet;
  edited?: LimitEntry;
  /** Adds an entry that follows `edited` from a later day. */
  scheduling?: boolean;
  onClose(): void;
}

export function LimitDialog({ set, edited, scheduling, onClose }: Props): ReactNode {
  const displayName = useDisplayName();
  const [category, setCategory] = useState((edited ?? set.limits.at(-1))?.category ?? "pesticides");
  const today = useToday();
  const [units, setUnits] = useState(edited?.units);
  const [typed, setTyped] = useState<Record<string, string>>(
    scheduling ? { limit_text: "", citation: "" } : {},
  );
  const stored = edited && inUnits(edited, units || edited.units);

  async function save(values: FormValues): Promise<void> {
    const required = values.optional("required");
    const fields = {
      ...Object.fromEntries(FIGURES.map(({ name }) => [name, values.optional(name)?.trim()])),
      category,
      name: edited?.name ?? values.text("name"),
      units: values.text("units"),
      option_limit_greater_than_or_equal: values.checked("strict") || undefined,
      no_limit: values.checked("no_limit") || undefined,
      valid_from: values.optional("valid_from"),
      valid_until: values.optional("valid_until"),
      decision_rule: values.optional("decision_rule"),
      required: required ? required === "true" : undefined,
    };
    const entry = Object.fromEntries(
      Object.entries(fields).filter(([, value]) => value || value === false),
    ) as LimitEntry;
    if (entry.no_limit && hasLimit(entry))
      throw new Error("It cannot be exempt and have a limit. Clear one.");
    const added = edited ? entry : overlayLimit(entryBefore(set.limits, entry, today), entry);
    const limits = set.limits.map((other) => (other === edited && !scheduling ? added : other));
    // A correction of an entry leaves the later ones of its compound alone.
    const isCorrection = edited && !scheduling && entryKey(added) === entryKey(edited);
    if (
      edited &&
      !isCorrection &&
      added.valid_from &&
      set.limits.some((other) => entryKey(other) === entryKey(added))
    ) {
      throw new Error(`${displayName(added.name)} has an entry from that day already. Edit that one.`);
    }
    await saveLimits(set, isCorrection ? limits : addEntries(limits, [added], today));
  }

  return (
    <FormDialog
      wide
      title={
        edited ? `${scheduling ? "Schedule a change to" : "Edit"} ${displayName(edited.name)}` : "Add a limit"
      }
      description="Published results stay as they are. A draft whose verdict would change is held until it is judged again."
      submit="Save limit"
      success="Saved"
      action={save}
      onClose={onClose}
    >
      <div className="fields">
        {!edited && (
          <>
            <SelectField
              name="category"
              label="Category"
              options={CATEGORY_OPTIONS}
              value={category}
              onChange={({ target }) => setCategory(target.value as typeof category)}
            />
            <CompoundField name="name" label="Compound" category={category} required />
          </>
        )}
        <SelectField
          key={category}
          name="units"
          label="Units"
          blank="Choose…"
          options={CATEGORIES[category].units.map((unit) => ({ value: unit, label: unit }))}
          hint={edited && "Figures that you have not retyped are converted, or cleared if they cannot be."}
          defaultValue={edited?.units}
          onChange={({ target }) => setUnits(target.value as typeof units)}
          required
        />
        {FIGURES.map((field) => (
          <TextField
            key={field.name}
            {...field}
            value={typed[field.name] ?? stored?.[field.name] ?? ""}
            onChange={({ target }) => setTyped({ ...typed, [field.name]: target.value })}
          />
        ))}
        <TextField
          name="valid_from"
          label="In force from"
          hint={`By the day that a sample is received.${edited ? "" : " Left empty, it replaces the limit in force."}`}
          type="date"
          required={scheduling}
          defaultValue={scheduling ? "" : edited?.valid_from}
        />
        <TextField
          name="valid_until"
          label="Known to end on"
          hint="It holds the Pass of later samples."
          type="date"
          defaultValue={scheduling ? "" : edited?.valid_until}
        />
        <SelectField
          name="decision_rule"
          label="Decision rule"
          blank="As the results say"
          options={DECISION_RULES}
          defaultValue={edited?.decision_rule}
        />
        <SelectField
          name="required"
          label="A result is required"
          blank="If its assay is run"
          options={REQUIRED}
          defaultValue={edited?.required?.toString()}
        />
        <Checkbox
          wide
          name="no_limit"
          label="Exempt: the rule sets no limit"
          hint="Otherwise a contaminant that is found and has no limit keeps its sample from passing."
          defaultChecked={edited?.no_limit}
        />
        <Checkbox
          wide
          name="strict"
          label="A result exactly on the limit fails"
          defaultChecked={edited?.option_limit_greater_than_or_equal}
        />
      </div>
    </FormDialog>
  );
}
