import type { ReactNode } from "react";
import { distinctRows } from "../../../src/rules/results/assays.ts";
import { asShown } from "../../../src/rules/results/shown.ts";
import { printsAsNumber } from "../../../src/rules/results/words.ts";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import type { CategoryResult, CompoundResult, LabData } from "../api/client.ts";
import { Card } from "../ui/page.tsx";

const PROFILES = [
  { category: "cannabinoids", title: "Cannabinoid profile" },
  { category: "terpenes", title: "Terpene profile" },
] as const;

const MOST_BARS = 8;

export function Profiles({ categories }: Pick<LabData, "categories">): ReactNode {
  const charts = PROFILES.flatMap(({ category, title }) => {
    const result = categories[category];
    const rows = result ? largestFirst(asShown(result)) : [];
    return rows.length > 0 ? <Bars key={category} title={title} rows={rows} /> : [];
  });
  return charts.length > 0 && <div className="profiles">{charts}</div>;
}

function Bars({ title, rows }: { title: string; rows: CompoundResult[] }): ReactNode {
  const longest = Math.max(...rows.map(lengthOf)) || 1;
  return (
    <Card
      title={title}
      description={
        rows.length > MOST_BARS ? `The largest ${MOST_BARS} of ${rows.length}` : `${rows.length} quantified`
      }
    >
      <ul className="bars">
        {rows.slice(0, MOST_BARS).map((row) => (
          <li key={row.name}>
            <span>{row.display_name}</span>
            <span
              className="bar"
              style={{
                width: `${100 * Math.min(1, (isAboveRange(row) ? longest : lengthOf(row)) / longest)}%`,
              }}
            />
            <span className="figures nowrap">{figureText(row.report)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** A result above the range has no number to draw, but leaving it out would hide the largest. */
function largestFirst(result: CategoryResult): CompoundResult[] {
  const compounds = distinctRows(result).filter((row) => !("formula" in row));
  const measured = compounds.filter((row) => printsAsNumber(row.report) && lengthOf(row) > 0);
  return [...compounds.filter(isAboveRange), ...measured.sort((a, b) => lengthOf(b) - lengthOf(a))];
}

function isAboveRange({ report }: CompoundResult): boolean {
  return report.text.startsWith(">");
}

/** Only for drawing: every figure that is printed is the server's text. */
function lengthOf({ report }: CompoundResult): number {
  return printsAsNumber(report) ? Number(report.text) : 0;
}
