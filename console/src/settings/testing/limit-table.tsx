import type { ReactNode } from "react";
import { entriesInForce, entryKey } from "../../../../src/rules/results/limits/dated-limits.ts";
import type { LimitEntry } from "../../api/client.ts";
import { useToday } from "../../api/session.ts";
import { Badge } from "../../ui/badge.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { useDisplayName } from "./compounds.tsx";
import { conditionsOf } from "./limit-entries.ts";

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
  const today = useToday();
  const inForce = new Set(entriesInForce(limits, today));
  const dates: Column<LimitEntry> = {
    header: "In force",
    cell: (entry) => <Dates entry={entry} today={today} isInForce={inForce.has(entry)} />,
  };
  const columns: Column<LimitEntry>[] = [
    {
      header: "Compound",
      cell: (entry) => (
        <>
          {displayName(entry.name)}
          {entry.citation && <small>{entry.citation}</small>}
          {entry.uncertainty_percent && (
            <small>Uncertainty ± {entry.uncertainty_percent} % of the result</small>
          )}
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
    ...(limits.some((entry) => entry.valid_from || entry.valid_until) ? [dates] : []),
    ...figures.map(
      ([key, header]): Column<LimitEntry> => ({
        header,
        align: "right",
        desktopOnly: true,
        cell: (entry) =>
          entry[key] && (
            <span className="nowrap">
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
            <div key={text} className="nowrap">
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
  return <Table label={label} columns={columns} rows={limits} rowKey={entryKey} />;
}

function Dates({
  entry,
  today,
  isInForce,
}: {
  entry: LimitEntry;
  today: string;
  isInForce: boolean;
}): ReactNode {
  const { valid_from, valid_until } = entry;
  return (
    <>
      {valid_from && (
        <>
          From <Time value={valid_from} />{" "}
        </>
      )}
      {valid_from && valid_from > today ? (
        <Badge tone="info">Scheduled</Badge>
      ) : (
        !isInForce && <Badge>Replaced</Badge>
      )}
      {isInForce && valid_until && valid_until < today && <Badge tone="caution">Ended</Badge>}
      {valid_until && (
        <small>
          Until <Time value={valid_until} />
        </small>
      )}
    </>
  );
}
