import type { ReactNode } from "react";
import { Checkbox, CheckboxGroup, type Option, SelectField, TextArea, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Loading } from "../ui/states.tsx";
import type { RecordField } from "./record-kind.ts";

export function FieldControls<Row>(props: { fields: readonly RecordField<Row>[]; record?: Row }): ReactNode {
  return props.fields.map((field) => <FieldControl key={field.name} field={field} record={props.record} />);
}

function FieldControl<Row>({ field, record }: { field: RecordField<Row>; record?: Row }): ReactNode {
  const { name, label, hint, type, required, input } = field;
  const value = record ? record[name] : field.initial;
  const labeled = { name, label, hint, required };
  if (field.control) return field.control(labeled, value, record);
  if (type === "checkbox") return <Checkbox wide {...labeled} defaultChecked={value === true} />;

  const text = { ...labeled, defaultValue: [value ?? ""].flat().join("\n") };
  if (type === "paragraph") return <TextArea rows={2} {...text} />;
  if (type !== "select" && type !== "choices") return <TextField type={type} {...text} {...input} />;

  const chosen = [value ?? []].flat() as Option["value"][];
  const options = field.options?.filter((option) => !option.archived || chosen.includes(option.value));
  if (!options) return <Loading />;
  if (type === "choices") return <CheckboxGroup {...labeled} options={options} defaultValue={chosen} />;
  return <SelectField {...text} options={options} blank={required ? undefined : "None"} />;
}

/** What was entered, as the API takes it. A field whose options have not loaded is left out, or it would be cleared. */
export function readFields<Row>(fields: readonly RecordField<Row>[], values: FormValues): Row {
  const entered = fields.map((field) => [
    field.name,
    field.read ? field.read(values) : valueIn(values, field),
  ]);
  return Object.fromEntries(entered.filter(([, value]) => value !== undefined));
}

function valueIn<Row>(values: FormValues, { name, type, required, options }: RecordField<Row>): unknown {
  if (type === "checkbox") return values.checked(name);
  if (type === "select" || type === "choices") {
    const chosen = options?.flatMap(({ value }) => (values.all(name).includes(String(value)) ? value : []));
    return chosen && type === "select" ? (chosen[0] ?? null) : chosen;
  }
  const text = required ? values.text(name) : values.optional(name);
  return type === "number" && text ? Number(text) : text;
}

/** A field as the table shows it. */
export function fieldText<Row>({ name, options, type }: RecordField<Row>, row: Row): string {
  const value = row[name];
  if (type === "checkbox") return value ? "Yes" : "No";
  if (type !== "select" && type !== "choices") return String(value ?? "");
  const chosen: unknown[] = [value].flat();
  return (options ?? []).flatMap((option) => (chosen.includes(option.value) ? option.label : [])).join(", ");
}
