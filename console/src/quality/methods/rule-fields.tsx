import { Trash2, X } from "lucide-react";
import { type ReactNode, use } from "react";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { CONTROL_KINDS, type ControlKind, KINDS } from "../../../../src/rules/qc/kinds.ts";
import { ruleKeys } from "../../../../src/rules/qc/method.ts";
import type { QcRule } from "../../api/client.ts";
import { RemoveButton } from "../../records/remove-button.tsx";
import { CompoundField, useDisplayName } from "../../settings/testing/compounds.tsx";
import { Checkbox, SelectField, TextField } from "../../ui/fields.tsx";
import { FieldErrors } from "../../ui/form.tsx";

const FIGURES = {
  low: "Lowest recovery (%)",
  high: "Highest recovery (%)",
  max_rpd: "Highest RPD (%)",
  expected: "Amount added",
  max_parent_ratio: "Skip if the parent is over (× added)",
} as const;

export const RULE_LABELS = { ...FIGURES, every: "Samples for each", compounds: "Only for" };

interface Props {
  category: AssayCategory;
  rules: readonly QcRule[];
  onChange(rules: QcRule[]): void;
}

export function RuleFields({ category, rules, onChange }: Props): ReactNode {
  const errors = use(FieldErrors).get("rules");
  return (
    <div className="stack" data-field="rules">
      {rules.map((rule, at) => (
        <Rule
          key={at}
          number={at + 1}
          {...{ category, rule }}
          onChange={(changed) => onChange(rules.flatMap((each) => (each === rule ? (changed ?? []) : each)))}
        />
      ))}
      {errors && <p className="field-error">{errors.join(" ")}</p>}
      <div className="fields">
        <SelectField
          name="add_rule"
          label="Add a rule"
          blank="Choose…"
          options={CONTROL_KINDS.map((value) => ({ value, label: KINDS[value].title }))}
          value=""
          onChange={({ target }) => onChange([...rules, { kind: target.value as ControlKind }])}
        />
      </div>
    </div>
  );
}

interface RuleProps {
  number: number;
  category: AssayCategory;
  rule: QcRule;
  /** Null removes the rule. */
  onChange(rule: QcRule | null): void;
}

function Rule({ number, category, rule, onChange }: RuleProps): ReactNode {
  const displayName = useDisplayName();
  const { needed, allowed } = ruleKeys(rule.kind);
  const { compounds = [] } = rule;
  const set = (keys: Partial<QcRule>) => onChange({ ...rule, ...keys });
  const setCompounds = (names: string[]) =>
    set({ compounds: names.length > 0 ? [...new Set(names)] : undefined });
  const figures = (Object.keys(FIGURES) as (keyof typeof FIGURES)[]).filter((key) =>
    [...needed, ...allowed].includes(key),
  );
  const title = `${number}. ${KINDS[rule.kind].title}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: the heading shares its line with buttons
    <div className="qc-rule stack" role="group" aria-label={title}>
      <div className="row spread">
        <div className="row">
          <strong>{title}</strong>
          {compounds.map((name) => (
            <RemoveButton
              small
              key={name}
              icon={X}
              onRemove={() => setCompounds(compounds.filter((each) => each !== name))}
            >
              {displayName(name)}
            </RemoveButton>
          ))}
        </div>
        <RemoveButton
          small
          variant="ghost"
          icon={Trash2}
          aria-label={`Remove rule ${number}`}
          onRemove={() => onChange(null)}
        />
      </div>
      <div className="fields">
        {figures.map((key) => (
          <TextField
            key={key}
            name={`rules.${number}.${key}`}
            label={FIGURES[key]}
            inputMode="decimal"
            required={needed.includes(key)}
            value={rule[key] ?? ""}
            onChange={({ target }) => set({ [key]: target.value || undefined })}
          />
        ))}
        <TextField
          type="number"
          name={`rules.${number}.every`}
          label={RULE_LABELS.every}
          placeholder="All"
          value={rule.every ?? ""}
          onChange={({ target }) => set({ every: Number(target.value) || undefined })}
        />
        <CompoundField
          name={`rules.${number}.compounds`}
          label={RULE_LABELS.compounds}
          blank={compounds.length > 0 ? "Add another…" : "All compounds"}
          category={category}
          value=""
          onChange={({ target }) => setCompounds([...compounds, target.value])}
        />
        {allowed.includes("strict") && (
          <Checkbox
            wide
            name={`rules.${number}.strict`}
            label="A figure on the bound fails"
            checked={rule.strict ?? false}
            onChange={({ target }) => set({ strict: target.checked || undefined })}
          />
        )}
      </div>
    </div>
  );
}
