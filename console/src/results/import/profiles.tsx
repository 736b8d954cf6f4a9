import { type ReactNode, useState } from "react";
import { isSameName } from "../../../../src/rules/spreadsheets/spelling.ts";
import type { ImportProfile, ImportProfileSettings } from "../../api/client.ts";
import { useReplace } from "../../records/namesakes.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { useRecordActions } from "../../records/use-record-actions.tsx";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import type { Preview, ReadingRequest } from "./use-preview.ts";
import { useProfiles } from "./use-profiles.ts";

const PROFILE: RecordKind<ImportProfile> = {
  noun: "import profile",
  permission: "results.submit",
  fields: [{ name: "name", label: "Name" }],
  notes: { remove: "Files with its headings are no longer read by it, for the whole lab." },
};

interface Props {
  reading: ReadingRequest;
  preview: Preview;
  onPoint(): void;
}

/** Says how the file was read, and offers to read it another way or to keep this one. */
export function HowRead({ reading, preview: { layouts, left_out }, onPoint }: Props): ReactNode {
  const [isSaving, setSaving] = useState(false);
  const replace = useReplace<ImportProfile>(PROFILE, ({ name }) => name);
  const [first] = layouts;
  const saved = useProfiles(Boolean(first?.profile));
  const used = saved.find(({ name }) => name === first?.profile);
  const ways = new Set(
    layouts.map(({ name, encoding = "", profile }) =>
      [
        profile ? `${name}, by the profile “${profile}”` : name,
        /^(?:ascii|utf-8|)$/.test(encoding) ? "" : ` (encoding ${encoding})`,
      ].join(""),
    ),
  );
  return (
    <div className="row spread">
      <span>
        {first ? (
          <>
            Layout: <strong>{[...ways].join("; ")}</strong>
          </>
        ) : (
          "The layout is unknown, or has no results."
        )}
      </span>
      <div className="row">
        <Button small variant={first ? undefined : "primary"} onClick={onPoint}>
          Point at the columns
        </Button>
        {first && (
          <Button small onClick={() => setSaving(true)}>
            Save as a profile
          </Button>
        )}
      </div>
      {isSaving && first && (
        <FormDialog
          title="Save as a profile"
          description={
            first.headings.some(Boolean)
              ? "Every file with these headings will be read with the same columns, masses and modes and options, “Final concentrations” included, for the whole lab. What a file itself says comes first."
              : "This file has no headings to be known by, so the profile is used when it is chosen among the options."
          }
          submit="Save profile"
          success="Saved the profile"
          warn={(values) => replace.warn(values.text("name"))}
          action={(values) =>
            replace.save({
              name: values.text("name"),
              settings: settingsOf(reading, used?.settings ?? { headings: first.headings }, left_out),
            })
          }
          onClose={() => setSaving(false)}
        >
          <TextField
            name="name"
            label="Name"
            required
            defaultValue={used?.name}
            hint="Such as the instrument and its method"
          />
        </FormDialog>
      )}
    </div>
  );
}

/** The analyst's choices for this file, merged over the settings of the profile in use. */
function settingsOf(
  { options, pointed, prefer, meanings }: ReadingRequest,
  base: ImportProfileSettings,
  unread: Preview["left_out"],
): ImportProfileSettings {
  const leftOut = [...meanings].flatMap(([printed, name]) => (name ? [] : printed));
  // A sample is skipped for one file only.
  const columns =
    options.skip?.filter((name) => unread.some(({ column }) => column && isSameName(column, name))) ?? [];
  return {
    ...base,
    ...pointed,
    prefer: [...prefer, ...(base.prefer ?? [])],
    skip: [...new Set([...leftOut, ...columns, ...(base.skip ?? [])])],
    words: { ...base.words, ...options.words },
    date_order: options.date_order ?? base.date_order,
    nominal_dilution: options.nominal_dilution ?? base.nominal_dilution,
    units: options.units ?? base.units,
    category: options.category ?? base.category,
    decimal_mark: options.decimal_mark ?? base.decimal_mark,
    final_concentrations: options.final_concentrations ?? base.final_concentrations,
  };
}

export function SavedProfiles(): ReactNode {
  const profiles = useProfiles();
  const { menu, dialog } = useRecordActions(PROFILE);
  if (profiles.length === 0) return null;
  return (
    <details>
      <summary>{counted(profiles.length, "saved profile")}</summary>
      {profiles.map((profile) => (
        <div key={profile.id} className="row spread import-profile">
          <span>
            <strong>{profile.name}</strong> <span className="muted">{inBrief(profile.settings)}</span>
          </span>
          {menu(profile)}
        </div>
      ))}
      {dialog}
    </details>
  );
}

function inBrief({ final_concentrations, units, prefer = [] }: ImportProfileSettings): string {
  const figures = final_concentrations ? "final concentrations" : "the vial's concentrations";
  return [final_concentrations !== undefined && figures, units, ...prefer].filter(Boolean).join(", ");
}
