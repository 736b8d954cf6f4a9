// A verdict is proved only if it holds however the figures are read. Where they allow a second reading, the assay is
// judged that way too.

import type { AssayCategory } from "../../catalog/category-names.ts";
import { isDetected } from "../assays.ts";
import { compare } from "../fraction.ts";
import type { CompoundResult, TotalResult } from "../lab-data.ts";
import type { Entry } from "../reading/read-entry.ts";
import { hasResult } from "../reading/read-entry.ts";
import { listed, type Remarks } from "../remarks.ts";
import type { FormulaContext } from "../totals/formulas.ts";
import { OTHER_THCS } from "../totals/formulas.ts";
import type { Row } from "./row.ts";
import { undecided } from "./row.ts";
import type { Verdict } from "./verdict.ts";

export interface JudgedRows {
  compounds: CompoundResult[];
  totals: TotalResult[];
  /** Each compound and total once, by name. */
  rows: ReadonlyMap<string, Row>;
}

type Judge = (
  entries: readonly Entry[],
  reading?: Pick<FormulaContext, "countsEveryThc"> & { moisture?: string },
) => JudgedRows;

interface Weighed extends Pick<JudgedRows, "rows"> {
  /** Where a total of THC passes only by what its formula leaves out. */
  leftOut?: { total: string; message: string };
}

const TOTAL_THC = ["total_thc", "total_thc_dry"];

/** The rows, with those undecided whose verdict another reading would overturn. */
export function weighOtherReadings(
  category: AssayCategory,
  entries: readonly Entry[],
  judged: JudgedRows,
  moistures: { given: string; moisture: string } | undefined,
  remarks: Remarks,
  judge: Judge,
): Weighed {
  let { rows } = judged;
  function doubt(other: JudgedRows, why: string, overturns: (own: Verdict, other: Verdict) => boolean): void {
    for (const [name, row] of rows) {
      const { verdict = row.verdict } = other.rows.get(name) ?? {};
      if (row.verdict !== "undecided" && overturns(row.verdict, verdict))
        rows = new Map(rows).set(name, undecided(row, why));
    }
  }

  const inverted = entries.filter((entry) => hasResult(entry) && isInverted(entry));
  for (const { compound } of inverted)
    remarks
      .aboutCompound(compound.name)
      .warn("lod_above_loq", "lod", `${compound.displayName} has an LOD above its LOQ.`);
  if (inverted.length > 0) {
    const swapped = judge(entries.map((entry) => (isInverted(entry) ? withRangeSwapped(entry) : entry)));
    doubt(
      swapped,
      "an LOD is above its LOQ, and swapping the two would change the verdict",
      (own, other) => own !== other,
    );
  }

  if (moistures) {
    const { given, moisture } = moistures;
    const why = `the moisture is given as ${given} % and was measured as ${moisture} %`;
    doubt(judge(entries, { moisture }), why, (own, other) => own !== other);
  }

  const isLabsTotal = (entry: Entry) =>
    hasResult(entry) && judged.totals.some(({ name }) => name === entry.compound.name);
  const fromParts = entries.some(isLabsTotal)
    ? entries.map((entry) => (isLabsTotal(entry) ? withoutResult(entry) : entry))
    : entries;
  if (fromParts !== entries)
    doubt(
      judge(fromParts),
      "the submitted total passes, but its parts would fail",
      (own, other) => own === "pass" && other === "fail",
    );

  const passing =
    category === "cannabinoids" ? TOTAL_THC.filter((name) => rows.get(name)?.verdict === "pass") : [];
  const leftOut = passing.length > 0 ? thcsLeftOut(judged) : [];
  if (leftOut.length > 0) {
    const every = judge(fromParts, { countsEveryThc: true }).rows;
    const [failing] = passing.flatMap(
      (name) => (every.get(name)?.verdict === "fail" && every.get(name)?.result) || [],
    );
    const amounts = leftOut.map(
      ({ display_name, report, dry_report: { text, units } = report }) =>
        `${display_name} (${text} ${units})`,
    );
    if (failing) {
      const message = `${failing.display_name} leaves out ${listed(amounts)}, and would fail its limit if that were counted.`;
      return { rows, leftOut: { total: failing.name, message } };
    }
  }
  return { rows };
}

function isInverted({ figures: { lod, loq } }: Entry): boolean {
  return lod !== undefined && loq !== undefined && compare(lod, loq) > 0;
}

function withRangeSwapped(entry: Entry): Entry {
  return { ...entry, figures: { ...entry.figures, lod: entry.figures.loq, loq: entry.figures.lod } };
}

function withoutResult({ figures: { value: _own, ...figures }, ...entry }: Entry): Entry {
  return { ...entry, figures, finding: undefined };
}

/** The THCs that were found and that the formula of total THC does not count. */
function thcsLeftOut({ compounds, totals }: JudgedRows): CompoundResult[] {
  const counted = totals.find(({ name }) => name === "total_thc")?.formula.split(" + ") ?? [];
  const isOther = ({ name }: CompoundResult) => OTHER_THCS.includes(name) || name.endsWith("_d10_thc");
  return compounds.filter((row) => isOther(row) && isDetected(row) && !counted.includes(row.display_name));
}
