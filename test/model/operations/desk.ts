import { addSample, editDetails, logAgain } from "../changes.ts";
import { CLIENTS } from "../lab.ts";
import { LONG_AGO, PACKAGES } from "../menu.ts";
import type { Details, Model, Sample } from "../model.ts";
import {
  bystander,
  clientOf,
  isOpenToClient,
  type Operation,
  type Operations,
  PUBLISHERS,
  pickSample,
  reason,
  STAFF,
  type Step,
} from "./operation.ts";

const MOST_SAMPLES = 3;
const GUMMY = { name: "Gummy", type_id: 31, units_per_serving: "1" };

export const deskOperations: Operations = {
  createOrder: {
    weight: 1,
    async run(step) {
      const { lab, model, pick, send } = step;
      if (model.samples.length >= MOST_SAMPLES) return;
      const { details, replicateOf, fields } = drawSample(step, true);
      const order = { client_id: lab.ids[CLIENTS[0]], status_id: pick([2, 3, 3]), samples: [fields] };
      const { ok, body } = await send(pick(STAFF), { order });
      if (ok) addOrder(model, body.order, details).replicateOf = replicateOf;
    },
  },

  createOwnOrder: {
    weight: 1,
    async run(step) {
      const { model, send } = step;
      if (model.samples.length >= MOST_SAMPLES) return;
      const { details, fields } = drawSample(step, false);
      const { ok, body } = await send(clientOf(step, CLIENTS[0]), { order: { samples: [fields] } });
      if (ok) addOrder(model, body.order, details);
    },
  },

  orderManifest: {
    weight: 1,
    async run({ lab, model, pick, send }) {
      if (model.samples.length >= MOST_SAMPLES) return;
      const [name, client] = [pick(Object.keys(PACKAGES)), CLIENTS[0]];
      lab.metrc.ship([{ batches: [name], ShipmentPackageState: "Accepted" }]);
      await lab.must("pollManifests", {});
      const { manifests } = await lab.must("listManifests", { limit: 1 });
      const { ok, body } = await send(pick(STAFF), { id: manifests[0].id, client_id: lab.ids[client] });
      if (!ok) return;
      // The model takes a serving for one unit, which no manifest says.
      await lab.must("editSample", { sample_id: body.order.samples[0].id, units_per_serving: 1 });
      addOrder(model, body.order, { packages: [name], servings: null, received: null });
    },
  },

  addSamples: addingSample(false),
  addOwnSamples: addingSample(true),

  editSample: {
    weight: 12,
    async run(step) {
      const { model, pick, send } = step;
      const sample = pickSample(step);
      const edit = (fields: object) => send(pick(STAFF), { sample_id: sample.id, ...fields });
      const kind = pick(["detail", "detail", "detail", "detail", "name", "lot"]);
      if (kind === "name") return edit({ name: pick(["Gummy", "Chew"]) });
      if (kind === "lot") {
        const primary = sample.replicateOf
          ? undefined
          : pick(model.samples.filter((each) => each !== sample));
        if (!(await edit({ replicate_of: primary?.id ?? "" })).ok) return;
        sample.replicateOf = primary;
        return leaveLotsUnsure(step);
      }
      const { change, fields } = drawEdit(step, sample);
      if ((await edit(fields)).ok) editDetails(model, sample, change);
    },
  },

  editOwnSample: {
    weight: 12,
    async run(step) {
      const { model, chance, send } = step;
      const sample = pickSample(step, isOpenToClient);
      const { change, fields } = chance(0.5) ? drawEdit(step, sample) : drawPackages(step, sample);
      // The day of receipt that a client states counts for nothing.
      const { received: _, ...counted } = change as Partial<Details>;
      if ((await send(clientOf(step, sample.order.client), { sample_id: sample.id, ...fields })).ok)
        editDetails(model, sample, counted, true);
    },
  },

  correctSample: {
    weight: 5,
    async run(step) {
      const sample = pickSample(step);
      const { change, fields } = drawPackages(step, sample);
      const { ok } = await step.send(step.pick(STAFF), { sample_id: sample.id, reason, ...fields });
      if (ok) editDetails(step.model, sample, change);
    },
  },

  receiveSample: receiving("sample_id"),
  receiveSamples: receiving("sample_ids"),

  rejectSample: {
    weight: 2,
    async run(step) {
      const sample = pickSample(step, (each) => !each.certificate);
      if ((await step.send(step.pick(STAFF), { sample_id: sample.id, reason })).ok) sample.isRejected = true;
    },
  },

  restoreSample: {
    weight: 8,
    async run({ model, pick, send }) {
      const sample = pick(model.samples.filter(({ isRejected }) => isRejected));
      if ((await send(pick(STAFF), { sample_id: sample.id, reason })).ok) sample.isRejected = false;
    },
  },

  logSampleAgain: {
    weight: 5,
    async run(step) {
      const { lab, model, pick, send } = step;
      if (model.samples.length > MOST_SAMPLES) return;
      const [old, regulator_sample_id] = [pickSample(step, (each) => !each.certificate), lab.newTag()];
      const { ok, body } = await send(pick(STAFF), { sample_id: old.id, reason, regulator_sample_id });
      if (ok) logAgain(model, old, body.sample.id);
    },
  },

  correctOrder: {
    weight: 1,
    async run(step) {
      const { order } = pickSample(step);
      const client = CLIENTS.find((name) => name !== order.client) as string;
      const { ok } = await step.send(step.pick(PUBLISHERS), {
        id: order.id,
        client_id: step.lab.ids[client],
        reason,
      });
      if (ok) Object.assign(order, { client, wasReleasedUnpaid: false });
    },
  },

  cancelOwnOrder: {
    weight: 2,
    async run(step) {
      const sample = pickSample(step, isOpenToClient);
      if ((await step.send(clientOf(step, sample.order.client), { id: sample.order.id })).ok)
        sample.order.isCanceled = true;
    },
  },

  // An order's last sample cannot be taken off, so the client mostly adds one first.
  removeOwnSample: {
    weight: 3,
    async run(step) {
      const { lab, model, send } = step;
      const sample = pickSample(step, isOpenToClient);
      const [{ order }, who] = [sample, clientOf(step, sample.order.client)];
      if (model.samples.length < MOST_SAMPLES) {
        const { details, fields } = drawSample(step, false);
        const { ok, body } = await lab.call(who, "addOwnSamples", { id: order.id, samples: [fields] });
        if (ok) addSample(model, body.order.samples.at(-1).id, order, details);
      }
      if ((await send(who, { sample_id: sample.id })).ok) sample.isRejected = true;
    },
  },

  markOrdersPaid: {
    weight: 1,
    async run(step) {
      const [{ order }, paid] = [pickSample(step), step.chance(0.7)];
      if ((await step.send(step.pick(STAFF), { order_ids: order.id, paid })).ok) order.isPaid = paid;
    },
  },

  editOwnOrder: {
    weight: 2,
    run(step) {
      const sample = pickSample(step, isOpenToClient);
      return step.send(clientOf(step, sample.order.client), {
        id: sample.order.id,
        comments: "Please hurry",
        ...drawTerms(step),
      });
    },
  },

  editOrder: {
    weight: 2,
    async run(step) {
      const [{ order }, paid] = [pickSample(step), step.chance(0.7)];
      if (
        (
          await step.send(step.pick(STAFF), {
            id: order.id,
            comments: "Called the client",
            paid,
            ...drawTerms(step),
          })
        ).ok
      )
        order.isPaid = paid;
    },
  },
  recordCustody: bystander(({ id }) => ({ sample_id: id, event: "moved", location: "Shelf 2" })),
  recordCustodyOfSamples: bystander(({ id }, { pick }) => ({
    sample_ids: id,
    event: pick(["moved", "moved", "moved", "disposed"]),
    location: "Shelf 3",
  })),
};

/** The model is told nothing: neither a priority nor a license may move a verdict. */
function drawTerms({ lab, pick }: Step) {
  return pick([
    {},
    {},
    { priority_id: lab.ids.rush },
    { license_id: lab.ids.license },
    { priority_id: "", license_id: "" },
  ]);
}

function addOrder(model: Model, { id, status_id, samples }: any, details: Details): Sample {
  return addSample(model, samples[0].id, { id, client: CLIENTS[0], isPlaced: status_id === 2 }, details);
}

function addingSample(byClient: boolean): Operation {
  return {
    weight: 3,
    async run(step) {
      const { model, pick, send } = step;
      if (model.samples.length >= MOST_SAMPLES) return;
      const { order } = pickSample(step, byClient ? isOpenToClient : undefined);
      const { details, replicateOf, fields } = drawSample(step, !byClient);
      const who = byClient ? clientOf(step, order.client) : pick(STAFF);
      const { ok, body } = await send(who, { id: order.id, samples: [fields] });
      if (ok) addSample(model, body.order.samples.at(-1).id, order, details).replicateOf = replicateOf;
    },
  };
}

function receiving(field: string): Operation {
  return {
    weight: 1,
    async run(step) {
      const { model, pick, chance, send } = step;
      const [sample, date_received] = [pickSample(step), chance(0.5) ? LONG_AGO : undefined];
      const { ok, body } = await send(pick(STAFF), { [field]: sample.id, date_received });
      const isKept =
        ok && body.warnings.some(({ code }) => ["date_received_kept", "sample_skipped"].includes(code));
      if (ok && date_received && !isKept) editDetails(model, sample, { received: "long ago" });
    },
  };
}

/** A further sample is mostly tested like the first, and the lab often makes it a field replicate. */
function drawSample({ lab, model, pick, chance }: Step, byLab: boolean) {
  const [first] = model.samples;
  const usual = [["metals"], ["edible"], ["metals"], ["edible"], ["pesticides"], ["metals", "edible"]];
  const packages =
    first?.details.packages ?? pick([...usual, ["laxMetals", "microbials"], ["laxEdible", "pesticides"]]);
  const details: Details = { packages, servings: pick([10, 10, 10, 10, 20, 20, null]), received: null };
  const replicateOf = byLab && first && chance(0.7) ? (first.replicateOf ?? first) : undefined;
  const fields = {
    ...GUMMY,
    servings_per_container: details.servings?.toString(),
    test_package_ids: packages.map((name) => lab.ids[name]),
    regulator_sample_id: lab.newTag(),
    replicate_of: replicateOf?.id,
  };
  return { details, replicateOf, fields };
}

/** Mostly an edit of the detail that the sample's verdict rests on. */
function drawEdit({ pick, chance }: Step, { details }: Sample) {
  const isEdible = details.packages.some((name) => PACKAGES[name].assay === "cannabinoids");
  if (chance(isEdible ? 0.9 : 0.2)) {
    const servings = pick([5, 10, 10, 20, 20, 60, null]);
    return { change: { servings }, fields: { servings_per_container: servings ?? "" } };
  }
  const received = pick(["long ago", "today"] as const);
  const date_received = received === "today" ? new Date().toISOString().slice(0, 10) : LONG_AGO;
  return { change: { received }, fields: { date_received } };
}

/** Adds a package, takes one off, or swaps one for another of the same test. */
function drawPackages({ lab, pick, chance }: Step, { details }: Sample) {
  const all = Object.keys(PACKAGES);
  const isOfOrderedTest = (name: string) =>
    details.packages.some((had) => PACKAGES[had].assay === PACKAGES[name].assay);
  const name = pick(chance(0.7) ? all.filter(isOfOrderedTest) : all);
  const others = details.packages.filter((had) => PACKAGES[had].assay !== PACKAGES[name].assay);
  const packages = (details.packages.includes(name) ? others : [...others, name]).sort();
  return { change: { packages }, fields: { test_package_ids: packages.map((each) => lab.ids[each]).join() } };
}

/** To leave a lot can lift a verdict, and the model does not follow which. */
function leaveLotsUnsure({ model }: Step): void {
  for (const sample of model.samples) sample.isUnsure = true;
}
