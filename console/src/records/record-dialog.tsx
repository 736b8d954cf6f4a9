import { type ReactNode, useState } from "react";
import { changedFrom } from "../ui/changed.ts";
import { FormDialog } from "../ui/dialog.tsx";
import type { FormValues } from "../ui/form.tsx";
import { readAll, useReplace, warnOfNamesake } from "./namesakes.ts";
import { FieldControls, readFields } from "./record-field.tsx";
import { nameOf, operationOf, type RecordKind, type Saved, send } from "./record-kind.ts";
import { saveEdit } from "./use-edit.ts";

interface Props<Row> {
  kind: RecordKind<Row>;
  /** Left out for a new one. */
  record?: Row | undefined;
  /** The record that it belongs to, as a contact does to a client. */
  parentId?: number | undefined;
  onClose(): void;
  onDone?(record: Row): unknown;
}

/** Adds or edits a record. */
export function RecordDialog<Row extends Saved>(props: Props<Row>): ReactNode {
  const { kind, parentId, onClose, onDone } = props;
  const [record] = useState(props.record);
  const named = (row: Row) => nameOf(kind, row);
  const replace = useReplace(kind, named);
  const isSavedByName = !record && operationOf(kind, "save") !== undefined;

  async function namesakes(entered: Row): Promise<string[]> {
    if (parentId !== undefined) return [];
    if (isSavedByName) return replace.warn(named(entered));
    if (!kind.warnOfNamesakes) return warnOfNamesake(kind, named(entered), record && named(record), named);
    const others = (await readAll<Row>(kind)).filter(({ id }) => id !== record?.id);
    return kind.warnOfNamesakes(changedFrom(record ?? {}, entered), others);
  }

  async function warn(values: FormValues): Promise<string[]> {
    const entered = readFields(kind.fields, values);
    return [...(await namesakes(entered)), ...(kind.warn?.(entered) ?? [])];
  }

  function save(values: FormValues): Promise<Row> {
    const entered = readFields(kind.fields, values);
    if (record) return saveEdit(kind.noun, record, entered);
    return isSavedByName ? replace.save(entered) : send(kind, "create", { ...entered, id: parentId });
  }

  return (
    <FormDialog
      {...{ warn, onClose, onDone }}
      wide={kind.wide}
      title={record ? `Edit ${named(record)}` : `New ${kind.noun}`}
      description={record && kind.notes?.edit}
      submit={record ? "Save" : `Add ${kind.noun}`}
      success="Saved"
      action={save}
    >
      <div className="fields">
        <FieldControls fields={kind.fields} record={record} />
      </div>
    </FormDialog>
  );
}
