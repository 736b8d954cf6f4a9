import {
  bystander,
  isPublished,
  type Operation,
  type Operations,
  PUBLISHERS,
  pickSample,
  reason,
} from "./operation.ts";

// None of these may change a verdict. What they send is checked when the sequence ends.

export const filingOperations: Operations = {
  fileSample: { ...bystander(({ id }) => ({ sample_id: id }), isPublished), weight: 5 },
  markFiled: marking(true),
  reopenFiling: marking(false),

  giveFilingQuantities: {
    weight: 4,
    async run(step) {
      const { id: sample_id } = pickSample(step, isPublished);
      const { filing } = await step.lab.must("getFiling", { sample_id });
      const { name } = step.pick<{ name: string }>(filing.quantities);
      await step.send(step.pick(PUBLISHERS), { sample_id, quantities: { [name]: "0.1" } });
    },
  },

  editMetrc: {
    weight: 1,
    run({ send, putBack }) {
      putBack({ auto_file: false });
      return send("admin", { auto_file: true });
    },
  },

  resendDelivery: {
    weight: 2,
    async run(step) {
      const filters = { sample_id: pickSample(step, isPublished).id, type: "regulator_report.ready" };
      const { deliveries } = await step.lab.must("listDeliveries", filters);
      await step.send("admin", { id: step.pick<{ id: number }>(deliveries).id });
    },
  },
};

function marking(isFiled: boolean): Operation {
  return {
    weight: isFiled ? 2 : 1,
    async run(step) {
      const { id, certificate } = pickSample(step, isPublished);
      const { ok } = await step.send(step.pick(PUBLISHERS), { sample_id: id, note: reason });
      if (ok && certificate) certificate.isFiled = isFiled;
    },
  };
}
