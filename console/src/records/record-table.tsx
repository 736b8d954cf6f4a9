import type { ReactNode } from "react";
import { wordsFor } from "../../../src/rules/records/words.ts";
import { type Pages, usePages } from "../api/queries.ts";
import { Badge } from "../ui/badge.tsx";
import { Page } from "../ui/page.tsx";
import { actionsColumn, type Column, PagedTable, rowLink } from "../ui/table.tsx";
import { fieldText } from "./record-field.tsx";
import { nameOf, type RecordKind, type Saved } from "./record-kind.ts";
import { type RecordActions, useRecordActions } from "./use-record-actions.tsx";

interface TableProps<Row> {
  kind: RecordKind<Row>;
  title: string;
  /** Columns that are no field of the form. */
  columns?: readonly Column<Row>[];
  empty: ReactNode;
}

export function RecordTable<Row extends Saved>(
  props: TableProps<Row> & { actions: RecordActions<Row>; filters?: object },
): ReactNode {
  const { kind, title, columns = [], empty, actions, filters = {} } = props;
  const list = `list${wordsFor(kind).listTitle}` as "listAliases";
  const pages = usePages(list, filters, { keepPrevious: true }) as Pages<unknown> as Pages<Row>;
  const [first, ...others] = kind.fields;

  const name = (row: Row) => (
    <>
      {kind.pathOf ? rowLink(kind.pathOf(row), nameOf(kind, row)) : <strong>{nameOf(kind, row)}</strong>}{" "}
      {row.archived && <Badge>Archived</Badge>}
      {others.map(
        (field) => field.type === "paragraph" && <small key={field.name}>{fieldText(field, row)}</small>,
      )}
    </>
  );
  const all: Column<Row>[] = [
    { header: first?.label ?? "", cell: name },
    ...others.flatMap(({ column, ...field }) =>
      column
        ? { header: field.label, cell: (row: Row) => fieldText(field, row), ...(column !== true && column) }
        : [],
    ),
    ...columns,
    actionsColumn(actions.menu),
  ];
  return (
    <>
      <PagedTable label={title} {...{ pages, empty }} columns={all} rowKey={({ id }) => id} />
      {actions.dialog}
    </>
  );
}

/** The whole page of one kind of record: its table, and the dialogs that add, edit and remove one. */
export function RecordsPage<Row extends Saved>({
  description,
  ...table
}: TableProps<Row> & { description: ReactNode }): ReactNode {
  const actions = useRecordActions(table.kind);
  return (
    <Page title={table.title} description={description} actions={actions.add}>
      <RecordTable {...table} actions={actions} />
    </Page>
  );
}
