import { isCategoryName } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import type { EvaluationContext } from "../context.ts";
import { factorsWithin } from "../convert.ts";
import { isAbsent, isObject } from "../read-values.ts";
import { withReportUnits } from "../reading/apply-format.ts";
import { readSubmission } from "../reading/read-submission.ts";
import { quote, Remarks } from "../remarks.ts";
import type { Arrival } from "./batches.ts";
import { originsIn, withOrigins } from "./batches.ts";
import type { Assays, Counts, FigureSet } from "./figure-set.ts";
import { authorsOf, listAssays, union } from "./figure-set.ts";
import type { AssayPatch } from "./merge-assay.ts";
import { mergeAssay, replacedIn } from "./merge-assay.ts";
import { withFittingStatus } from "./merge-status.ts";
import type { Payload } from "./payload.ts";
import { assaysOf } from "./payload.ts";
import type { Replaced } from "./replaced-schema.ts";
import { stillWithdrawn } from "./withdrawn.ts";

export interface Patch {
  /** Not checked yet. */
  payload: unknown;
  /** Each is an assay, or one of its compounds as `metals.lead`. */
  remove: readonly string[];
  /** Bring back the figures that were withdrawn. */
  keepWithdrawn?: boolean | undefined;
}

type CategoryPatch = [CategoryName, AssayPatch];

/** A PATCH: the sent figures join the set. What cannot be done is recorded as a fault. */
export function mergeFigures(
  set: FigureSet,
  { payload, remove, keepWithdrawn }: Patch,
  arrival: Arrival,
  context: EvaluationContext,
  remarks: Remarks,
): { set: FigureSet; replaced: Replaced[] } {
  const counted = withCounts(set, context.sample);
  const current = keepWithdrawn ? broughtBack(counted, arrival, context, remarks) : counted;
  const earlier = current.assays;
  const kept = without(earlier, remove, context.catalog, remarks);
  // Other warnings come when the whole is judged.
  const reading = new Remarks();
  readSubmission(withEarlierInfo(payload, kept, context), context, reading);
  remarks.faults.push(...reading.faults);
  if (remarks.faults.length > 0) return { set, replaced: [] };

  const { categories } = payload as Payload;
  const sent = assaysOf({ categories }, context.catalog, (category, info) =>
    originsIn(category, info, arrival),
  );
  const patches = listAssays(sent).map(([category, { info, figures }]): CategoryPatch => {
    const [before, here] = [kept[category], remarks.about(category)];
    const { info_fields, compounds } = categories[category] ?? { info_fields: {} };
    const isAssumed = category !== "general" && isAbsent(info_fields.input_units);
    if (isAssumed && before && before.info.input_units !== info.input_units) {
      const message = `Give input_units: the earlier results are in ${before.info.input_units}, which is not the default.`;
      here.fault("missing_required_field", "input_units", message);
    }
    remarks.warnings.push(
      ...reading.warnings.filter((w) => w.code === "assumed_units" && w.error_category === category),
    );
    if (!("report_units" in info_fields) && before?.info.report_units) delete info.report_units;
    const rows = figures.map(({ name }, place): [string, string[]] => [
      name,
      keysWhere(compounds?.[place], (value) => value === null),
    ]);
    return [category, { info, figures, cleared: new Map([["", keysWhere(info_fields, isAbsent)], ...rows]) }];
  });
  const assays = patched(kept, patches, arrival, context, remarks);
  // Whoever entered the earlier figures also set the weights and limits that stay.
  const editors = union(authorsOf(current), Object.keys(earlier).length > 0 ? arrival.authors : []);
  return {
    set: { assays, withdrawn: stillWithdrawn(current.withdrawn, assays), editors, counts: context.sample },
    replaced: listAssays(earlier).flatMap(([name, assay]) =>
      replacedIn(name, assay, assays[name], sent[name]),
    ),
  };
}

function patched(
  kept: Assays,
  patches: readonly CategoryPatch[],
  arrival: Arrival,
  context: EvaluationContext,
  remarks: Remarks,
): Assays {
  const assays = { ...kept };
  const merges = patches.flatMap(([category, { cleared, ...sent }]) => {
    const [earlier, here] = [kept[category], remarks.about(category)];
    const merged = earlier ? mergeAssay(earlier, { ...sent, cleared }, arrival, context, here) : sent;
    assays[category] = merged;
    return earlier ? { category, earlier, patch: sent, merged, here } : [];
  });
  // Statuses come last, since a verdict may rest on the moisture that another patch brings.
  const judging = withOrigins(context, assays, arrival.batches);
  for (const { category, here, ...merge } of merges)
    assays[category] = withFittingStatus(category, merge, assays, judging, here);
  return assays;
}

/** What was entered since is merged over the withdrawn figures, so they come back with their weights, basis and Fail. */
function broughtBack(
  set: FigureSet,
  arrival: Arrival,
  context: EvaluationContext,
  remarks: Remarks,
): FigureSet {
  const since = listAssays(set.assays).map(
    ([category, assay]): CategoryPatch => [category, { ...assay, cleared: new Map() }],
  );
  return { ...set, assays: patched(set.withdrawn, since, arrival, context, remarks), withdrawn: {} };
}

/** Results in mg/serving keep the serving that they were measured in, although the sample's has changed since. */
export function withCounts(set: FigureSet, counts: Counts): FigureSet {
  const keep = (assays: Assays) => keepingCounts(assays, set.counts, counts);
  return { ...set, assays: keep(set.assays), withdrawn: keep(set.withdrawn), counts };
}

function keepingCounts(measured: Assays, before: Counts, counts: Counts): Assays {
  const assays = listAssays(measured).map(([category, { info, figures, keptCounts = [] }]) => {
    const within: string[] = union(figures.map(({ units }) => units)).flatMap(factorsWithin);
    const kept = Object.entries(before).filter(
      ([name, count]) =>
        count !== null && within.includes(name) && !(name in info) && count !== counts[name as keyof Counts],
    );
    const names = [...keptCounts, ...kept.map(([name]) => name)];
    return [
      category,
      {
        info: { ...info, ...Object.fromEntries(kept) },
        figures,
        keptCounts: names.length > 0 ? names : undefined,
      },
    ];
  });
  return Object.fromEntries(assays);
}

function without(assays: Assays, remove: readonly string[], catalog: Catalog, remarks: Remarks): Assays {
  const left = { ...assays };
  for (const path of remove) {
    const [category = "", compound] = path.split(/\.(.*)/);
    const name = compound && catalog.find(compound)?.name;
    if (!isCategoryName(category) || (compound !== undefined && !name)) {
      remarks.fault(
        "invalid_field",
        "remove",
        `${quote(path)} names no assay or compound. Write metals or metals.lead.`,
      );
      continue;
    }
    const assay = left[category];
    if (assay && name)
      left[category] = { ...assay, figures: assay.figures.filter((figure) => figure.name !== name) };
    else delete left[category];
  }
  return left;
}

/** The patch with each assay's earlier info fields as defaults, so that it need not repeat a weight. */
function withEarlierInfo(patch: unknown, assays: Assays, context: EvaluationContext): unknown {
  if (!isObject(patch) || !isObject(patch.categories)) return patch;
  const categories = { ...patch.categories };
  for (const [category, { info }] of listAssays(assays)) {
    const { input_units: _own, ...inherited } = withReportUnits(category, info, context);
    const raw = categories[category];
    if (isObject(raw) && isObject(raw.info_fields))
      categories[category] = { ...raw, info_fields: { ...inherited, ...raw.info_fields } };
  }
  return { ...patch, categories };
}

function keysWhere(sent: object | undefined, test: (value: unknown) => boolean): string[] {
  return Object.entries(sent ?? {}).flatMap(([key, value]) => (test(value) ? key : []));
}
