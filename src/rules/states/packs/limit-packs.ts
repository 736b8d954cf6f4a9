import { CATEGORIES } from "../../catalog/categories.ts";
import type { LimitEntry } from "../../results/limits/limit-set.ts";
import { CALIFORNIA } from "./california.ts";
import { FEDERAL } from "./federal.ts";
import { OTHER_STATES } from "./other-states.ts";
import type { PackRow, Source, Table } from "./table.ts";
import { WASHINGTON } from "./washington.ts";

/** A state's limits as they were once read. `known_to` is the earliest date among its tables' copies. */
export interface LimitPack extends Source, Omit<PackRow, "tables" | "lacks"> {
  notice: string;
  lacks: string[];
  tables: (Omit<Table, "limits" | "units"> & { entries: number })[];
  limits: LimitEntry[];
}

const NOTICE = "This is a dated copy and not current law. Check every figure against your regulator's rules.";

export const LIMIT_PACKS: readonly LimitPack[] = [
  ...FEDERAL,
  ...CALIFORNIA,
  ...WASHINGTON,
  ...OTHER_STATES,
].map(({ tables, lacks, ...pack }) => ({
  ...pack,
  notice: NOTICE,
  source: [...new Set(tables.map(sourceText))].join(" "),
  second_hand: tables.some((table) => table.second_hand),
  known_to: tables.flatMap((table) => table.known_to ?? []).toSorted()[0] ?? null,
  lacks: [...lacks],
  tables: tables.map(({ limits, units: _, ...table }) => ({
    ...table,
    entries: Object.keys(limits).length,
  })),
  limits: tables.flatMap(entriesOf),
}));

/** What a loaded set keeps of where it came from. */
export function describePack({ notice, source, lacks }: LimitPack): string {
  return `${notice}\n\nSources. ${source}\n\nIt lacks: ${lacks.join(" ")}`;
}

function sourceText({ category, source, second_hand, known_to }: Table): string {
  const date = known_to ? `known to ${known_to}` : "undated";
  return `${CATEGORIES[category].title}: ${source} (${second_hand ? "second-hand, " : ""}${date}).`;
}

function entriesOf({ category, units, citation, valid_from, valid_until, limits }: Table): LimitEntry[] {
  return Object.entries(limits).map(([name, limit]) => ({
    category,
    name,
    units,
    ...(typeof limit === "string" ? { limit } : limit),
    ...(valid_from && { valid_from }),
    ...(valid_until && { valid_until }),
    citation,
  }));
}
