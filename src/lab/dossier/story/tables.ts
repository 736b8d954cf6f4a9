import type { Table } from "../../certificates/pdf/render-job.ts";

type Cell = string | number | null | undefined | false;

/** Nothing where there are no rows, so that a section can spread it. */
export function table(title: string | null, columns: Record<string, number>, rows: Cell[][]): Table[] {
  return rows.length === 0
    ? []
    : [{ title, columns: Object.entries(columns), rows: rows.map((row) => row.map(textOf)) }];
}

/** Labels and their values, less those that have none. */
export function facts(title: string | null, pairs: [label: string, value: Cell][]): Table[] {
  const rows = pairs.map((pair) => pair.map(textOf)).filter(([, value]) => value);
  return rows.length === 0
    ? []
    : [
        {
          title,
          columns: [
            ["", 1],
            ["", 3],
          ],
          rows,
        },
      ];
}

export function joined(separator: string, ...parts: Cell[]): string {
  return parts.map(textOf).filter(Boolean).join(separator);
}

/** `date_tested` is "Date tested". */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[._]/g, " ");
}

function textOf(cell: Cell): string {
  return cell === false ? "" : String(cell ?? "");
}
