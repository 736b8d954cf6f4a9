import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, use } from "react";
import type { AuthorizedAnalyst } from "../../api/client.ts";
import { RemoveButton } from "../../records/remove-button.tsx";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/fields.tsx";
import { FieldErrors } from "../../ui/form.tsx";

interface Props {
  analysts: readonly AuthorizedAnalyst[];
  onChange(analysts: AuthorizedAnalyst[]): void;
}

export function AnalystFields({ analysts, onChange }: Props): ReactNode {
  const errors = use(FieldErrors).get("authorized_analysts");
  return (
    <div className="stack" data-field="authorized_analysts">
      {analysts.map((analyst, at) => (
        <div key={at} className="analyst-row">
          <TextField
            required
            name={`authorized_analysts.${at + 1}.name`}
            label={`Analyst ${at + 1}`}
            value={analyst.name}
            onChange={({ target }) => onChange(analysts.with(at, { ...analyst, name: target.value }))}
          />
          <TextField
            type="date"
            name={`authorized_analysts.${at + 1}.valid_until`}
            label="Authorized until"
            value={analyst.valid_until ?? ""}
            onChange={({ target }) =>
              onChange(analysts.with(at, { ...analyst, valid_until: target.value || undefined }))
            }
          />
          <RemoveButton
            variant="ghost"
            icon={Trash2}
            aria-label={`Remove analyst ${at + 1}`}
            onRemove={() => onChange(analysts.toSpliced(at, 1))}
          />
        </div>
      ))}
      {errors && <p className="field-error">{errors.join(" ")}</p>}
      <div className="row">
        <Button small icon={Plus} onClick={() => onChange([...analysts, { name: "" }])}>
          Add an analyst
        </Button>
      </div>
    </div>
  );
}
