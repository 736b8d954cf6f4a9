import type { CategoryName } from "../../catalog/category-names.ts";
import type { Unit } from "../../catalog/units.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import type { EvaluationContext } from "../context.ts";
import { factorsWithin } from "../convert.ts";
import { compare } from "../fraction.ts";
import type { Scalar } from "../read-values.ts";
import { isDerived } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import { factorsOf } from "../reading/scale.ts";
import type { Remarks } from "../remarks.ts";
import { FAILED } from "../statuses.ts";
import { isPartOf } from "../totals/formulas.ts";
import { isDry } from "../totals/totals.ts";
import type { Arrival } from "./batches.ts";
import type { Assay, Counts, Figure, Keys } from "./figure-set.ts";
import { byName, isResult, union } from "./figure-set.ts";
import { corrected, keysIn, sameRange, textIn } from "./keys.ts";
import { START_AGAIN } from "./payload.ts";
import type { Replaced } from "./replaced-schema.ts";

/** An assay of a patch. Its `info` holds only what was sent, and `cleared` the keys that were sent empty. */
export interface AssayPatch extends Assay {
  /** By compound; the info fields are under "". */
  cleared: ReadonlyMap<string, readonly string[]>;
}

/** These describe a run, so they do not pass to the figures of another batch. */
const RUN_FIELDS = /^(date_prepared|date_tested|method|analytical_batch_id(_2)?|qc_\w+)$/;

/** Lays a patch over an assay, figure by figure. What cannot be done is recorded as a fault. */
export function mergeAssay(
  earlier: Assay,
  patch: AssayPatch,
  arrival: Arrival,
  context: EvaluationContext,
  remarks: Remarks,
): Assay {
  const info = mergedInfo(earlier, patch);
  const factors = factorsOf(info, context.sample);
  const brought = patch.figures.filter(isResult);
  const dilution = String(info.extra_dilution ?? 1);
  const isSameDilution = Object.is(Number(info.extra_dilution), Number(earlier.info.extra_dilution));
  const correctsDilution = brought.length === 0 && !isSameDilution;
  if (correctsDilution) requireOneDilution(earlier, remarks);
  const unconvertible = (key: string, from: unknown, to: unknown): undefined => {
    const message = `The earlier results have ${key} ${from}, which cannot be converted to or from ${to}. Give the weights and counts that the conversion needs, use the same ${key}, ${START_AGAIN}.`;
    return remarks.fault("conversion_error", key, message);
  };

  /** The earlier keys that the patch neither sends nor clears. A label's claim follows the report units. */
  function carried(old: Figure, sent: Keys, onlyCriteria: boolean): Keys {
    const cleared = patch.cleared.get(old.name) ?? [];
    const stays = ([key]: [string, Scalar]) =>
      !(key in sent) &&
      (!onlyCriteria || COMPOUND_KEYS.get(key)?.criterion || key === "accredited") &&
      (key === "value" || key === "finding" || !cleared.includes(key));
    const keys = Object.fromEntries(Object.entries(old.keys).filter(stays));
    const [from, to] = [earlier.info.report_units as Unit, info.report_units as Unit];
    if (keys.label_claim === undefined || from === to) return keys;
    const claim = textIn(keys.label_claim, from, to, factors) ?? unconvertible("report_units", from, to);
    return claim === undefined ? keys : { ...keys, label_claim: claim };
  }

  function merged(old: Figure, sent: Figure | undefined): Figure {
    const inUnits = (keys: Keys, from: Unit, to: Unit) =>
      keysIn(keys, from, to, factors) ?? unconvertible("input_units", old.units, sent?.units) ?? {};
    if (sent && isResult(sent)) {
      const limits = inUnits(carried(old, sent.keys, true), old.units, sent.units);
      return { ...sent, keys: { ...sent.keys, ...limits } };
    }
    const changes = sent ? inUnits(sent.keys, sent.units, old.units) : {};
    const keys = { ...carried(old, changes, isOutdatedTotal(old, brought, context)), ...changes };
    const isUndiluted = patch.cleared.get(old.name)?.includes("extra_dilution");
    if (correctsDilution && changes.extra_dilution === undefined) delete keys.extra_dilution;
    const own = keys.extra_dilution ?? (correctsDilution ? dilution : isUndiluted ? 1 : old.dilution);
    const figure = { ...old, keys, dilution: String(own) };
    return !isResult(figure) || sameRange(old, figure, factors) ? figure : corrected(figure, old, arrival);
  }

  const sent = byName(patch);
  const figures = new Map(earlier.figures.map((old) => [old.name, merged(old, sent.get(old.name))]));
  const staying = [...figures.values()].filter(
    (figure) => isResult(figure) && !brought.some(({ name }) => name === figure.name),
  );
  if (brought.length > 0) requireSameBasis(staying, earlier.info, info, context.sample, remarks);
  const isCorrected = earlier.figures.some(({ name, origin }) => figures.get(name)?.origin !== origin);
  // A Pass was for the earlier figures. A Fail stands until the lab says otherwise.
  const lapses = (brought.length > 0 || isCorrected) && Number(info.status) !== FAILED;
  if (lapses && !("status" in patch.info)) delete info.status;
  const keptCounts = earlier.keptCounts?.filter((name) => name in info && !(name in patch.info));
  return {
    info,
    keptCounts,
    figures: [...figures.values(), ...patch.figures.filter(({ name }) => !figures.has(name))],
  };
}

/** Facts of the product and of the layout carry over. What belonged to the earlier figures does not. */
function mergedInfo(earlier: Assay, patch: AssayPatch): Info {
  const brought = patch.figures.filter(isResult);
  const batches = new Set(earlier.figures.filter(isResult).map(({ origin }) => origin.batch_id));
  const isNewRun = batches.size > 0 && brought.some(({ origin }) => !batches.has(origin.batch_id));
  const measuredIn: string[] = brought.flatMap(({ units }) => factorsWithin(units));
  function carriesOver([field]: [string, Scalar]): boolean {
    if (patch.cleared.get("")?.includes(field)) return false;
    if (brought.length === 0) return true;
    if (earlier.keptCounts?.includes(field)) return !measuredIn.includes(field);
    return field !== "extra_dilution" && !(isNewRun && RUN_FIELDS.test(field));
  }
  const { input_units } = earlier.figures.length > 0 ? earlier.info : {};
  return {
    ...Object.fromEntries(Object.entries(earlier.info).filter(carriesOver)),
    ...patch.info,
    ...(input_units && { input_units }),
  };
}

/** The lab's own figure for a total or a group is worked out afresh once one of its parts arrives. */
function isOutdatedTotal({ name }: Figure, brought: readonly Figure[], context: EvaluationContext): boolean {
  const total = context.catalog.find(name);
  if (!total || !isDerived(total)) return false;
  return brought.some((figure) => {
    const part = context.catalog.find(figure.name);
    return part && isPartOf(total, part, context);
  });
}

/** A dilution that names no result could be for any of them, and must not relabel those of another run. */
function requireOneDilution({ figures }: Assay, remarks: Remarks): void {
  if (new Set(figures.filter(isResult).map(({ dilution }) => Number(dilution))).size <= 1) return;
  const message =
    "The results have different dilutions. Give extra_dilution on each compound that it corrects.";
  remarks.fault("invalid_data", "extra_dilution", message);
}

/** New figures cannot bring a weight or a basis that would change what the others mean. */
function requireSameBasis(
  staying: readonly Figure[],
  before: Info,
  after: Info,
  counts: Counts,
  remarks: Remarks,
): void {
  if (staying.length === 0) return;
  const basisWasSaid = "reported_as_wet" in before || "moisture_percent" in before;
  const [then, now] = [factorsOf(before, counts), factorsOf(after, counts)];
  const changed = union(staying.flatMap(({ units }) => factorsWithin(units))).filter((name) => {
    const [old, sent] = [then[name], now[name]];
    return old && !(sent && compare(old, sent) === 0);
  });
  for (const key of basisWasSaid && isDry(before) !== isDry(after)
    ? ["reported_as_wet", ...changed]
    : changed) {
    const message = `Changing ${key} would change what the earlier results mean. Keep it as it was, correct it first without any results, ${START_AGAIN}.`;
    remarks.fault("invalid_data", key, message);
  }
}

/** Every value of the earlier assay that the later one has replaced or dropped. */
export function replacedIn(
  category: CategoryName,
  earlier: Assay,
  later: Assay | undefined,
  sent?: Assay,
): Replaced[] {
  const fields = Object.entries(earlier.info)
    .filter(([field, value]) => field !== "input_units" && String(value) !== String(later?.info[field]))
    .map(([field, previous]) => ({ category, name: null, field, previous, units: null }));
  const [figures, patched] = [byName(later), byName(sent)];
  const keys = earlier.figures.flatMap(({ name, keys, units }) =>
    Object.entries(keys).flatMap(([field, previous]) => {
      const again = patched.get(name);
      const isKept =
        again?.keys[field] === undefined
          ? figures.get(name)?.keys[field] !== undefined
          : field !== "value" &&
            field !== "finding" &&
            again.keys[field] === previous &&
            again.units === units;
      const inUnits = COMPOUND_KEYS.get(field)?.inInputUnits ? units : null;
      return isKept ? [] : { category, name, field, previous, units: inUnits };
    }),
  );
  return [...fields, ...keys];
}
