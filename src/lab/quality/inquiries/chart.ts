import { z } from "zod";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { KINDS } from "../../../rules/qc/kinds.ts";
import { isSameLevel, levelIn } from "../../../rules/qc/levels.ts";
import { ruleFor } from "../../../rules/qc/method.ts";
import {
  BASELINE_POINTS,
  type Baseline,
  baselineOf,
  violationsOf,
  WESTGARD_NAMES,
  WESTGARD_RULES,
} from "../../../rules/qc/westgard.ts";
import { convert } from "../../../rules/results/convert.ts";
import { add, compare, decimal, type Fraction, multiply } from "../../../rules/results/fraction.ts";
import { placesForFigures, toEcho } from "../../../rules/results/rounding.ts";
import { square, squareRoot, whole, writeFigure } from "../../../rules/results/statistics.ts";
import { controlKind } from "../../methods/analytical/schemas.ts";
import { batchName } from "../batch-rows.ts";
import { decisionSchema } from "../schemas.ts";
import { type Run, runsOf, type Series } from "./chart-runs.ts";

const MAX_POINTS = 200;
const FIGURES = 5;
/** A point's violations depend on this many before it. */
const LOOK_BACK = WESTGARD_RULES["10x"].count - 1;

const figure = z.string().nullable();

const pointShape = {
  control_id: z.int(),
  batch_id: z.int(),
  batch_name: z.string(),
  date: z.string().nullable(),
  value: z.string(),
};

export const chartSchema = z
  .object({
    compound: z.string(),
    kind: controlKind,
    units: z.string().describe("`%` for a recovery or an RPD"),
    level: figure.describe("The expected amount that this series is of, for a recovery"),
    levels: z.array(z.string()).describe("Those among the latest runs, lowest first"),
    level_units: z.string().nullable(),
    baseline: z.enum(["fixed", "first_points"]),
    baseline_points: z
      .int()
      .describe(`How many points gave the mean, of ${BASELINE_POINTS}; 0 where it is fixed`),
    mean: figure,
    sd: figure.describe("The sample standard deviation, with n − 1"),
    limits: z
      .object({
        lower_control: z.string(),
        lower_warning: z.string(),
        upper_warning: z.string(),
        upper_control: z.string(),
      })
      .nullable()
      .describe("The mean ± 3 and ± 2 standard deviations"),
    bounds: z.object({ low: figure, high: figure }).describe("What the method's rule allows today"),
    points: z.array(
      z.object({ ...pointShape, violations: z.array(z.enum(WESTGARD_NAMES)) }).meta({ id: "ChartPoint" }),
    ),
    excluded: z
      .array(z.object({ ...pointShape, exclusion: decisionSchema }).meta({ id: "ExcludedPoint" }))
      .describe("The runs among them that were left out"),
  })
  .meta({ id: "ControlChart" });

/** The latest points of one control, compound and level. A run counts even if it failed or was run again. */
export async function controlChart(
  db: Db,
  series: Series,
  asked?: string,
): Promise<z.output<typeof chartSchema>> {
  const { method, kind, compound } = series;
  const { rules, units: methodUnits } = fromJson(method.definition);
  const { measure } = KINDS[kind];
  const [oldest] = await runsOf(db, series, "asc", 1);
  const ownUnits = methodUnits ?? oldest?.units;
  const levelOf = (run: Run) =>
    measure === "recovery" && ownUnits ? levelIn(ownUnits, run.expected, run.units) : null;

  const recent = await runsOf(db, series, "desc", MAX_POINTS + LOOK_BACK);
  const levels: Fraction[] = [];
  for (const each of recent.map(levelOf))
    if (each && !levels.some((other) => isSameLevel(each, other))) levels.push(each);
  const level = asked && measure === "recovery" ? decimal(asked) : levels[0];
  const isAt = (amount: Fraction | null) => !level || (amount !== null && isSameLevel(amount, level));
  const suits = (run: Run) => isAt(levelOf(run));
  const first = await runsOf(db, series, "asc", BASELINE_POINTS, suits);
  const latest = recent.every(suits)
    ? recent
    : await runsOf(db, series, "desc", MAX_POINTS + LOOK_BACK, suits);

  const units = measure === "amount" ? ownUnits : undefined;
  const inUnits = (runs: Run[]) =>
    runs.flatMap((run) => {
      const value = units ? convert(run.value, run.units, units) : run.value;
      return value ? { ...run, value } : [];
    });
  const runs = inUnits(latest.toReversed());
  const points = runs.filter(({ exclusion }) => !exclusion);
  const limits = fromJson(method.chart_limits).filter(
    (limit) => limit.kind === kind && limit.compound === compound,
  );
  const fixed =
    limits.find((limit) => limit.level && isAt(decimal(limit.level))) ?? limits.find((limit) => !limit.level);
  const opening = inUnits(first).flatMap(({ value, exclusion }) => (exclusion ? [] : value));
  const baseline = fixed
    ? { mean: decimal(fixed.mean), variance: square(decimal(fixed.sd)) }
    : baselineOf(opening);
  const violations = baseline ? violationsOf(points, baseline) : [];
  const rule = ruleFor(rules, kind, compound);
  return {
    compound,
    kind,
    units: units ?? "%",
    level: level ? toEcho(level) : null,
    levels: levels.sort(compare).map((each) => toEcho(each)),
    level_units: (level && ownUnits) ?? null,
    baseline: fixed ? "fixed" : "first_points",
    baseline_points: fixed ? 0 : opening.length,
    ...linesOf(baseline),
    bounds: { low: rule?.low ?? null, high: rule?.high ?? rule?.max_rpd ?? null },
    points: points
      .map((run, index) => ({ ...pointOf(run), violations: violations[index] ?? [] }))
      .slice(-MAX_POINTS),
    excluded: runs.flatMap((run) => (run.exclusion ? { ...pointOf(run), exclusion: run.exclusion } : [])),
  };
}

function pointOf({ id, run, name, date, value }: Run) {
  return {
    control_id: id,
    batch_id: run,
    batch_name: batchName({ id: run, name }),
    date,
    value: written(value),
  };
}

function linesOf(baseline: Baseline | null): Pick<z.output<typeof chartSchema>, "mean" | "sd" | "limits"> {
  if (!baseline) return { mean: null, sd: null, limits: null };
  const sd = squareRoot(baseline.variance);
  const at = (deviations: number) => written(add(baseline.mean, multiply(whole(deviations), sd)));
  const limits = { lower_control: at(-3), lower_warning: at(-2), upper_warning: at(2), upper_control: at(3) };
  return { mean: at(0), sd: written(sd), limits };
}

function written(value: Fraction): string {
  return writeFigure(value, Math.max(4, placesForFigures(value, FIGURES)));
}
