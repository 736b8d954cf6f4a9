import {
  Archive,
  ArchiveRestore,
  CalendarClock,
  FileSpreadsheet,
  Pencil,
  Plus,
  Ruler,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../../src/rules/catalog/category-names.ts";
import { api, type LimitEntry, type LimitSet } from "../../api/client.ts";
import { useAction, useAll, useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { warnOfNamesake } from "../../records/namesakes.ts";
import { saveEdit } from "../../records/use-edit.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextArea, TextField } from "../../ui/fields.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { actionsColumn, type Column } from "../../ui/table.tsx";
import { useDisplayName } from "./compounds.tsx";
import { EndedLimits } from "./ended-limits.tsx";
import { LimitDialog } from "./limit-dialog.tsx";
import { saveLimits } from "./limit-entries.ts";
import { LimitTable } from "./limit-table.tsx";
import { LoadLimitsDialog } from "./load-limits-dialog.tsx";

export function LimitSetPage(): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  const query = useApi("getLimitSet", { id: Number(useParams().id) });
  const set = query.data?.limit_set;
  const [summary, ...paragraphs] = set?.description?.split(/\n\s*\n/) ?? [];
  return (
    <Page
      title={set?.name ?? "Limit set"}
      trail={[{ to: "/settings/limits", label: "Limit sets" }]}
      badges={set && <Badge>{set.archived ? "Archived" : `Version ${set.version}`}</Badge>}
      description={summary}
      actions={set && mayEdit && <Actions set={set} />}
    >
      <Loaded query={query}>
        {({ limit_set }) => (
          <>
            {mayEdit && <Ended set={limit_set} />}
            <Usage id={limit_set.id} />
            <Entries set={limit_set} mayEdit={mayEdit} />
            {paragraphs.length > 0 && (
              <Card title="About this set">
                {paragraphs.map((text) => (
                  <p key={text}>{text}</p>
                ))}
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Ended({ set }: { set: LimitSet }): ReactNode {
  const { dialog, show, close } = useDialog();
  const load = (): ReactNode => (
    <Button small onClick={() => show(<LoadLimitsDialog set={set} onClose={close} />)}>
      Load the new limits
    </Button>
  );
  return (
    <>
      {set.ended.length > 0 && !set.archived && (
        <EndedLimits sets={[set]} enter={load}>
          <p className="muted">To type them instead, choose Schedule a change on each entry marked Ended.</p>
        </EndedLimits>
      )}
      {dialog}
    </>
  );
}

function Usage({ id }: { id: number }): ReactNode {
  const users = useAll("listTestPackages", {}).data?.filter(({ limit_set_ids }) =>
    limit_set_ids.includes(id),
  );
  if (!users) return null;
  if (users.length > 0)
    return <Notice>Judges the results of: {users.map(({ name }) => name).join(", ")}.</Notice>;
  return (
    <Notice tone="caution">
      <p>
        This set judges nothing until a <Link to="/settings/packages">test package</Link> names it.
      </p>
    </Notice>
  );
}

function Actions({ set }: { set: LimitSet }): ReactNode {
  const { id, archived } = set;
  const { dialog, show, close } = useDialog();
  const toggle = useAction(() => api.editLimitSet({ id, archived: !archived }), "Saved");

  const rename = (): void =>
    show(
      <FormDialog
        title="Name and description"
        warn={(values) => warnOfNamesake({ noun: "limit set" }, values.text("name"), set.name)}
        submit="Save"
        success="Saved"
        action={(values) =>
          saveEdit("limit set", set, {
            name: values.text("name"),
            description: values.optional("description"),
          })
        }
        onClose={close}
      >
        <TextField name="name" label="Name" defaultValue={set.name} required />
        <TextArea
          name="description"
          label="Description"
          hint="Such as the rule that these limits come from."
          defaultValue={set.description ?? ""}
        />
      </FormDialog>,
    );

  return (
    <>
      <Button icon={FileSpreadsheet} onClick={() => show(<LoadLimitsDialog set={set} onClose={close} />)}>
        Load spreadsheet
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => show(<LimitDialog set={set} onClose={close} />)}>
        Add limit
      </Button>
      <Menu label="More actions">
        <MenuItem icon={Pencil} onSelect={rename}>
          Rename
        </MenuItem>
        <MenuItem icon={archived ? ArchiveRestore : Archive} onSelect={() => toggle.mutate()}>
          {archived ? "Restore" : "Archive"}
        </MenuItem>
      </Menu>
      {dialog}
    </>
  );
}

function Entries({ set, mayEdit }: { set: LimitSet; mayEdit: boolean }): ReactNode {
  const displayName = useDisplayName();
  const { dialog, show, close } = useDialog();

  const remove = (entry: LimitEntry): void =>
    show(
      <FormDialog
        title={`Remove ${displayName(entry.name)}?`}
        description="From the next submission, this entry neither limits nor requires it."
        submit="Remove"
        success="Removed"
        danger
        action={() =>
          saveLimits(
            set,
            set.limits.filter((other) => other !== entry),
          )
        }
        onClose={close}
      />,
    );

  const actions: Column<LimitEntry> = actionsColumn((entry) => (
    <Menu label={`Actions for ${displayName(entry.name)}`}>
      <MenuItem icon={Pencil} onSelect={() => show(<LimitDialog set={set} edited={entry} onClose={close} />)}>
        Edit
      </MenuItem>
      <MenuItem
        icon={CalendarClock}
        onSelect={() => show(<LimitDialog scheduling set={set} edited={entry} onClose={close} />)}
      >
        Schedule a change
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => remove(entry)}>
        Remove
      </MenuItem>
    </Menu>
  ));

  return (
    <>
      {set.limits.length === 0 && (
        <Empty icon={Ruler} title="No limits yet">
          {mayEdit && "Load a spreadsheet, or add them one by one."}
        </Empty>
      )}
      {ASSAY_CATEGORIES.map((category) => {
        const { title } = CATEGORIES[category];
        const own = set.limits.filter((entry) => entry.category === category);
        // A compound's scheduled entries stand beside its first.
        const limits = [...new Set(own.map(({ name }) => name))].flatMap((name) =>
          own.filter((entry) => entry.name === name),
        );
        return (
          limits.length > 0 && (
            <Card key={category} title={title} flush>
              <LimitTable label={title} limits={limits} last={mayEdit ? actions : undefined} />
            </Card>
          )
        );
      })}
      {dialog}
    </>
  );
}
