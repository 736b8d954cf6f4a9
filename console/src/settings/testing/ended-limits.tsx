import type { ReactNode } from "react";
import { useMatch } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { api, type LimitSet } from "../../api/client.ts";
import { useAll } from "../../api/queries.ts";
import { Button, LinkButton } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";

/** Stands above an admin's every page until each set in use is settled. A set's own page asks by itself. */
export function EndedLimitsInUse(): ReactNode {
  const shownId = Number(useMatch("/settings/limits/:id")?.params.id);
  const packages = useAll("listTestPackages", {}).data ?? [];
  const inUse = packages.flatMap(({ archived, limit_set_ids }) => (archived ? [] : limit_set_ids));
  const sets = useAll("listLimitSets", {}).data ?? [];
  const ended = sets.filter(({ id, ended }) => ended.length > 0 && inUse.includes(id) && id !== shownId);
  if (ended.length === 0) return null;
  return (
    <div className="page above-page">
      <EndedLimits
        sets={ended}
        enter={({ id }) => (
          <LinkButton small to={`/settings/limits/${id}`}>
            Enter the new limits
          </LinkButton>
        )}
      />
    </div>
  );
}

interface Props {
  sets: readonly LimitSet[];
  /** The button that leads to entering a set's next limits. */
  enter(set: LimitSet): ReactNode;
  children?: ReactNode;
}

export function EndedLimits({ sets, enter, children }: Props): ReactNode {
  const { dialog, show, close } = useDialog();
  const confirm = (set: LimitSet): void =>
    show(
      <FormDialog
        title={`Confirm the limits of ${set.name}?`}
        description="Check them against the rule that is in force. They lose their end date, and you are not asked again. The audit trail keeps your name."
        submit="They still apply"
        success="Limits confirmed"
        action={() => api.confirmLimitSet({ id: set.id }, { ifMatch: set.etag })}
        onClose={close}
      >
        <Ends set={set} />
      </FormDialog>,
    );
  return (
    <Notice urgent tone="caution" title="Limits have ended. Every Pass by them is held until you answer">
      {sets.map((set) => (
        <div key={set.id} className="row question">
          <Ends set={set} />
          {enter(set)}
          <Button small onClick={() => confirm(set)}>
            Confirm that these still apply
          </Button>
        </div>
      ))}
      {children}
      {dialog}
    </Notice>
  );
}

function Ends({ set: { name, ended } }: { set: LimitSet }): ReactNode {
  return (
    <p>
      {name}:
      {ended.map(({ category, valid_until }) => (
        <span key={category}>
          {" "}
          {CATEGORIES[category].title} ended on <Time value={valid_until} />.
        </span>
      ))}
    </p>
  );
}
