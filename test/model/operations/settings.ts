import { changePackage } from "../changes.ts";
import { CLIENTS, limitEntries, METHODS } from "../lab.ts";
import { LONG_AGO, PACKAGES } from "../menu.ts";
import { todaysPackages } from "../model.ts";
import { isStarted } from "./batches.ts";
import { type Operation, type Operations, pickSample, type Step } from "./operation.ts";

const SETTINGS = [
  "require_review",
  "require_approval",
  "require_batches",
  "hold_on_checks",
  "total_thc_includes_d8",
  "print_qc",
  "release_after_filing",
  "release_after_filing",
];

export const settingOperations: Operations = {
  editLab: {
    weight: 3,
    async run({ model, pick, send, putBack }) {
      const setting = pick(SETTINGS);
      putBack({ [setting]: false });
      if ((await send("admin", { [setting]: true })).ok) model.settings.add(setting);
    },
  },

  editLimitSet: {
    weight: 4,
    async run(step) {
      const { lab, model, pick, send, putBack } = step;
      const name = pickPackage(step);
      const [id, usual] = [lab.ids[`${name} limits`], PACKAGES[name]];
      if (Object.keys(todaysPackages(model)[name].limits).length === 0) return;
      const factor = pick([0.1, 0.5, 1, 4]);
      const limits = Object.fromEntries(
        Object.entries(usual.limits).map(([key, limit]) => [key, scaled(limit, factor)]),
      );
      const change = { limits, isExpired: factor === 1 };
      putBack({ id, limits: limitEntries(usual) });
      if ((await send("admin", { id, limits: limitEntries({ ...usual, ...change }) })).ok)
        changePackage(model, name, change);
    },
  },

  confirmLimitSet: {
    weight: 1,
    async run(step) {
      const name = pickPackage(step);
      const { ok } = await step.send("admin", { id: step.lab.ids[`${name} limits`] });
      if (ok) changePackage(step.model, name, { isExpired: false });
    },
  },

  editTestPackage: {
    weight: 1,
    async run(step) {
      const { lab, model, send, putBack } = step;
      const name = pickPackage(step);
      putBack({ id: lab.ids[name], limit_set_ids: lab.ids[`${name} limits`] });
      if ((await send("admin", { id: lab.ids[name], limit_set_ids: "" })).ok)
        changePackage(model, name, { limits: {}, oldLimits: {}, lods: {}, isExpired: false });
    },
  },

  // The model ignores it: wording and digits must never move a verdict.
  editReportFormat: {
    weight: 1,
    async run({ lab, pick, send, putBack }) {
      const id = lab.ids.format;
      putBack({ id, heading: "", assays: {} });
      await send("admin", { id, heading: "Tested", assays: { metals: { digits: pick([0, 4]) } } });
    },
  },

  editMethod: {
    weight: 3,
    async run({ lab, model, pick, send, putBack }) {
      const { assay } = pick(model.batches);
      const [id, { rules }] = [lab.ids[`${assay} method`], METHODS[`${assay} method`]];
      putBack({ id, rules });
      if (!(await send("admin", { id, rules: [{ ...rules[0], low: "1" }] })).ok) return;
      model.lenientMethods.push(assay);
      // A batch that has controls keeps the rules that it began under.
      for (const batch of model.batches)
        if (batch.assay === assay && !isStarted(batch)) batch.isLenient = true;
    },
  },

  editInstrument: renewing("instrument"),
  editLot: renewing("lot"),

  editClient: {
    weight: 3,
    async run({ lab, model, pick, chance, send, putBack }) {
      const [name, hold_until_paid] = [pick([CLIENTS[0], ...CLIENTS]), chance(0.7)];
      putBack({ id: lab.ids[name], name, hold_until_paid: false });
      const fields = { id: lab.ids[name], name: pick([name, `${name} and sons`]), hold_until_paid };
      if (!(await send("key", fields)).ok) return;
      model.payFirst = [
        ...model.payFirst.filter((other) => other !== name),
        ...(hold_until_paid ? [name] : []),
      ];
    },
  },
};

/** A later date excuses no batch that has been run already. */
function renewing(name: string): Operation {
  return {
    weight: 1,
    async run({ lab, model, send, putBack }) {
      putBack({ id: lab.ids[name], valid_until: LONG_AGO });
      if (!(await send("admin", { id: lab.ids[name], valid_until: "2099-01-01" })).ok) return;
      model.overdue = model.overdue.filter((each) => each !== name);
      for (const batch of model.batches) {
        if (!batch.overdue.includes(name) || isStarted(batch)) continue;
        batch.overdue = [];
        for (const sample of model.samples) sample.isUnsure = true;
      }
    },
  };
}

const pickPackage = (step: Step) => step.pick(pickSample(step).details.packages);

const scaled = (limit: number, factor: number) => Number((limit * factor).toFixed(4));
