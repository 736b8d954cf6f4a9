import type { Catalog } from "../../catalog/compound.ts";
import { addTo } from "../add-to.ts";
import type { Row, Sheet } from "../files/sheet.ts";
import type { ReadOptions } from "../options.ts";
import { attempt, emptyReport, type Report } from "../report.ts";
import type { PastSample } from "./past-sample.ts";
import { createIssuedReader, type Issued } from "./read-issued.ts";
import { createRegister, type Registered } from "./register.ts";
import { type Remark, remarksIn } from "./remarks.ts";

/** The most samples in one table. */
export const MOST_SAMPLES = { route: 1000, command: 100_000 };

/** A table of past samples. Their results are read on demand, so that only a few are in memory. */
export interface History {
  samples: readonly PastSample[];
  /** About the file as a whole. */
  remarks: readonly Remark[];
  unknownNames: Report["unknown_names"];
  issued(samples: readonly PastSample[]): Issued[];
}

export function historyInSheet(sheet: Sheet, catalog: Catalog, options: ReadOptions, most: number): History {
  const report = emptyReport();
  const kept = new Map<number, Row[]>();
  const registered = attempt(report, sheet.place, () => {
    const register = createRegister(sheet, options, most, (index, row) => addTo(kept, index, row));
    for (const row of sheet.rows) register.take(row);
    return register.finish();
  });
  return registered
    ? historyOf(registered, (index) => kept.get(index) ?? [], catalog, options)
    : unreadHistory(remarksIn(report));
}

export function historyOf(
  { table, samples, remarks }: Registered,
  rowsOf: (index: number) => Row[],
  catalog: Catalog,
  options: ReadOptions,
): History {
  const { read, unknownNames } = createIssuedReader(table, catalog, options);
  return { samples, remarks, unknownNames, issued: (some) => read(some, rowsOf) };
}

/** Of a file that cannot be read. The remarks say why. */
export function unreadHistory(remarks: readonly Remark[]): History {
  return { samples: [], remarks, unknownNames: [], issued: () => [] };
}
