import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Unit } from "../../catalog/units.ts";
import type { EvaluationContext, Levels, ReplicateBounds } from "../context.ts";
import { convert } from "../convert.ts";
import {
  add,
  compare,
  decimal,
  type Fraction,
  fromRatio,
  multiply,
  ONE,
  parseDecimal,
  toRatio,
  ZERO,
} from "../fraction.ts";
import type { CategoryResult, CompoundResult, ReplicateResult, Results } from "../lab-data.ts";
import { factorsOf } from "../reading/scale.ts";
import { mean, squareRoot, whole, writeFigure } from "../statistics.ts";
import { PASSED } from "../statuses.ts";
import { DECARBOXYLATED } from "../totals/formulas.ts";
import type { Level } from "./agreement.ts";
import { agreementOf, judgeAgreement, levelOf } from "./agreement.ts";
import { STATUS_OF } from "./verdict.ts";

// Field replicates are further samples from the client's lot. If they disagree the lot fails, not the lab's batch.

/** Oregon's, from OAR 333-007-0430 (2024) and -0410 (2021). */
export const DEFAULT_REPLICATE_BOUNDS: ReplicateBounds = {
  replicate_max_rpd: "10",
  replicate_max_rsd: "10",
  replicate_solvents_max_rpd: "15",
};

/** What is compared of potency: its name in `tracker_or_*`, and the mg in a container below which Oregon exempts it. */
const POTENCY = new Map([
  ["total_thc", { tracker: "thc", exemptBelow: "5", parts: ["d9_thc", "thca"] }],
  ["total_cbd", { tracker: "cbd", exemptBelow: "10", parts: ["cbd", "cbda"] }],
  ["d8_thc", { tracker: "d8_thc", exemptBelow: "5", parts: ["d8_thc"] }],
]);

const PLACES = 4;

type Assay = Omit<CategoryResult, "status">;
type Assays = Partial<Record<AssayCategory, Assay>>;
type Counts = Results["sample_counts"];

/** What the other replicates of a lot need to know of a sample's results. */
export function levelsOf({ cannabinoids, solvents }: Assays, counts: Counts): Levels {
  const levels: Levels = {};
  function keep(name: string, level: Level | null, assay: Assay): void {
    const amount =
      level && convert(level.amount, unitsOf(assay), "mg/g", factorsOf(assay.info_fields, counts));
    if (amount) levels[name] = (level.relation === "=" ? "" : level.relation) + toRatio(amount);
  }
  if (cannabinoids) {
    for (const [name, { parts }] of POTENCY) keep(name, potencyOf(name, parts, cannabinoids), cannabinoids);
  }
  if (solvents) for (const row of solvents.compounds) keep(row.name, levelOfRow(row), solvents);
  return levels;
}

/** Compares a sample with the other replicates of its lot: RPD for a pair, RSD for more. */
export function judgeReplicates(assays: Assays, context: EvaluationContext): ReplicateResult[] {
  const { replicates: others = [], sample: counts, settings, catalog } = context;
  const bounds = { ...DEFAULT_REPLICATE_BOUNDS, ...settings };
  return Object.entries(levelsOf(assays, counts)).flatMap(([name, own]) => {
    const category = POTENCY.has(name) ? "cannabinoids" : "solvents";
    const tested = others.filter(({ levels }) => name in levels);
    const assay = assays[category];
    if (tested.length === 0 || !assay) return [];
    const levels = [own, ...tested.flatMap((other) => other.levels[name] ?? [])].map(readLevel);
    const agreement = agreementOf(levels);
    const isExempt =
      !agreement.isLeast && exempts(name, mean(levels.map(({ amount }) => amount)), assay, context);
    if (category === "solvents" && (isExempt || limitOf(name, assay) === undefined)) return [];
    const isPair = tested.length === 1;
    const pairBound = category === "solvents" ? bounds.replicate_solvents_max_rpd : bounds.replicate_max_rpd;
    const bound = !isPair && category === "cannabinoids" ? bounds.replicate_max_rsd : pairBound;
    return {
      category,
      name,
      display_name: catalog.find(name)?.displayName ?? name,
      statistic: isPair ? "rpd" : "rsd",
      value: writeFigure(squareRoot(agreement.squared), PLACES, [decimal(bound)]),
      bound: isExempt ? null : bound,
      status: isExempt ? PASSED : STATUS_OF[judgeAgreement(agreement, decimal(bound))],
      sample_ids: tested.map(({ id }) => id),
    };
  });
}

/** Oregon's tracker has a figure for each measure of potency, and one for the solvent that differs most. */
export function trackerFields(compared: readonly ReplicateResult[]): Record<string, string | number> {
  const rising = [...compared].sort((a, b) => compare(decimal(a.value), decimal(b.value)));
  return Object.fromEntries(
    rising.flatMap(({ name, statistic, value, status }) => {
      const test = `tracker_or_${POTENCY.get(name)?.tracker ?? "solvents"}_${statistic === "rpd" ? "rpd" : "pct_rsd"}`;
      return [
        [`${test}_value`, value],
        [`${test}_status`, status],
      ];
    }),
  );
}

/** A solvent counts only above half its limit. In Oregon, potency does not count in a product that has next to none. */
function exempts(
  name: string,
  level: Fraction,
  assay: Assay,
  { regulator, sample }: EvaluationContext,
): boolean {
  const inUnits = (units: Unit) => convert(level, "mg/g", units, factorsOf(assay.info_fields, sample));
  const potency = POTENCY.get(name);
  if (potency) {
    const perContainer = regulator === "or" ? inUnits("mg/container") : null;
    return perContainer !== null && compare(perContainer, decimal(potency.exemptBelow)) < 0;
  }
  const [amount, limit] = [inUnits(unitsOf(assay)), limitOf(name, assay)];
  return !amount || limit === undefined || compare(multiply(amount, whole(2)), decimal(limit)) <= 0;
}

function limitOf(name: string, { compounds }: Assay): string | undefined {
  return compounds.find((row) => row.name === name)?.limit;
}

/** A total is the lab's own figure, or else the sum of its parts that were found. With none, it is below their LOQs. */
function potencyOf(name: string, parts: readonly string[], { compounds, totals }: Assay): Level | null {
  const declared = compounds.find((row) => row.name === name);
  if (declared) return levelOfRow(declared);
  // A total that has a part above the range is not listed.
  const formula = totals.find((total) => total.name === name)?.formula ?? "";
  const levels = compounds
    .filter(
      (row) => parts.includes(row.name) || (row.name === "d8_thc" && formula.includes(row.display_name)),
    )
    .map((row) => ({ ...levelOfRow(row), weight: row.name === parts[1] ? decimal(DECARBOXYLATED) : ONE }));
  const relation = ([">", "=", "<"] as const).find((each) => levels.some((level) => level.relation === each));
  const counted = levels.filter((level) => level.relation !== "<" || relation === "<");
  const amount = counted.reduce((sum, level) => add(sum, multiply(level.amount, level.weight)), ZERO);
  return relation ? { relation, amount } : null;
}

function levelOfRow({ value, finding, lod, loq, max }: CompoundResult): Level {
  const number = (text = "") => parseDecimal(text) ?? undefined;
  return levelOf({ value: number(value), finding, lod: number(lod), loq: number(loq), max: number(max) });
}

function readLevel(text: string): Level {
  const [sign] = text;
  const relation = sign === "<" || sign === ">" ? sign : "=";
  return { relation, amount: fromRatio(relation === "=" ? text : text.slice(1)) };
}

function unitsOf({ info_fields }: Assay): Unit {
  return info_fields.input_units as Unit;
}
