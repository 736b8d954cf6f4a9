import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import { assaysIn, distinctRows } from "../../../rules/results/assays.ts";
import type { CategoryResult, CompoundResult, Report, Results } from "../../../rules/results/lab-data.ts";
import { canBeDried } from "../../../rules/results/report-format.ts";
import { AT_LEAST, asShown, isByWeight, leadsDry, type ShownRow } from "../../../rules/results/shown.ts";
import { printsAsNumber } from "../../../rules/results/words.ts";
import type { FrozenSample } from "../../samples/snapshot.ts";
import type { Chart, Headline, Notice } from "./certificate.ts";
import { rowVerdict } from "./verdicts.ts";
import { present, unitSymbol, withUnits } from "./wording.ts";

/** The figures that a buyer looks for first, most wanted first. A report format may name others. */
// biome-ignore format: a list
const HEADLINES = ["total_thc", "total_thc_dry", "total_thcs", "total_thcs_dry", "total_cbd", "total_cbd_dry",
  "total_cannabinoids", "total_terpenes", "percent_moisture"];
const MOST_HEADLINES = 5;
/** These are sold by their strength. Anything else is sold by the milligrams in a serving. */
const BY_STRENGTH = ["Plant", "Concentrates & Extracts", "Vapes & Inhalers"];
const CHARTED: readonly AssayCategory[] = ["cannabinoids", "terpenes"];
/** The charts show fewer bars when page one needs room for notices or a long summary. */
const BARS = { most: 10, least: 4 };
const USUAL_TESTS = 12;

export function headlinesOf(results: Results, { category_name }: FrozenSample): Headline[] {
  const named = [...new Set(results.report_formats?.flatMap(({ headline }) => headline))];
  const assays = assaysIn(results).map(([category, result]) => {
    const shown = asShown(result);
    return { category, shown, rows: distinctRows(shown) };
  });
  const found = (named.length > 0 ? named : HEADLINES).flatMap((name) =>
    assays.flatMap(({ category, shown, rows }) => {
      const row = rows.find((candidate) => candidate.name === name);
      return row && (named.length > 0 || addsSomething(row, rows))
        ? { row, category, isDry: leadsDry(shown) }
        : [];
    }),
  );
  const anyDry = found.some(({ row, isDry }) => isDry || row.name.endsWith("_dry"));
  const inServings = !BY_STRENGTH.includes(category_name ?? "");
  return found.slice(0, named.length || MOST_HEADLINES).map(({ row, category, isDry }) => {
    const saysBasis = anyDry && canBeDried(category) && !row.name.endsWith("_dry");
    return headline(row, saysBasis && (isDry ? "dry weight" : "as received"), inServings);
  });
}

/** Total THCs is there for its verdict. On a dry basis a total and its dry twin are one figure, so one of them will do. */
function addsSomething(row: ShownRow, rows: readonly ShownRow[]): boolean {
  if (rowVerdict(row)) return true;
  if (row.name.startsWith("total_thcs")) return false;
  if (!row.dry_report) return true;
  return (
    !row.name.endsWith("_dry") && !rows.some((twin) => twin.name === `${row.name}_dry` && rowVerdict(twin))
  );
}

function headline(row: ShownRow, basis: string | false, inServings: boolean): Headline {
  const { report, secondary_report, per_unit, per_serving, per_container } = row;
  const portion = per_serving ?? per_unit;
  const lead = inServings && portion && isByWeight(report) ? portion : report;
  const amountIn = ({ text }: Pick<Report, "text">) => ({ text: text.replace(AT_LEAST, "") });
  const isAmount = printsAsNumber(amountIn(lead));
  const portions = [per_serving, per_container];
  const others = present(
    isByWeight(lead) ? [secondary_report, ...portions] : [...portions, report, secondary_report],
  )
    .map((figure) => ({ ...figure, ...amountIn(figure) }))
    .filter((figure) => figure.units !== lead.units && printsAsNumber(figure));
  return {
    label: lead.text.startsWith(AT_LEAST) ? `${row.display_name}, at least` : row.display_name,
    ...amountIn(lead),
    units: isAmount ? unitSymbol(lead.units) : "",
    details: present([
      lead.uncertainty && `± ${withUnits({ text: lead.uncertainty, units: lead.units })}`,
      ...new Set(others.map(withUnits)),
      isByWeight(lead) && basis,
    ]),
    verdict: rowVerdict(row),
  };
}

export function chartsOf({ categories, report_formats }: Results, notices: Notice[], tests: number): Chart[] {
  const headingLines = report_formats?.some(({ heading }) => heading) ? 2 : 0;
  const lines = notices.reduce((count, notice) => count + notice.lines.length + 1, headingLines);
  const mostBars = Math.max(BARS.least, BARS.most - lines - Math.max(0, tests - USUAL_TESTS));
  return present(
    CHARTED.map((category) => {
      const result = categories[category];
      return result && chart(CATEGORIES[category].title, asShown(result), mostBars);
    }),
  );
}

/** Floating point decides only the order and the length of the bars. */
function chart(title: string, assay: CategoryResult, mostBars: number): Chart | null {
  const compounds = assay.compounds.filter(({ name }) => !assay.totals.some((total) => total.name === name));
  const amount = (compound: CompoundResult) => Number(compound.report.text);
  const found = compounds.filter((compound) => amount(compound) > 0).sort((a, b) => amount(b) - amount(a));
  const [largest] = found;
  if (!largest || found.length === 1) return null;
  const units = unitSymbol(largest.report.units) + (isByWeight(largest.dry_report) ? " of dry weight" : "");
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
