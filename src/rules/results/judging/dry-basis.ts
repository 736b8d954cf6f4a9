import type { Unit } from "../../catalog/units.ts";
import { BOUND_KEYS, type DecimalKey, type Figures } from "../compound-keys.ts";
import { isPortion } from "../convert.ts";
import { divide, type Fraction, multiply, ONE } from "../fraction.ts";
import type { Report } from "../lab-data.ts";
import type { Entry } from "../reading/read-entry.ts";
import type { Scale, View } from "../reading/scale.ts";
import { TOTALS } from "../totals/formulas.ts";
import { type Amount, scaled, unknownAmount } from "./amount.ts";
import { type Row, type RowSettings, rowOf, undecided } from "./row.ts";

/** They describe the measurement, so they are dried with it. */
const MEASURED: readonly DecimalKey[] = ["value", "lod", "loq", "max", "uncertainty"];
const NO_MOISTURE = "its limit is for dry weight, and the sample has no moisture result";

/** As `rowOf`. On a dry basis it also has the dry figures, and those are what meets a limit on concentration. */
export function rowOnBasis(entry: Entry, amount: Amount, settings: RowSettings, inPortions: boolean): Row {
  const row = rowOf(entry, amount, settings, inPortions);
  if (!settings.drying) return row;
  if (TOTALS.get(entry.compound.name)?.kind === "dry") return withDryFigures(row, row);
  const { ratio } = settings.drying;
  if (!ratio) return withoutMoisture(row, entry, amount, settings);

  const keys = limitsPortion(entry, settings) ? [...MEASURED, ...BOUND_KEYS] : MEASURED;
  const dry = rowOf(
    {
      ...entry,
      figures: times(times(entry.figures, keys, ratio), ["label_claim"], claimRatio(entry, settings, ratio)),
    },
    dried(amount, ratio),
    { ...settings, scale: keepingPortions(settings.scale, ratio) },
    inPortions,
  );
  return withDryFigures(row, dry);
}

/** Drying only concentrates, so a result that is too high as received fails whatever the moisture. */
function withoutMoisture(row: Row, entry: Entry, amount: Amount, settings: RowSettings): Row {
  const { figures, finding } = entry;
  const isLimited = !limitsPortion(entry, settings) && BOUND_KEYS.some((key) => figures[key]);
  const isClaimed = figures.label_tolerance && !claimsPortion(entry, settings);
  if (!(isLimited || isClaimed) || finding === "pass" || finding === "fail") return row;
  const least = rowOf(entry, unknownAmount(NO_MOISTURE, amount.least), settings, false);
  if (row.verdict === "fail" && least.verdict === "fail") return row;
  const { result, verdict } = undecided(row, NO_MOISTURE);
  const label = isClaimed && result.label && { label: { ...result.label, status: result.status } };
  return { verdict, result: { ...result, ...label } };
}

function limitsPortion(entry: Entry, { scale }: RowSettings): boolean {
  return entry.limitsPortion ?? isPortion(scale.input);
}

function claimsPortion({ claim }: Entry, { scale }: RowSettings): boolean {
  return isPortion((claim?.units as Unit | undefined) ?? scale.report.units);
}

/** A claim is for a portion or for dry weight as its own unit says, though it is held in report units. */
function claimRatio(entry: Entry, settings: RowSettings, drying: Fraction): Fraction {
  const isOfPortion = claimsPortion(entry, settings);
  if (isOfPortion === isPortion(settings.scale.report.units)) return ONE;
  return isOfPortion ? drying : divide(ONE, drying);
}

function withDryFigures({ result: wet }: Row, { result: dry, verdict }: Row): Row {
  const result: Row["result"] = { ...dry, report: withoutLimits(wet.report), dry_report: dry.report };
  if (wet.secondary_report) {
    result.secondary_report = withoutLimits(wet.secondary_report);
    result.dry_secondary_report = dry.secondary_report;
  }
  return { verdict, result };
}

/** Beside the figure as received, a limit would invite the wrong comparison. */
function withoutLimits({ limit, limitrangelow, limitrangehigh, ...report }: Report): Report {
  return report;
}

function times(figures: Figures, keys: readonly DecimalKey[], ratio: Fraction): Figures {
  const changed = keys.flatMap((key) => (figures[key] ? [[key, multiply(figures[key], ratio)]] : []));
  return { ...figures, ...Object.fromEntries(changed) };
}

function dried(amount: Amount, ratio: Fraction): Amount {
  const { sensitivity } = amount;
  const loq = sensitivity?.loq && multiply(sensitivity.loq, ratio);
  return { ...scaled(amount, ratio), sensitivity: sensitivity && { ...sensitivity, loq } };
}

/** A serving holds the same milligrams wet or dry, so the views of portions undo the drying. */
function keepingPortions(scale: Scale, ratio: Fraction): Scale {
  const kept = (view: View): View =>
    isPortion(view.units) ? { ...view, ratio: divide(view.ratio, ratio), written: new Map() } : view;
  return {
    ...scale,
    report: kept(scale.report),
    secondary: scale.secondary && kept(scale.secondary),
    portions: new Map([...scale.portions].map(([units, view]): [Unit, View] => [units, kept(view)])),
  };
}
