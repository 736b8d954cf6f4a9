import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import { FACTOR_NAMES } from "../../catalog/units.ts";
import { CONTAMINANTS } from "../../results/assays.ts";
import { clientResults } from "../../results/client-results.ts";
import { evaluate } from "../../results/evaluate.ts";
import type { CompoundResult, Results, Status, TotalResult } from "../../results/lab-data.ts";
import { COMPLETED, FAILED, PASSED } from "../../results/statuses.ts";
import { FINDING_WORDS } from "../../results/words.ts";
import { BOUND_NAMES } from "../cells/bound.ts";
import { noteFaults } from "../note-faults.ts";
import type { CategoryPayload } from "../payload.ts";
import type { FileSample } from "../read-results.ts";
import { addNote, type Report } from "../report.ts";
import { NO_LAB } from "../without-lab.ts";
import type { Verdicts } from "./verdicts.ts";

type Assay = CategoryPayload;
type Figure = Assay["compounds"][number];

/** Lists and trends show their totals. */
const WITH_TOTALS: readonly AssayCategory[] = ["cannabinoids", "terpenes"];

/** A past sample's results with the table's own figures and verdicts. Only missing totals are worked out. */
export function asIssued(sample: FileSample, verdicts: Verdicts, catalog: Catalog, report: Report): Results {
  const assays = Object.entries(sample.payload.categories) as [AssayCategory, Assay][];
  const placeOf = ({ name }: Figure) => sample.places[name] ?? sample.place;
  const statedOf = (figure: Figure) => verdicts.rows.get(placeOf(figure).row ?? 0);
  // A Fail that stands on every row of a group may be the group's, and then blames none of its members.
  const singlesOut = (figures: readonly Figure[]) =>
    verdicts.isByResult || figures.some((figure) => statedOf(figure)?.own !== FAILED);
  const blamesAssays = assays.length === 1 || singlesOut(assays.flatMap(([, { compounds }]) => compounds));

  const [failure] = sample.failures;
  const failing = assays.flatMap(([, { compounds }]) => compounds).find(({ finding }) => finding === "fail");
  if (verdicts.sample !== FAILED && (failure || failing)) {
    const place = failing ? placeOf(failing) : { ...sample.place, column: failure?.column };
    addNote(report, "problems", place, "This says Fail, and the sample's status does not. Make them agree.");
  }

  const categories: Results["categories"] = {};
  for (const [category, assay] of assays) {
    const figures = assay.compounds;
    const hasOwnRows = new Set(figures.map(statedOf)).size === figures.length;
    const blamesRows = figures.length === 1 ? blamesAssays : hasOwnRows && singlesOut(figures);
    const compounds = figures.map((figure) => {
      const status = rowStatus(figure, statedOf(figure)?.own, verdicts.isByResult && hasOwnRows, blamesRows);
      const row = rowOf(figure, assay, status, catalog);
      if (isAboveLimit(figure) && verdicts.sample !== FAILED) {
        const cause = `${row.display_name} is above its limit. The verdict is kept as it was issued.`;
        addNote(report, "left_out", placeOf(figure), cause);
      }
      return row;
    });

    const has = (status: Status) => compounds.some((row) => row.status === status);
    const says = (column: "own" | "assay", status: Status) =>
      figures.some((figure) => statedOf(figure)?.[column] === status);
    const hasFailed = has(FAILED) || says("assay", FAILED) || (says("own", FAILED) && blamesAssays);
    const isScreen = CONTAMINANTS.includes(category) || has(PASSED);
    const hasPassed = says("assay", PASSED) || (says("own", PASSED) && isScreen && !says("assay", COMPLETED));
    const computed = WITH_TOTALS.includes(category) ? totalsOf(sample, category, assay, catalog, report) : [];
    categories[category] = {
      status: hasFailed ? FAILED : hasPassed ? PASSED : COMPLETED,
      info_fields: assay.info_fields,
      compounds,
      totals: withStatedTotals(computed, compounds, catalog),
    };
  }
  return clientResults({ status: verdicts.sample, categories });
}

const isAboveLimit = ({ value, limit }: Figure): boolean => Number(value) > Number(limit);

function rowStatus(figure: Figure, stated: Status | undefined, isOwn: boolean, isBlamed: boolean): Status {
  if (figure.finding === "fail") return FAILED;
  if (stated === FAILED) return isBlamed || isAboveLimit(figure) ? FAILED : COMPLETED;
  if (isOwn) return stated ?? COMPLETED;
  const hasLimit = (figure.limit ?? figure.limitrangehigh ?? figure.limit_text) !== undefined;
  const hasPassed = figure.finding === "pass" || (stated === PASSED && hasLimit && !isAboveLimit(figure));
  return hasPassed ? PASSED : COMPLETED;
}

function rowOf(figure: Figure, { info_fields }: Assay, status: Status, catalog: Catalog): CompoundResult {
  const { name, value = null, finding } = figure;
  const text = finding ? FINDING_WORDS[finding] : (value ?? "");
  const report: CompoundResult["report"] = { units: info_fields.report_units, value, text };
  for (const bound of BOUND_NAMES) if (figure[bound]) report[bound] = String(figure[bound]);
  return { ...figure, display_name: catalog.find(name)?.displayName ?? name, status, report };
}

/** No limit goes in, so no verdict comes out. A figure that cannot be true is a problem, as in any import. */
function totalsOf(
  sample: FileSample,
  category: AssayCategory,
  { info_fields, compounds: figures }: Assay,
  catalog: Catalog,
  report: Report,
): TotalResult[] {
  const compounds = figures.map(({ name, value, finding, lod, loq }) => ({ name, value, finding, lod, loq }));
  const outcome = evaluate(
    { categories: { [category]: { info_fields, compounds } } },
    { ...NO_LAB, catalog },
  );
  if (outcome.ok) return outcome.results.categories[category]?.totals ?? [];
  // Figures by the serving can be shown without the weight that a total would need.
  const faults = outcome.faults.filter(
    ({ error_field }) => !FACTOR_NAMES.some((name) => name === error_field),
  );
  noteFaults(sample, faults, report);
  return [];
}

function withStatedTotals(computed: TotalResult[], rows: CompoundResult[], catalog: Catalog): TotalResult[] {
  const names = new Set(rows.map(({ name }) => name));
  const stated = rows.filter(({ name }) => {
    const { total, members } = catalog.find(name) ?? {};
    return total || members?.some((member) => names.has(member));
  });
  return [
    ...stated.map((row) => ({ ...row, formula: "As issued" })),
    ...computed.filter(({ name }) => !names.has(name)),
  ];
}
