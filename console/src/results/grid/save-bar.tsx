import { CircleAlert, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { withFieldLabels } from "../../api/error-wording.ts";
import { Badge, Verdict } from "../../ui/badge.tsx";
import { Button, LinkButton } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { placeOf } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  work: Workbench;
  check: Check;
  canSave: boolean;
  /** The sample has results that are not withdrawn. */
  isSaved: boolean;
  isSaving: boolean;
  onSave(): void;
}

export function SaveBar({ work, check, canSave, isSaved, isSaving, onSave }: Props): ReactNode {
  const [isDiscarding, setDiscarding] = useState(false);
  const { length } = work.changes;
  const unsaved = counted(length, "unsaved change");
  const saved = isSaved ? `Saved as revision ${work.revision}` : "No results yet";
  return (
    <div className="save-bar">
      <div className="standing" role="status" aria-busy={check.isStale}>
        <strong className="nowrap">{length > 0 ? unsaved : saved}</strong>
        {(length > 0 || isSaved) && <Standing check={check} />}
      </div>
      <div className="row">
        <Button variant="ghost" icon={Undo2} aria-label="Undo" disabled={!work.canUndo} onClick={work.undo} />
        {length > 0 && <Button onClick={() => setDiscarding(true)}>Discard</Button>}
        {length === 0 && isSaved && (
          <LinkButton to="../review" relative="path">
            Go to review
          </LinkButton>
        )}
        <Button variant="primary" disabled={!canSave} busy={isSaving} onClick={onSave}>
          Save draft
        </Button>
      </div>
      {isDiscarding && (
        <FormDialog
          danger
          title={`Discard ${unsaved}?`}
          description="The grid goes back to the saved results."
          submit="Discard changes"
          action={async () => work.setEdits(new Map())}
          onClose={() => setDiscarding(false)}
        />
      )}
    </div>
  );
}

/** The verdict that the sample would get if it were saved now. */
function Standing({ check: { faults, results, error, retry } }: { check: Check }): ReactNode {
  const [first] = faults.keys();
  if (error) {
    return (
      <>
        <span className="field-error">Not checked. {error.message}</span>
        <Button small onClick={retry}>
          Try again
        </Button>
      </>
    );
  }
  if (first) {
    return (
      <Link to={`?assay=${placeOf(first).category}`}>
        <Badge tone="fail" icon={CircleAlert}>
          {counted(faults.size, "error")} to correct
        </Badge>
      </Link>
    );
  }
  const reasons = withFieldLabels(results?.status_reasons?.join(" ") ?? "");
  return (
    results && (
      <>
        <Verdict status={results.status} />
        <span className="muted reasons desktop-only" title={reasons}>
          {reasons}
        </span>
      </>
    )
  );
}
