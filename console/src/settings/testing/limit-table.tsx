import type { ReactNode } from "react";
import type { LimitEntry } from "../../api/client.ts";
import { type Column, Table } from "../../ui/table.tsx";
import { useDisplayName } from "./compounds.tsx";
import { conditionsOf, keyOf } from "./limit-entries.ts";

interface Props {
  label: string;
  limits: LimitEntry[];
  last?: Column<LimitEntry> | undefined;
}

const FIGURES = [
  ["lod", "LOD"],
  ["loq", "LOQ"],
  ["max", "ULOQ"],
] as const;

export function LimitTable({ label, limits, last }: Props): ReactNode {
  const displayName = useDisplayName();
  const figures = FIGURES.filter(([key]) => limits.some((entry) => entry[key]));
  const columns: Column<LimitEntry>[] = [
    {
      header: "Compound",
      cell: (entry) => (
        <>
          {displayName(entry.name)}
          {entry.required !== undefined && (
            <small>{entry.required ? "Always required" : "Not required"}</small>
          )}
          <small className="phone-only">
            {figures
              .flatMap(([key, name]) => (entry[key] ? `${name} ${entry[key]} ${entry.units}` : []))
              .join(", ")}
          </small>
        </>
      ),
    },
    ...figures.map(
      ([key, header]): Column<LimitEntry> => ({
        header,
        align: "right",
        desktopOnly: true,
        cell: (entry) =>
          entry[key] && (
            <span className="figure">
              {entry[key]} <span className="muted">{entry.units}</span>
            </span>
          ),
      }),
    ),
    {
      header: "Passes",
      align: "right",
      cell: (entry) => (
        <>
          {conditionsOf(entry).map((text) => (
            <div key={text} className="figure">
              {text}
            </div>
          ))}
          {conditionsOf(entry).length === 0 && <span className="muted">No limit</span>}
          {entry.limit_text && <small>Printed as {entry.limit_text}</small>}
        </>
      ),
    },
    ...(last ? [last] : []),
  ];
  return <Table label={label} columns={columns} rows={limits} rowKey={keyOf} />;
}
