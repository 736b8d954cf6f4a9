import type { ReactNode } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import { compoundLabel } from "../../../src/rules/results/labels.ts";
import type { Alias } from "../api/client.ts";
import { useReplace } from "../records/namesakes.ts";
import { Checkbox, SelectField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";

/** What each printed name means. Null leaves its rows out. */
export type Meanings = ReadonlyMap<string, string | null>;

export interface UnknownName {
  printed: string;
  suggestions: readonly { name: string }[];
}

interface Props {
  names: readonly UnknownName[];
  catalog: Catalog;
  category?: AssayCategory | undefined;
  onSettled(meanings: Meanings): void;
  /** Called for each saved alias, so that the caller can undo it. */
  onSaved?(alias: Alias): void;
  onCancel?(): void;
}

/** No compound's name has a space. */
const LEAVE_OUT = "leave out";

/** Asks what unknown names mean. A near miss is offered first and never chosen for the analyst. */
export function SettleNames({ names, catalog, category, onSettled, onSaved, onCancel }: Props): ReactNode {
  const option = ({ name }: { name: string }) => (
    <option key={name} value={name}>
      {compoundLabel(catalog, name)}
    </option>
  );
  const everyCompound = (category ? [category] : ASSAY_CATEGORIES).map((each) => (
    <optgroup key={each} label={CATEGORIES[each].title}>
      {catalog.inCategory(each).map(option)}
    </optgroup>
  ));
  const aliases = useReplace<Alias>({ noun: "alias", plural: "aliases" }, ({ printed }) => printed);
  const isKept = (values: FormValues, at: number) =>
    values.checked("remember") && values.text(`name-${at}`) !== LEAVE_OUT;
  return (
    <Form
      warn={(values) =>
        aliases.warn(...names.flatMap(({ printed }, at) => (isKept(values, at) ? printed : [])))
      }
      submit="Use these names"
      onCancel={onCancel}
      onDone={onSettled}
      action={async (values) => {
        const meanings = new Map<string, string | null>();
        for (const [at, { printed }] of names.entries()) {
          const compound = values.text(`name-${at}`);
          meanings.set(printed, compound === LEAVE_OUT ? null : compound);
          if (isKept(values, at)) {
            const alias = await aliases.save({ printed, compound });
            onSaved?.(alias);
          }
        }
        return meanings;
      }}
    >
      <div className="fields">
        {names.map(({ printed, suggestions }, at) => (
          <SelectField
            key={printed}
            required
            name={`name-${at}`}
            label={`“${printed}” means`}
            blank="Choose…"
          >
            {suggestions.length > 0 && <optgroup label="Nearest">{suggestions.map(option)}</optgroup>}
            <option value={LEAVE_OUT}>Leave it out</option>
            {everyCompound}
          </SelectField>
        ))}
      </div>
      <Checkbox
        name="remember"
        label="Save as aliases"
        hint="The whole lab's files and pastes will then be read this way."
      />
    </Form>
  );
}
