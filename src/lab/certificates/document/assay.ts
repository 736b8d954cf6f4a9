import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import { distinctRows } from "../../../rules/results/assays.ts";
import type { CategoryResult } from "../../../rules/results/lab-data.ts";
import { asShown, leadsDry, untestedNote } from "../../../rules/results/shown.ts";
import { isDry } from "../../../rules/results/totals/totals.ts";
import type { Assay, Fact, Signatory } from "./certificate.ts";
import { LENIENT_MARK } from "./limit-notices.ts";
import { ACCREDITATION_NOTES, tablesOf } from "./tables.ts";
import { assayVerdict } from "./verdicts.ts";
import { factsOf, flagOf, infoText, present } from "./wording.ts";

/** The info fields in the order printed, each with the unit that follows its value. */
const INFO_FACTS: readonly (readonly [field: string, label: string, units?: string])[] = [
  ["method", "Method"],
  ["date_prepared", "Prepared"],
  ["date_tested", "Tested"],
  ["analytical_batch_id", "Analytical batch"],
  ["analytical_batch_id_2", "Second batch"],
  ["subcontractor", "Subcontracted to"],
  ["moisture_percent", "Moisture", "%"],
  ["unit_description", "Unit"],
  ["unit_weight", "Unit weight", "g"],
  ["ml_weight", "Density", "g/ml"],
  ["units_per_serving", "Units per serving"],
  ["container_description", "Container"],
  ["servings_per_container", "Servings per container"],
];

const FLAG_FACTS = [
  { field: "reported_as_wet", label: "Basis", yes: "wet weight (as received)", no: "dry weight" },
  {
    field: "accredited",
    label: "Accreditation",
    yes: "within the lab's scope",
    no: "outside the lab's scope",
  },
];

export function assayOf(
  category: AssayCategory,
  result: CategoryResult,
  signatory: Signatory | null,
  approvals: Fact[],
): Assay {
  const { tables, notes } = tablesOf(asShown(result));
  const names = tables.flatMap((table) => table.rows.map((row) => row.name));
  const moisture = result.totals.find((total) => total.moisture_percent)?.moisture_percent;
  return {
    category,
    title: CATEGORIES[category].title,
    verdict: assayVerdict(category, result),
    tables,
    facts: [...assayFacts(result), ...approvals],
    notes: present([
      ...notes,
      ...distinctRows(result).map((row) => row.undecided),
      result.totals.map((total) => `${total.display_name} = ${total.formula}`).join("; "),
      untestedNote(result),
      uncertaintyNote(result),
      ...ACCREDITATION_NOTES.map(({ mark, note }) => names.some((name) => name.includes(mark)) && note),
      distinctRows(result).some((row) => row.overridden_limits) &&
        `${LENIENT_MARK} Held to a limit that is more lenient than the limit set's.`,
      basisNote(result),
      moisture && !result.dry_basis && `Dry totals use the moisture assay's ${moisture} %.`,
      infoText(result, "footnote"),
    ]),
    signatory,
  };
}

/** Says where each total's uncertainty comes from, unless it was submitted. */
function uncertaintyNote({ totals }: CategoryResult): string | null {
  const byOrigin = new Map<string, string[]>();
  for (const { display_name, uncertainty_percent: percent, uncertainty_from: parts } of totals) {
    const origin = parts
      ? `root sum of squares of the parts' (${parts.join(", ")})`
      : percent && `${percent} % of the result`;
    if (origin) byOrigin.set(origin, [...(byOrigin.get(origin) ?? []), display_name]);
  }
  const origins = [...byOrigin].map(([origin, names]) => `${names.join(", ")}: ${origin}`);
  return origins.length > 0 ? `Expanded uncertainty of ${origins.join("; of ")}.` : null;
}

function basisNote({ dry_basis, info_fields }: CategoryResult): string | null {
  if (!dry_basis || isDry(info_fields)) return null;
  return dry_basis.moisture_percent === null
    ? "The results are as received. Dry weight needs the sample's moisture, which has no result."
    : `Dry weight = as received ÷ (1 − moisture ÷ 100), with a moisture of ${dry_basis.moisture_percent} %.`;
}

function assayFacts(result: CategoryResult): Fact[] {
  const texts = INFO_FACTS.map(([field, label, units]) => {
    const value = infoText(result, field);
    return [label, value && present([value, units]).join(" ")] as const;
  });
  const flags = FLAG_FACTS.map(({ field, label, yes, no }) => {
    const flag = field === "reported_as_wet" && leadsDry(result) ? false : flagOf(result.info_fields[field]);
    return [label, flag === null ? null : flag ? yes : no] as const;
  });
  return factsOf([...texts, ...flags]);
}
