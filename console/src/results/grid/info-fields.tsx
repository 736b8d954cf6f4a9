import type { ChangeEvent, ReactNode } from "react";
import { CATEGORIES } from "../../../../src/catalog/categories.ts";
import type { CategoryName } from "../../../../src/catalog/category-names.ts";
import type { InfoField } from "../../../../src/catalog/info-fields.ts";
import { flagValue } from "../../../../src/results/read-values.ts";
import { useSession } from "../../api/session.ts";
import { type Option, SelectField, TextArea, TextField } from "../../ui/fields.tsx";
import { FieldErrors } from "../../ui/form.tsx";
import { keyLabel } from "../labels.ts";
import { addressOf, differs, textAt, withEdits } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  category: CategoryName;
  work: Workbench;
  check: Check;
}

const ASSAY_BASICS = ["input_units", "report_units", "secondary_report_units", "method", "date_tested"];
const GENERAL_BASICS = ["signatory_name", "signatory_title", "footnote"];
const PARAGRAPHS = /notes|footnote/;
const YES_OR_NO = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];
const STATUSES = ["Pass", "Fail", "Completed"].map((label, at) => ({ value: at + 1, label }));

/** The usual fields, and each other one that is filled in, asked for or at fault. */
export function InfoFields({ category, work, check }: Props): ReactNode {
  const { regulator } = useSession().lab;
  const { fields } = CATEGORIES[category];
  const at = (key: string): string => addressOf(category, "", key);
  const basics = category === "general" ? GENERAL_BASICS : ASSAY_BASICS;
  const errors = new Map(
    [...fields.keys()].flatMap((key) => {
      const fault = check.faults.get(at(key));
      return fault ? [[key, [fault]]] : [];
    }),
  );
  const shown = new Set([
    ...basics,
    ...[...fields.keys()].filter((key) => work.cells.has(at(key)) || errors.has(key)),
  ]);
  const offered = [...fields].filter(
    ([key, { deprecated }]) =>
      !shown.has(key) &&
      !deprecated &&
      (!key.startsWith("tracker_") || key.startsWith(`tracker_${regulator}_`)),
  );

  return (
    <FieldErrors value={errors}>
      <div className="fields info-fields">
        {[...shown].map((key) => {
          const field = fields.get(key);
          return field && <InfoInput key={key} name={key} {...{ field, category, work }} />;
        })}
        <SelectField
          name="another"
          label="Add a field"
          blank="Choose…"
          value=""
          options={offered.map(([key]) => ({ value: key, label: keyLabel(key) }))}
          onChange={({ target }) => work.edit(withEdits(work.cells, [[at(target.value), ""]]))}
        />
      </div>
    </FieldErrors>
  );
}

function InfoInput(props: Omit<Props, "check"> & { name: string; field: InfoField }): ReactNode {
  const { name, field, category, work } = props;
  const address = addressOf(category, "", name);
  const text = textAt(work.cells, address);
  const control = {
    name,
    label: keyLabel(name),
    title: field.description,
    value: field.kind === "flag" ? String(flagValue(text) ?? "") : text,
    className: differs(work.base, work.cells, address) ? "unsaved" : undefined,
    onChange: ({ target }: ChangeEvent<{ value: string }>) =>
      work.edit(withEdits(work.cells, [[address, target.value]]), address),
  };
  const options = optionsFor(field, category);
  if (options) return <SelectField {...control} options={options} blank="–" />;
  if (PARAGRAPHS.test(name) || text.includes("\n")) return <TextArea {...control} rows={2} />;
  return <TextField {...control} type={field.kind === "date" ? "date" : "text"} />;
}

function optionsFor({ kind, choices }: InfoField, category: CategoryName): readonly Option[] | undefined {
  if (kind === "flag") return YES_OR_NO;
  if (kind === "status") return STATUSES;
  if (kind === "unit") return CATEGORIES[category].units.map((value) => ({ value, label: value }));
  return choices?.map((value) => ({ value, label: keyLabel(value) }));
}
