import { PASSWORD } from "../../support/people.ts";
import { isSoundDraft, withdraw } from "../changes.ts";
import { awaitsRelease } from "../holds.ts";
import type { Reply } from "../lab.ts";
import { assaysIn, figuresAsText, type Sample } from "../model.ts";
import {
  bystander,
  hasResults,
  isPublished,
  type Operations,
  PUBLISHERS,
  pickSample,
  reason,
  type Step,
} from "./operation.ts";

// No operation tells the model of a publication. The event `sample.published` does, whichever route caused it.

export const publishingOperations: Operations = {
  publishSample: {
    weight: 10,
    async run(step) {
      const sample = pickSample(step, hasResults);
      const assays = assaysIn(sample.results).map(([assay]) => assay);
      const part = assays.length > 1 && step.chance(0.5) ? step.pick(assays) : undefined;
      const fields = { sample_id: sample.id, categories: part, ...overriding(step) };
      const reply = await step.send(step.pick(PUBLISHERS), fields);
      if (!part) return requireSoundOnesToPass(step, [sample], reply);
      const { lab_data, queue } = reply.body.sample ?? {};
      if (queue === "awaiting_review" && lab_data.version !== sample.certificate?.version)
        sample.part = [part];
    },
  },

  publishSamples: {
    weight: 3,
    async run(step) {
      const samples = pickSeveral(step);
      const fields = { sample_ids: samples.map(({ id }) => id).join(), ...overriding(step) };
      const reply = await step.send(step.pick(PUBLISHERS), fields);
      // Publishing the first can change what holds the second, which the model learns only after the step.
      if (reply.ok) requireSoundOnesToPass(step, [samples[0]], { ...reply, body: reply.body.samples[0] });
    },
  },

  moveOrder: {
    weight: 6,
    async run(step) {
      const { model, pick, send } = step;
      const { order } = pickSample(step);
      const actions = order.isPlaced
        ? ["verify", "verify", "cancel"]
        : ["complete", "complete", "complete", "unverify", "revise", "cancel"];
      const action = order.isCanceled ? "uncancel" : pick(actions);
      const reply = await send(pick(PUBLISHERS), {
        id: order.id,
        action,
        ...(action === "complete" && overriding(step)),
      });
      if (reply.ok)
        Object.assign(order, { isCanceled: action === "cancel", isPlaced: action.startsWith("un") });
      const samples = model.samples.filter((each) => each.order === order && !each.isRejected);
      requireSoundOnesToPass(step, samples, reply);
    },
  },

  holdOrder: {
    weight: 2,
    async run(step) {
      const { order } = pickSample(step);
      if ((await step.send(step.pick(PUBLISHERS), { id: order.id, reason })).ok) order.isHeld = true;
    },
  },

  releaseOrder: {
    weight: 4,
    async run(step) {
      const { model, pick, send } = step;
      const { order } = pickSample(step, awaitsRelease);
      const fields = { id: order.id, reason: pick([undefined, reason]) };
      const { ok, body } = await send(pick(PUBLISHERS), fields);
      if (!ok) return;
      order.isHeld = false;
      order.wasReleasedUnpaid ||= model.payFirst.includes(order.client) && !order.isPaid;
      for (const { id, suspended } of fields.reason ? body.order.samples : []) {
        const { certificate } = model.samples.find((sample) => sample.id === id) ?? {};
        if (certificate && !suspended) certificate.goesAhead = true;
      }
    },
  },

  withdrawSample: {
    weight: 10,
    async run(step) {
      const sample = pickSample(step, isPublished);
      const keep_withdrawn = step.chance(0.2) || undefined;
      const { ok, body } = await step.send(step.pick(PUBLISHERS), {
        sample_id: sample.id,
        reason,
        keep_withdrawn,
      });
      if (ok) withdraw(sample, keep_withdrawn === true && body.sample.lab_data_draft !== null);
    },
  },

  approveSample: {
    weight: 2,
    async run(step) {
      const sample = pickSample(step, hasResults);
      const who = step.pick(["reviewer", "admin"]);
      if (!(await step.send(who, { sample_id: sample.id, password: PASSWORD })).ok) return;
      approve(sample);
    },
  },

  approveSamples: {
    weight: 1,
    async run(step) {
      const samples = pickSeveral(step);
      const fields = { sample_ids: samples.map(({ id }) => id).join(), password: PASSWORD };
      const { body } = await step.send(step.pick(["reviewer", "admin"]), fields);
      for (const [at, sample] of samples.entries()) if (body.samples?.[at].success) approve(sample);
    },
  },

  repairCertificate: bystander(
    ({ id, certificate }) => ({ sample_id: id, n: certificate?.version ?? 1 }),
    isPublished,
  ),

  // No upgrade has marked anything here, so it must refuse, and above all end no suspension.
  letSamplesStand: {
    ...bystander(({ id }) => ({ sample_ids: id, reason }), isPublished),
    isAlwaysRefused: true,
  },
};

function pickSeveral(step: Step): Sample[] {
  return [...new Set([pickSample(step, hasResults), pickSample(step), pickSample(step, hasResults)])];
}

function approve(sample: Sample): void {
  for (const [assay, own] of assaysIn(sample.results)) sample.approved[assay] = figuresAsText(own);
}

/** Mostly no reason, and sometimes one of only spaces, which is none. */
export function overriding({ pick }: Step) {
  return { override_reason: pick([undefined, undefined, undefined, undefined, "  ", reason, reason]) };
}

export function requireSoundOnesToPass({ model }: Step, samples: Sample[], { body }: Reply): void {
  if (body.error_code === "publication_held" && samples.every((sample) => isSoundDraft(model, sample)))
    throw new Error(`A sound sample was held: ${body.error_message}`);
}
