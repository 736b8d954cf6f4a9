import { Plus } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { InfoField } from "../../../../src/rules/catalog/info-fields.ts";
import { WEIGHT_NAMES } from "../../../../src/rules/catalog/units.ts";
import { keyLabel } from "../../../../src/rules/results/labels.ts";
import { flagValue } from "../../../../src/rules/results/read-values.ts";
import { STATUS_WORDS } from "../../../../src/rules/results/statuses.ts";
import { useSession } from "../../api/session.ts";
import { useSample } from "../../samples/use-sample.ts";
import { Button } from "../../ui/button.tsx";
import { type Option, SelectField, TextArea, TextField } from "../../ui/fields.tsx";
import { FieldErrors } from "../../ui/form.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { addressOf, textAt } from "../sheet/cells.ts";
import { reportUnitEdits } from "../sheet/units.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  category: CategoryName;
  work: Workbench;
  check: Check;
}

const ASSAY_BASICS = [
  "input_units",
  "report_units",
  "secondary_report_units",
  "method",
  "date_tested",
  "extra_dilution",
];
const GENERAL_BASICS = ["signatory_name", "signatory_title", "footnote"];
const HINTS = new Map([["extra_dilution", "For results typed now"]]);
const PARAGRAPHS = /notes|footnote/;
const YES_OR_NO = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];
const STATUSES = Object.entries(STATUS_WORDS).map(([id, label]) => ({ value: Number(id), label }));

export function InfoFields(props: Props): ReactNode {
  const { category, work, check } = props;
  const shown = shownFields(props);
  const errors = shown.flatMap((key): [string, string[]][] => {
    const fault = check.faults.get(addressOf(category, "", key));
    return fault ? [[key, [fault]]] : [];
  });
  return (
    <FieldErrors value={new Map(errors)}>
      <div className="fields info-fields">
        {shown.map((key) => {
          const field = CATEGORIES[category].fields.get(key);
          return field && <InfoInput key={key} name={key} {...{ field, category, work, check }} />;
        })}
      </div>
    </FieldErrors>
  );
}

export function AddField(props: Props): ReactNode {
  const { category, work } = props;
  const { regulator } = useSession().lab;
  const shown = shownFields(props);
  const isForUs = (key: string) => !key.startsWith("tracker_") || key.startsWith(`tracker_${regulator}_`);
  return (
    <Menu
      label="Add a field"
      trigger={
        <Button small icon={Plus}>
          Add a field
        </Button>
      }
    >
      {[...CATEGORIES[category].fields]
        .filter(([key, { deprecated }]) => !shown.includes(key) && !deprecated && isForUs(key))
        .map(([key]) => (
          <MenuItem key={key} onSelect={() => work.enter([[addressOf(category, "", key), ""]])}>
            {keyLabel(key)}
          </MenuItem>
        ))}
    </Menu>
  );
}

/** The usual fields, and each other one that is filled in, asked for or at fault. */
function shownFields({ category, work, check }: Props): string[] {
  const others = [...CATEGORIES[category].fields.keys()].filter(
    (key) =>
      isAtHand(category, key) ||
      [work.cells, check.faults].some((map) => map.has(addressOf(category, "", key))),
  );
  return [...new Set([...(category === "general" ? GENERAL_BASICS : ASSAY_BASICS), ...others])];
}

/** An edible's potency means little without its weight. */
function isAtHand(category: CategoryName, key: string): boolean {
  return category === "cannabinoids" && key === "unit_weight";
}

function InfoInput(props: Props & { name: string; field: InfoField }): ReactNode {
  const { name, field, category, work, check } = props;
  const address = addressOf(category, "", name);
  const { sample } = useSample();
  const options = optionsFor(field, category);
  const held = textAt(work.cells, address);
  const lapses = held !== "" && check.lapsed.includes(address);
  const text = lapses ? "" : held;
  const was = options?.find(({ value }) => String(value) === held)?.label ?? held;
  const control = {
    name,
    label: keyLabel(name),
    title: field.description,
    hint: lapses ? `“${was}” was for the earlier results` : HINTS.get(name),
    value: field.kind === "flag" ? String(flagValue(text) ?? "") : text,
    className: lapses || work.changes.includes(address) ? "unsaved" : undefined,
    onChange: ({ target }: ChangeEvent<{ value: string }>) =>
      work.enter(
        name === "report_units"
          ? reportUnitEdits(work.cells, category, target.value)
          : [[address, target.value]],
        address,
      ),
  };
  if (options) return <SelectField {...control} options={options} blank="–" />;
  if (PARAGRAPHS.test(name) || text.includes("\n")) return <TextArea {...control} rows={2} />;
  const ofSample = WEIGHT_NAMES.find((weight) => weight === name);
  return (
    <TextField
      {...control}
      placeholder={(ofSample && sample[ofSample]) ?? undefined}
      type={field.kind === "date" ? "date" : "text"}
    />
  );
}

function optionsFor({ kind, choices }: InfoField, category: CategoryName): readonly Option[] | undefined {
  if (kind === "flag") return YES_OR_NO;
  if (kind === "status") return STATUSES;
  if (kind === "unit") return CATEGORIES[category].units.map((value) => ({ value, label: value }));
  return choices?.map((value) => ({ value, label: keyLabel(value) }));
}
