import type { ReactNode } from "react";
import {
  type CategoryMember,
  CLASSIFICATIONS,
  PRODUCTION_METHODS,
  SAMPLE_CATEGORIES,
  SAMPLE_TYPES,
} from "../../../src/rules/catalog/taxonomy.ts";
import { PURPOSES, type SampleField, SIZE_UNITS } from "../../../src/rules/samples/fields.ts";
import type { LabelClaim } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { type Option, SelectField, TextArea, TextField } from "../ui/fields.tsx";
import { FIELD_GROUPS, FIELDS, type FieldName, labelOf } from "./field-groups.ts";
import { LabelClaimsField } from "./label-claims-field.tsx";

export type FieldDefaults = Partial<Record<FieldName, string | number | boolean | LabelClaim[] | null>>;

interface Props {
  /** Goes before each control's name, such as `samples.0.`. */
  prefix?: string;
  defaults: FieldDefaults;
  /** Offers only this industry's types. */
  industryId?: number;
  /** Even a field that a sample needs may stay empty. */
  optional?: boolean;
}

const PARAGRAPHS: readonly FieldName[] = ["notes", "producer_address", "metadata"];

const WISHES: Partial<Record<FieldName, string>> = {
  due_date: "A wish, until the lab agrees.",
  date_received: "The lab records the day that counts.",
};

const OPTIONS: Partial<Record<SampleField["kind"], Option[]>> = {
  classification: CLASSIFICATIONS.map(({ id, name }) => ({ value: id, label: name })),
  size_unit: SIZE_UNITS.map((unit) => ({ value: unit, label: unit })),
  purpose: Object.entries(PURPOSES).map(([value, label]) => ({ value, label })),
  boolean: [
    { value: "true", label: "Yes" },
    { value: "false", label: "No" },
  ],
};

export function SampleControls({ names, ...props }: Props & { names: readonly FieldName[] }): ReactNode {
  return names.map((name) => <SampleControl key={name} field={name} {...props} />);
}

/** The fields that most samples do not need, in collapsible groups. */
export function FurtherFields(props: Props): ReactNode {
  const { isLab } = useSession();
  return (
    <div>
      {FIELD_GROUPS.filter(({ labOnly }) => isLab || !labOnly).map(({ title, names }) => (
        <details key={title} className="folded">
          <summary>{title}</summary>
          <div className="fields">
            <SampleControls names={names} {...props} />
          </div>
        </details>
      ))}
    </div>
  );
}

function SampleControl({
  field,
  prefix = "",
  defaults,
  industryId,
  optional,
}: Props & { field: FieldName }): ReactNode {
  const { kind, required }: SampleField = FIELDS[field];
  const { lab, isLab } = useSession();
  const label = labelOf(field, lab);
  const types = SAMPLE_TYPES.filter(({ id }) => id === defaults.type_id || !lab.hidden_type_ids.includes(id));
  const common = {
    name: prefix + field,
    label,
    required: required && !optional,
    defaultValue: String(defaults[field] ?? ""),
  };
  if (kind === "label_claims")
    return <LabelClaimsField {...common} defaultValue={(defaults[field] ?? []) as LabelClaim[]} />;
  const options = OPTIONS[kind];
  if (options) return <SelectField {...common} blank="" options={options} />;
  if (kind === "type" || kind === "production_method") {
    return (
      <SelectField {...common} blank="">
        <ByCategory members={kind === "type" ? types : PRODUCTION_METHODS} industryId={industryId} />
      </SelectField>
    );
  }
  if (PARAGRAPHS.includes(field)) return <TextArea {...common} rows={2} />;
  if (kind === "date") return <TextField {...common} type="date" hint={!isLab && WISHES[field]} />;
  return (
    <TextField {...common} inputMode={kind === "quantity" || kind === "weight" ? "decimal" : undefined} />
  );
}

function ByCategory({
  members,
  industryId,
}: {
  members: readonly CategoryMember[];
  industryId?: number;
}): ReactNode {
  return SAMPLE_CATEGORIES.map(({ id, name, industry_id, industry_name }) => {
    const own = members.filter(({ category_id }) => category_id === id);
    if (own.length === 0 || (industryId ?? industry_id) !== industry_id) return null;
    return (
      <optgroup key={id} label={industryId ? name : `${industry_name}: ${name}`}>
        {own.map((member) => (
          <option key={member.id} value={member.id}>
            {member.name}
          </option>
        ))}
      </optgroup>
    );
  });
}
