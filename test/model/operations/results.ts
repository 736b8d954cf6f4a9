import {
  judgeByTodaysLimits,
  mergeResults,
  type Run,
  removeResults,
  replaceResults,
  restoreWithdrawn,
} from "../changes.ts";
import { ASSAYS, COMPOUNDS, compoundsOf, PACKAGES } from "../menu.ts";
import { type Assay, assaysIn, figuresIn, lastBatch, type Result, type Sample } from "../model.ts";
import { drawCcvs, recordCcvs, recordLcs, recoveries } from "./batches.ts";
import { hasResults, type Operations, pickSample, reason, STAFF, type Step } from "./operation.ts";
import { overriding, requireSoundOnesToPass } from "./publishing.ts";
import { importVials } from "./worksheets.ts";

export const resultOperations: Operations = {
  submitTestResults: {
    weight: 10,
    async run(step) {
      const { model, pick, chance } = step;
      const untested = model.samples.filter((each) => !each.isRejected && !hasResults(each));
      const sample = untested.length > 0 ? pick(untested) : pickSample(step);
      const runs = orderedAssays(sample)
        .filter(() => !chance(0.05))
        .map((assay): Run => {
          const run = drawRun(step, assay, 0.95);
          const batch = lastBatch(sample, assay);
          // The same results again, as a program sends them after a rerun or for no reason.
          const earlier = (sample.results[assay] ?? sample.former[assay])?.figures;
          if (earlier && chance(0.4))
            run.results = earlier.map(({ origin: _, dilution: __, ...result }) => result);
          return batch && chance(0.15) ? { ...run, batch } : run;
        });
      await submit(step, sample, runs, {}, (who) => replaceResults(model, sample, runs, who));
    },
  },

  mergeTestResults: {
    weight: 16,
    async run(step) {
      const { model, pick, chance } = step;
      const sample = pickSample(step);
      const kind = pick(["figures", "figures", "figures", "figures", "verdict", "weight", "removal"]);
      if (kind === "removal") {
        const [assay, { figures }] = pick(assaysIn(sample.results));
        const compound = chance(0.8) ? pick(figures).name : undefined;
        const remove = compound ? `${assay}.${compound}` : assay;
        return submit(step, sample, [], { remove }, () => removeResults(model, sample, assay, compound));
      }
      const [assay] = kind === "figures" ? [pickAssay(step, sample)] : pick(assaysIn(sample.results));
      const run: Run =
        kind === "figures"
          ? drawRun(step, assay, 0.6, sample.results[assay]?.weight)
          : kind === "weight" && assay === "cannabinoids"
            ? { assay, results: [], weight: pick([2, 4, 8]) }
            : { assay, results: [], status: pick([1, 1, 2, 3]) };
      const keep_withdrawn = (figuresIn(sample.former).some(isWithdrawn) && chance(0.3)) || undefined;
      await submit(step, sample, [run], { keep_withdrawn }, (who) => {
        if (keep_withdrawn) restoreWithdrawn(sample);
        mergeResults(model, sample, run, who);
      });
    },
  },

  importResults: {
    weight: 6,
    async run(step) {
      const { model, pick, chance, send } = step;
      const weighedIn = (each: Sample) => each.batches.filter(({ id }) => each.weights[id]);
      const weighed = model.samples.filter((each) => weighedIn(each).length > 0);
      if (weighed.length > 0 && chance(0.7)) {
        const [sample, results] = [pick(weighed), drawResults(step, "metals", 0.95).filter(fitsACell)];
        return results.length > 0 && importVials(step, sample, pick(weighedIn(sample)), results);
      }
      const sample = pickSample(step);
      const assay = pickAssay(step, sample);
      const results = drawResults(step, assay, 0.7).filter(fitsACell);
      if (results.length === 0 || assay === "microbials") return;
      const batches = sample.batches.filter((batch) => batch.assay === assay);
      const named = batches.length > 0 && chance(0.4) ? pick(batches) : undefined;
      const batch = named ?? batches.at(-1);
      const names = results.map(({ name }) => name);
      const lcs = batch && names.includes(compoundsOf(assay)[0]) && chance(0.6) && recoveries(step, names);
      const ccvs = drawCcvs(step, batch, names.length);
      const lines = [
        ["Sample", ...names.map((name) => `${name} (${ASSAYS[assay].units})`)],
        ...(lcs ? [["LCS", ...Object.values(lcs)]] : []),
        ...ccvs.before,
        [sample.id, ...results.map(({ value }) => value ?? "ND")],
        ...ccvs.after,
      ];
      const [who, file] = [pick(STAFF), new File([lines.join("\n")], "run.csv")];
      const { ok, body } = await send(who, {
        file,
        submit: true,
        batch_id: named?.id,
        reason: lcs ? reason : undefined,
      });
      if (!ok) return;
      if (batch) recordCcvs(batch, sample, names, ccvs, body.batch?.qc);
      if (lcs) recordLcs(batch, lcs);
      mergeResults(model, sample, { assay, results, batch }, who);
    },
  },

  rejudgeSample: {
    weight: 3,
    async run(step) {
      const sample = pickSample(step, hasResults);
      if ((await step.send(step.pick(STAFF), { sample_id: sample.id })).ok)
        judgeByTodaysLimits(step.model, sample);
    },
  },
};

/** Sends results, which are sometimes to be published at once and sometimes only to be tried. */
async function submit(
  step: Step,
  sample: Sample,
  runs: Run[],
  more: object,
  tellModel: (who: string) => void,
) {
  const { pick, chance, send } = step;
  const publishing = chance(0.3) && { publish_data: true, ...overriding(step) };
  const validate_only = chance(0.03) || undefined;
  const who = pick(STAFF);
  const categories = Object.fromEntries(runs.map((run) => [run.assay, payloadOf(step, run)]));
  const test_results = { categories, skip_coa: chance(sample.hasUploads ? 0.7 : 0.1) || undefined };
  const reply = await send(who, {
    sample_id: sample.id,
    test_results,
    ...more,
    ...publishing,
    validate_only,
  });
  if (validate_only || !(reply.ok || reply.body.draft_kept)) return;
  tellModel(who);
  requireSoundOnesToPass(step, [sample], reply);
}

function drawRun(step: Step, assay: Assay, share: number, weight = 4): Run {
  const { pick, chance } = step;
  return {
    assay,
    results: drawResults(step, assay, share),
    ...(chance(0.2) && { status: pick([1, 1, 1, 2, 3]) }),
    ...(assay !== "cannabinoids" && chance(0.15) && { dilution: pick([2, 100]) }),
    ...(assay === "cannabinoids" && { weight, ...(chance(0.05) && { servings: 5 }) }),
  };
}

/** Results for about this share of the assay's compounds, and for one at least. */
function drawResults({ pick, chance }: Step, assay: Assay, share: number): Result[] {
  const names = compoundsOf(assay).filter((name) => chance(COMPOUNDS[name].clean.length > 0 ? share : 0.07));
  return (names.length > 0 ? names : [compoundsOf(assay)[0]]).map((name) => {
    const { clean, troubled } = COMPOUNDS[name];
    return { name, ...pick(clean.length === 0 || chance(0.2) ? troubled : clean) };
  });
}

function payloadOf({ chance }: Step, { assay, results, dilution, status, weight, servings, batch }: Run) {
  const { units } = ASSAYS[assay];
  const [input_units, factor] = units === "ppm" && chance(0.2) ? ["ppb", 1000] : [units, 1];
  const text = (key: unknown) => (typeof key === "number" ? String(Number((key * factor).toFixed(6))) : key);
  return {
    info_fields: {
      input_units,
      report_units: units,
      status,
      extra_dilution: dilution,
      unit_weight: weight,
      servings_per_container: servings,
      analytical_batch_id: batch?.name,
    },
    compounds: results.map((result) =>
      Object.fromEntries(Object.entries(result).map(([key, value]) => [key, text(value)])),
    ),
  };
}

const orderedAssays = ({ details }: Sample) => details.packages.map((name) => PACKAGES[name].assay);

/** Now and then one that was not ordered. */
const pickAssay = ({ pick, chance }: Step, sample: Sample) =>
  pick(chance(0.1) ? (Object.keys(ASSAYS) as Assay[]) : orderedAssays(sample));

const fitsACell = (result: Result) =>
  Object.keys(result).length === 2 && result.finding !== "detected" && result.name !== "total_thc";

const isWithdrawn = ({ origin }: { origin: { wasPublished?: boolean } }) => origin.wasPublished;
