import { joinBatch } from "../changes.ts";
import { METHODS } from "../lab.ts";
import { ASSAYS, compoundsOf, PACKAGES } from "../menu.ts";
import type { Batch, Result, Sample } from "../model.ts";
import {
  type Operation,
  type Operations,
  PUBLISHERS,
  pickSample,
  reason,
  STAFF,
  type Step,
} from "./operation.ts";

/** What the control sample holds of each compound. */
const EXPECTED = 0.5;

export const batchOperations: Operations = {
  createBatch: {
    weight: 5,
    async run(step) {
      const { lab, model, pick, chance, send } = step;
      const first = pickSample(step);
      const { assay } = PACKAGES[pick(first.details.packages)];
      const method =
        assay === "metals" && chance(0.45) ? pick(["duplicate method", "CCV method"]) : `${assay} method`;
      if (!(method in METHODS)) return;
      const isOrdered = ({ details }: Sample) =>
        details.packages.some((name) => PACKAGES[name].assay === assay);
      const samples = model.samples.filter(
        (each) => each === first || (!each.isRejected && chance(isOrdered(each) ? 0.6 : 0.03)),
      );
      const analyst = chance(0.08) ? pick(["Ben", "Cy"]) : "Ana";
      const old = chance(0.15) ? pick(["instrument", "lot"]) : undefined;
      const { ok, body } = await send(pick(STAFF), {
        method_id: lab.ids[method],
        analyst,
        sample_ids: samples.map(({ id }) => id).join(),
        ...(old && { [old === "lot" ? "lot_ids" : "instrument_id"]: lab.ids[old] }),
      });
      if (!ok) return;
      const batch: Batch = {
        id: body.batch.id,
        name: body.batch.name,
        assay,
        lcs: {},
        needsDuplicate: method === "duplicate method",
        needsCcvs: method === "CCV method",
        ccvs: [],
        unbracketed: [],
        isUnauthorized: analyst !== "Ana",
        used: old,
        isLenient: model.lenientMethods.includes(assay),
        overdue: model.overdue.filter((name) => name === old),
      };
      model.batches.push(batch);
      for (const sample of samples) joinBatch(sample, batch);
    },
  },

  editBatch: {
    weight: 8,
    async run(step) {
      const { model, pick, send } = step;
      const batch = pick(model.batches);
      const sample = pickSample(step, ({ batches }) => !batches.includes(batch) || !isStarted(batch));
      const others = membersOf(step, batch).filter((each) => each !== sample);
      const leaves = sample.batches.includes(batch);
      const sample_ids = [...others, ...(leaves ? [] : [sample])].map(({ id }) => id).join();
      if (!(await send(pick(STAFF), { id: batch.id, sample_ids })).ok) return;
      if (leaves) sample.batches = sample.batches.filter((each) => each !== batch);
      else joinBatch(sample, batch);
    },
  },

  recordControl: {
    weight: 12,
    async run(step) {
      const { model, pick, chance, send } = step;
      const batch = pick([...model.batches, ...model.batches.slice(-1)]);
      const hasLcs = isStarted(batch);
      const record = (kind: string, results: object[], more: object) =>
        send(pick(STAFF), { id: batch.id, kind, units: ASSAYS[batch.assay].units, results, ...more });

      if (batch.needsDuplicate && hasLcs && chance(0.8)) {
        const parent = batch.duplicate?.parent ?? pick(membersOf(step, batch));
        const found = pick<Omit<Result, "name">>([
          { value: 0.1 },
          { value: 0.45 },
          { finding: "above_uloq", max: 1.2 },
        ]);
        const sent = { name: "lead", ...found, value: found.value?.toString(), max: found.max?.toString() };
        const more = { sample_id: parent.id, reason: batch.duplicate && reason };
        if ((await record("duplicate", [sent], more)).ok)
          batch.duplicate = { parent, result: { name: "lead", ...found } };
        return;
      }
      const names = compoundsOf(batch.assay).filter((name) => name !== "total_thc");
      const found = recoveries(step, chance(0.1) ? names.slice(0, 1) : names);
      const results = Object.entries(found).map(([name, value]) => ({ name, value: String(value) }));
      if ((await record("lcs", results, { reason: hasLcs ? reason : undefined })).ok) recordLcs(batch, found);
    },
  },

  acceptBatch: {
    weight: 6,
    async run({ model, pick, send }) {
      const batch = pick(model.batches);
      if (!(await send(pick(PUBLISHERS), { id: batch.id, reason })).ok) return;
      batch.wasAccepted = true;
      for (const name in batch.lcs) if (batch.lcs[name] === "bad") batch.lcs[name] = "excused";
    },
  },

  invalidateBatch: {
    weight: 8,
    async run({ model, pick, send }) {
      const batch = pick(model.batches);
      if ((await send(pick(PUBLISHERS), { id: batch.id, reason })).ok) batch.isInvalid = true;
    },
  },

  invalidateBatchesOfInstrument: recalling("instrument"),
  invalidateBatchesOfLot: recalling("lot"),

  editControl: {
    weight: 4,
    async run({ lab, model, pick, chance, send }) {
      const batch = pick(model.batches);
      const failed = batch.ccvs.find(({ isBad }) => isBad);
      if (!failed || chance(0.2)) {
        const { qc } = (await lab.must("getBatch", { id: batch.id })).batch;
        return send(pick(STAFF), {
          id: batch.id,
          control_id: pick<{ id: number }>(qc).id,
          charted: false,
          reason,
        });
      }
      const fields = { id: batch.id, control_id: pick(batch.ccvs).id, rerun_of: failed.id, reason };
      if ((await send(pick(STAFF), fields)).ok) failed.isBad = false;
    },
  },
};

function recalling(name: string): Operation {
  return {
    weight: 3,
    async run({ lab, model, pick, send }) {
      const batches = model.batches.filter(({ used }) => used === name);
      // Earlier sequences have used it too.
      const batch_ids = batches.map(({ id }) => id).join();
      if (!(await send(pick(PUBLISHERS), { id: lab.ids[name], batch_ids, reason })).ok) return;
      for (const batch of batches) batch.isInvalid = true;
    },
  };
}

/** The rows of the CCVs that stand before and after a file's sample. Now and then one fails, or is missing. */
export function drawCcvs({ chance, number }: Step, batch: Batch | undefined, compounds: number) {
  const side = (label: string) => {
    const row = [`CCV-${number}${label}`, ...Array(compounds).fill(chance(0.15) ? 0.1 : EXPECTED)];
    return batch?.needsCcvs && chance(0.8) ? [row] : [];
  };
  return { before: side("a"), after: side("b") };
}

/** `qc` is what the batch has after the import. */
export function recordCcvs(
  batch: Batch,
  sample: Sample,
  compounds: string[],
  { before, after }: ReturnType<typeof drawCcvs>,
  qc: { id: number; label: string }[],
): void {
  const rows = [...before, ...after];
  if (rows.length === 0) return;
  for (const [name, value] of rows)
    batch.ccvs.push({ id: qc.find(({ label }) => label === name)?.id as number, isBad: value !== EXPECTED });
  batch.unbracketed = [
    ...batch.unbracketed.filter((place) => place.sample !== sample || !compounds.includes(place.compound)),
    ...(rows.length < 2 ? compounds.map((compound) => ({ sample, compound })) : []),
  ];
}

/** What a run of the control sample finds. No two runs find the same, so none is taken for an earlier one. */
export function recoveries({ chance, number }: Step, names: string[]): Record<string, number> {
  const recovery = () => (chance(0.1) ? 0.2 : 0.9) + number / 1000;
  return Object.fromEntries(names.map((name) => [name, Number((EXPECTED * recovery()).toFixed(4))]));
}

export function recordLcs(batch: Batch, found: Record<string, number>): void {
  for (const [name, value] of Object.entries(found))
    batch.lcs[name] = value / EXPECTED >= 0.7 ? "good" : batch.isLenient ? "excused" : "bad";
}

export const isStarted = ({ lcs }: Batch) => Object.keys(lcs).length > 0;

const membersOf = ({ model }: Step, batch: Batch): Sample[] =>
  model.samples.filter(({ batches }) => batches.includes(batch));
