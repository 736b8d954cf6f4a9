import { Archive, ArchiveRestore, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { useAction } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { RecordDialog } from "./record-dialog.tsx";
import { nameOf, operationOf, type RecordKind, type Saved, send } from "./record-kind.ts";

export interface RecordActions<Row> {
  /** The button that adds one. Like the menu, it is nothing for someone who may only read. */
  add: ReactNode;
  menu(record: Row): ReactNode;
  /** To be rendered where it outlives the row that opened it. */
  dialog: ReactNode;
}

/** Adding, editing, archiving and removing, as far as the record has routes for them. `small` suits a card. */
export function useRecordActions<Row extends Saved>(
  kind: RecordKind<Row>,
  { small = false, parentId }: { small?: boolean; parentId?: number } = {},
): RecordActions<Row> {
  const mayEdit = useSession().can(kind.permission);
  const navigate = useNavigate();
  const [open, setOpen] = useState<{ record?: Row; removing?: Row }>();
  const onClose = () => setOpen(undefined);
  const removal = (["remove", "delete"] as const).find((verb) => operationOf(kind, verb));
  const toggle = useAction(
    ({ id, archived, etag }: Row) => send(kind, "edit", { id, archived: !archived }, etag),
    "Saved",
  );

  const menu = (record: Row) => (
    <Menu label={`Actions for ${nameOf(kind, record)}`}>
      {operationOf(kind, "edit") && (
        <MenuItem
          icon={Pencil}
          onSelect={() => (kind.pathOf ? navigate(kind.pathOf(record)) : setOpen({ record }))}
        >
          Edit
        </MenuItem>
      )}
      {record.archived !== undefined && (
        <MenuItem icon={record.archived ? ArchiveRestore : Archive} onSelect={() => toggle.mutate(record)}>
          {record.archived ? "Restore" : "Archive"}
        </MenuItem>
      )}
      {removal && (
        <MenuItem danger icon={Trash2} onSelect={() => setOpen({ removing: record })}>
          Remove
        </MenuItem>
      )}
    </Menu>
  );

  const { record, removing } = open ?? {};
  return {
    add: mayEdit && (
      <Button small={small} variant={small ? undefined : "primary"} icon={Plus} onClick={() => setOpen({})}>
        New {kind.noun}
      </Button>
    ),
    menu: (row) => mayEdit && menu(row),
    dialog:
      removing && removal ? (
        <FormDialog
          danger
          title={`Remove the ${kind.noun} ${nameOf(kind, removing)}?`}
          description={kind.notes?.remove}
          submit="Remove"
          success="Removed"
          action={() => send(kind, removal, { id: removing.id }, removing.etag)}
          onClose={onClose}
        />
      ) : (
        open && (
          <RecordDialog
            {...{ kind, record, parentId, onClose }}
            onDone={(saved) => kind.pathOf && navigate(kind.pathOf(saved))}
          />
        )
      ),
  };
}
