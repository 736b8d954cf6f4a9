import { type ReactNode, useState } from "react";
import { api, type ImportProfileSettings } from "../../api/client.ts";
import { useAction, useApi } from "../../api/queries.ts";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import type { Preview, ReadingRequest } from "./use-preview.ts";

interface Props {
  reading: ReadingRequest;
  layouts: Preview["layouts"];
  onPoint(): void;
}

/** Says how the file was read, and offers to read it another way or to keep this one. */
export function HowRead({ reading, layouts, onPoint }: Props): ReactNode {
  const [isSaving, setSaving] = useState(false);
  const saved = useApi("listImportProfiles", {}).data?.import_profiles;
  const [first] = layouts;
  const used = saved?.find(({ name }) => name === first?.profile);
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
          "No layout with results was recognised."
        )}
      </span>
      <div className="row">
        <Button small onClick={onPoint}>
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
              ? "Every file with these headings will be read with the same columns, masses and modes, units and category, for the whole lab. “Final concentrations” is saved too."
              : "This file has no headings to be known by, so the profile is used when it is chosen among the options."
          }
          submit="Save profile"
          success="Saved the profile"
          action={(values) =>
            api.saveImportProfile({
              name: values.text("name"),
              settings: settingsOf(reading, used?.settings ?? { headings: first.headings }),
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
): ImportProfileSettings {
  const leftOut = [...meanings].flatMap(([printed, name]) => (name ? [] : printed));
  return {
    ...base,
    ...pointed,
    prefer: [...prefer, ...(base.prefer ?? [])],
    skip: [...leftOut, ...(base.skip ?? [])],
    units: options.units ?? base.units,
    category: options.category ?? base.category,
    decimal_mark: options.decimal_mark ?? base.decimal_mark,
    final_concentrations: options.final_concentrations ?? base.final_concentrations,
  };
}

export function SavedProfiles(): ReactNode {
  const profiles = useApi("listImportProfiles", {}).data?.import_profiles ?? [];
  const removing = useAction((id: number) => api.removeImportProfile({ id }), "Removed the profile");
  if (profiles.length === 0) return null;
  return (
    <details>
      <summary>{counted(profiles.length, "saved profile")}</summary>
      {profiles.map(({ id, name, settings }) => (
        <div key={id} className="row spread import-profile">
          <span>
            <strong>{name}</strong>{" "}
            <span className="muted">
              {[
                settings.final_concentrations && "final concentrations",
                settings.units,
                ...(settings.prefer ?? []),
              ]
                .filter(Boolean)
                .join(", ")}
            </span>
          </span>
          <Button small aria-label={`Remove ${name}`} onClick={() => removing.mutate(id)}>
            Remove
          </Button>
        </div>
      ))}
    </details>
  );
}
