import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import { untestedParts } from "../../../rules/results/assays.ts";
import type { CompoundResult, Results } from "../../../rules/results/lab-data.ts";
import { printsAsNumber } from "../../../rules/results/words.ts";
import type { Chart, Headline, Notice } from "./certificate.ts";
import { partsOf, rowsOf, rowVerdict } from "./verdicts.ts";
import { flagOf, present, unitSymbol, withUnits } from "./wording.ts";

/** The figures that a buyer looks for first, most wanted first. */
const HEADLINES: readonly (readonly [AssayCategory, name: string])[] = [
  ["cannabinoids", "total_thc"],
  ["cannabinoids", "total_thc_dry"],
  ["cannabinoids", "total_cbd"],
  ["cannabinoids", "total_cbd_dry"],
  ["cannabinoids", "total_cannabinoids"],
  ["terpenes", "total_terpenes"],
  ["moisture", "percent_moisture"],
];
const MOST_HEADLINES = 5;
const CHARTED: readonly AssayCategory[] = ["cannabinoids", "terpenes"];
/** The charts show fewer bars when page one needs room for notices or a long summary. */
const BARS = { most: 10, least: 4 };
const USUAL_TESTS = 12;

export function headlinesOf({ categories }: Results): Headline[] {
  const headlines = HEADLINES.map(([category, name]) => {
    const result = categories[category];
    const row = result && rowsOf(result).find((candidate) => candidate.name === name);
    const dry = category !== "moisture" && flagOf(result?.info_fields.reported_as_wet) === false;
    return row && headline(row, dry, untestedParts(row, result).length > 0);
  });
  return present(headlines).slice(0, MOST_HEADLINES);
}

function headline(row: CompoundResult, dry: boolean, isLeast: boolean): Headline {
  const { report } = row;
  const others = present([row.secondary_report, row.per_serving, row.per_container]).filter(
    (figure) => figure.units !== report.units && printsAsNumber(figure),
  );
  return {
    label: isLeast && printsAsNumber(report) ? `${row.display_name}, at least` : row.display_name,
    text: report.text,
    units: printsAsNumber(report) ? unitSymbol(report.units) : "",
    details: present([
      report.uncertainty && `± ${withUnits({ text: report.uncertainty, units: report.units })}`,
      ...new Set(others.map(withUnits)),
      dry && "dry weight",
    ]),
    verdict: rowVerdict(row),
  };
}

export function chartsOf({ categories }: Results, notices: Notice[], tests: number): Chart[] {
  const lines = notices.reduce((count, notice) => count + notice.lines.length + 1, 0);
  const mostBars = Math.max(BARS.least, BARS.most - lines - Math.max(0, tests - USUAL_TESTS));
  return present(
    CHARTED.map((category) => {
      const result = categories[category];
      return result && chart(CATEGORIES[category].title, partsOf(result), mostBars);
    }),
  );
}

/** Floating point decides only the order and the length of the bars. */
function chart(title: string, compounds: CompoundResult[], mostBars: number): Chart | null {
  const amount = (compound: CompoundResult) => Number(compound.report.text);
  const found = compounds.filter((compound) => amount(compound) > 0).sort((a, b) => amount(b) - amount(a));
  const [largest] = found;
  if (!largest) return null;
  const units = unitSymbol(largest.report.units);
  return {
    title,
    caption:
      found.length > mostBars ? `in ${units}, the largest ${mostBars} of ${found.length}` : `in ${units}`,
    bars: found.slice(0, mostBars).map((compound) => ({
      label: compound.display_name,
      text: compound.report.text,
      share: amount(compound) / amount(largest),
    })),
  };
}
