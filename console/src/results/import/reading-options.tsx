import { type ReactNode, useState } from "react";
import { splitWord } from "../../../../src/rules/spreadsheets/options.ts";
import type { Input } from "../../api/client.ts";
import { CATEGORY_OPTIONS } from "../../settings/testing/compounds.tsx";
import { Button } from "../../ui/button.tsx";
import { Checkbox, SelectField, TextArea, TextField } from "../../ui/fields.tsx";
import {
  DateOrderField,
  DECIMAL_MARKS,
  ENCODINGS,
  FILE_TYPES,
  HIDDEN_ROWS,
} from "../../ui/files/list-file.tsx";
import { useProfiles } from "./use-profiles.ts";

export type Options = Pick<
  Input<"importResults">,
  | "category"
  | "units"
  | "decimal_mark"
  | "date_order"
  | "nominal_dilution"
  | "words"
  | "sample"
  | "skip"
  | "final_concentrations"
  | "preparation"
  | "encoding"
  | "hidden"
  | "keep_withdrawn"
  | "keep_controls"
  | "profile"
  | "profile_settings"
>;

const FINAL_OR_NOT = [
  { value: "yes", label: "Yes: the product's" },
  { value: "no", label: "No: the vial's" },
];

/** No saved name starts with a space. */
const NO_PROFILE = " none";

/** Each is labeled as the importer's messages name it. */
export function ReadingOptions({
  open,
  onApply,
}: {
  open: boolean;
  onApply(options: Options): void;
}): ReactNode {
  const [wasOpened, setOpened] = useState(false);
  // An import ends by reading again all that the page has read, so it asks for none that it does not show.
  const profiles = useProfiles(wasOpened);
  return (
    <details className="reading-options" open={open || undefined} onToggle={() => setOpened(true)}>
      <summary>Options for reading the file</summary>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          onApply(optionsOf(new FormData(event.currentTarget)));
        }}
      >
        <div className="fields">
          <SelectField name="category" label="Category" blank="As the file says" options={CATEGORY_OPTIONS} />
          <TextField name="units" label="Units" hint="For figures without one: %, ppb, ug/mL" />
          <SelectField
            name="decimal_mark"
            label="Decimal mark"
            blank="As the figures show"
            options={DECIMAL_MARKS}
          />
          <DateOrderField />
          <TextField name="sample" label="Sample" hint="Read only this sample or data file" />
          <TextField
            name="preparation"
            type="file"
            accept={FILE_TYPES}
            label="Preparation"
            hint="Each sample's mass, extract volume and dilution, in place of a batch's worksheet"
          />
          <TextField
            name="nominal_dilution"
            label="Nominal dilution"
            inputMode="decimal"
            hint="The usual dilution, which the LODs allow for"
          />
          <TextArea name="words" label="Words" wide={false} rows={1} hint="Your own, one a line: NQ = <LOQ" />
          <TextArea
            name="skip"
            label="Skip"
            wide={false}
            rows={1}
            hint="Samples, files, wells, analytes, columns or titles, one a line"
          />
          <SelectField name="hidden" label="Hidden rows and columns" blank="Ask" options={HIDDEN_ROWS} />
          <SelectField name="encoding" label="Encoding" blank="Detect it" options={ENCODINGS} />
          {profiles.length > 0 && (
            <SelectField
              name="profile"
              label="Profile"
              blank="Find one by the headings"
              options={[
                { value: NO_PROFILE, label: "None" },
                ...profiles.map(({ name }) => ({ value: name, label: name })),
              ]}
            />
          )}
          <SelectField
            name="final"
            label="Final concentrations"
            blank="Ask"
            options={FINAL_OR_NOT}
            hint="Whether the instrument has applied the sample's mass"
          />
          <Checkbox
            wide
            name="keep_withdrawn"
            label="Keep withdrawn results"
            hint="A withdrawn sample's draft otherwise has only the results of this file."
          />
          <Checkbox
            wide
            name="keep_controls"
            label="Keep earlier controls"
            hint="A rerun whose own controls were skipped or left out then rests on those of the batch's earlier run."
          />
        </div>
        <div className="form-actions">
          <Button type="submit">Read again</Button>
        </div>
      </form>
    </details>
  );
}

function optionsOf(data: FormData): Options {
  const text = (name: string) => String(data.get(name) ?? "").trim() || undefined;
  const preparation = data.get("preparation") as File;
  const words = text("words")?.split(/\s*\n\s*/);
  return {
    category: text("category") as Options["category"],
    decimal_mark: text("decimal_mark") as Options["decimal_mark"],
    date_order: text("date_order") as Options["date_order"],
    nominal_dilution: text("nominal_dilution"),
    words: words && Object.fromEntries(words.map(splitWord)),
    units: text("units"),
    sample: text("sample"),
    skip: text("skip")?.split(/\s*\n\s*/),
    final_concentrations: text("final") ? text("final") === "yes" : undefined,
    keep_withdrawn: data.has("keep_withdrawn") || undefined,
    keep_controls: data.has("keep_controls") || undefined,
    hidden: text("hidden") as Options["hidden"],
    encoding: text("encoding"),
    ...(data.get("profile") === NO_PROFILE
      ? { profile_settings: { headings: [] } }
      : { profile: text("profile") }),
    preparation: preparation.name ? preparation : undefined,
  };
}
