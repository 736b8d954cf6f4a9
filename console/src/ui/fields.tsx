import { type ComponentProps, type FormEvent, type ReactNode, use, useId } from "react";
import { saysSomething } from "../../../src/rules/results/words.ts";
import { FieldErrors } from "./form.tsx";

interface Labeled {
  /** The API's name for the field, under which its errors come back. */
  name: string;
  label: string;
  hint?: ReactNode;
  /** Takes a whole row of `.fields`. */
  wide?: boolean;
}

interface ControlProps {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export interface Option {
  value: string | number;
  label: string;
  hint?: ReactNode;
}

/** A label, a hint and the server's errors around a control of your own. */
export function Field(props: Labeled & { children(control: ControlProps): ReactNode }): ReactNode {
  const { name, label, hint, wide, children } = props;
  const { control, notes } = useControl(name, hint);
  return (
    <div className={wide ? "field wide" : "field"} data-field={name}>
      <label htmlFor={control.id}>{label}</label>
      {children(control)}
      {notes}
    </div>
  );
}

export function TextField({
  name,
  label,
  hint,
  wide,
  ...input
}: Labeled & ComponentProps<"input">): ReactNode {
  return (
    <Field {...{ name, label, hint, wide }}>
      {(control) => <input autoComplete="off" {...control} {...input} />}
    </Field>
  );
}

export function TextArea({
  name,
  label,
  hint,
  wide = true,
  ...area
}: Labeled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field {...{ name, label, hint, wide }}>
      {(control) => (
        <textarea rows={3} onInput={area.required ? refuseBlank : undefined} {...control} {...area} />
      )}
    </Field>
  );
}

export function Reason({ label = "Reason", hint = "Kept in the audit trail." }): ReactNode {
  return <TextArea required name="reason" rows={2} {...{ label, hint }} />;
}

/** To a browser, spaces fill a required field. */
function refuseBlank({ currentTarget: area }: FormEvent<HTMLTextAreaElement>): void {
  area.setCustomValidity(saysSomething(area.value) ? "" : "Write this in words.");
}

type SelectProps = Labeled & ComponentProps<"select"> & { options?: readonly Option[]; blank?: string };

/** `blank` names an option with no value, which comes first. */
export function SelectField({
  name,
  label,
  hint,
  wide,
  options,
  blank,
  children,
  ...select
}: SelectProps): ReactNode {
  return (
    <Field {...{ name, label, hint, wide }}>
      {(control) => (
        <select {...control} {...select}>
          {blank !== undefined && <option value="">{blank}</option>}
          {options?.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
          {children}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({
  name,
  label,
  hint,
  wide,
  ...input
}: Labeled & ComponentProps<"input">): ReactNode {
  const { control, notes } = useControl(name, hint);
  return (
    <div className={wide ? "checkbox wide" : "checkbox"} data-field={name}>
      <input type="checkbox" {...control} {...input} />
      <label htmlFor={control.id}>{label}</label>
      {notes}
    </div>
  );
}

type ChoicesProps = Labeled & { options: readonly Option[]; defaultValue?: readonly Option["value"][] };

/** Several boxes under one name; read them with `values.all(name)`. */
export function CheckboxGroup({ name, label, hint, options, defaultValue = [] }: ChoicesProps): ReactNode {
  const { control, notes } = useControl(name, hint);
  return (
    <fieldset className="field wide" data-field={name}>
      <legend>{label}</legend>
      <div className="choices">
        {options.map((option) => (
          <div key={option.value} className="checkbox">
            <input
              type="checkbox"
              {...control}
              id={`${control.id}-${option.value}`}
              value={option.value}
              defaultChecked={defaultValue.includes(option.value)}
            />
            <label htmlFor={`${control.id}-${option.value}`}>{option.label}</label>
            {option.hint && <div className="field-notes">{option.hint}</div>}
          </div>
        ))}
      </div>
      {notes}
    </fieldset>
  );
}

function useControl(name: string, hint: ReactNode): { control: ControlProps; notes: ReactNode } {
  const id = useId();
  const errors = use(FieldErrors).get(name);
  return {
    control: { id, name, "aria-invalid": errors !== undefined, "aria-describedby": `${id}-notes` },
    notes: (
      <div id={`${id}-notes`} className="field-notes">
        {errors && <p className="field-error">{errors.join(" ")}</p>}
        {hint}
      </div>
    ),
  };
}
