import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import { Link } from "react-router";
import type { Pages } from "../api/queries.ts";
import { Button } from "./button.tsx";
import { Loaded } from "./states.tsx";

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  align?: "right";
  /** Left out on a narrow screen. */
  desktopOnly?: boolean;
  /** The header is for screen readers alone, as over a column of buttons. */
  unlabeled?: boolean;
}

/** The last column of a table, for each row's menu or button. */
export function actionsColumn<Row>(cell: Column<Row>["cell"], header = "Actions"): Column<Row> {
  return { header, unlabeled: true, align: "right", cell };
}

/** A cell of two lines, the second in small print. */
export function withNote(main: ReactNode, note: ReactNode): ReactNode {
  return (
    <>
      {main}
      <small>{note}</small>
    </>
  );
}

/** The link that a click anywhere in its row follows. The arrow keys move between these. */
export function rowLink(to: string, text: ReactNode): ReactNode {
  return (
    <Link className="row-link" to={to}>
      {text}
    </Link>
  );
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rowKey(row: Row): string | number;
  /** On a narrow screen, a row's cells go under each other. For columns that can be neither squeezed nor left out. */
  stacks?: boolean;
}

export function Table<Row>({
  label,
  columns,
  rows,
  rowKey,
  stacks,
}: TableProps<Row> & { rows: readonly Row[] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div className="table-frame" tabIndex={0}>
      <table
        className={stacks ? "table stacks" : "table"}
        aria-label={label}
        onClick={followRow}
        onKeyDown={moveBetweenRows}
      >
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={classOf(column)}>
                <span className={column.unlabeled ? "sr-only" : undefined}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map((column) => (
                <td
                  key={column.header}
                  className={classOf(column)}
                  data-label={stacks ? column.header : undefined}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedProps<Row> {
  pages: Pages<Row>;
  empty: ReactNode;
}

export function Paged<Row>(props: PagedProps<Row> & { children(rows: Row[]): ReactNode }): ReactNode {
  const { pages, empty, children } = props;
  return (
    <Loaded query={pages}>
      {(rows) => (
        <div className="paged" aria-busy={pages.isPlaceholderData}>
          {rows.length === 0 ? empty : children(rows)}
          {pages.hasNextPage && (
            <Button busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
              Show more
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}

export function PagedTable<Row>({ pages, empty, ...table }: PagedProps<Row> & TableProps<Row>): ReactNode {
  return <Paged {...{ pages, empty }}>{(rows) => <Table {...table} rows={rows} />}</Paged>;
}

function classOf({ align, desktopOnly }: Pick<Column<never>, "align" | "desktopOnly">): string | undefined {
  return [align, desktopOnly && "desktop-only"].filter(Boolean).join(" ") || undefined;
}

function followRow(event: MouseEvent): void {
  const target = event.target as HTMLElement;
  if (target.closest("a, button, input, select, label, dialog, [role=menu]") || String(getSelection()))
    return;
  target.closest("tr")?.querySelector<HTMLElement>(".row-link")?.click();
}

function moveBetweenRows(event: KeyboardEvent): void {
  const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
  const links = [...event.currentTarget.querySelectorAll<HTMLElement>(".row-link")];
  const at = links.indexOf(event.target as HTMLElement);
  if (step === 0 || at < 0) return;
  event.preventDefault();
  links[at + step]?.focus();
}
