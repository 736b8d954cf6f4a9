import type { Links } from "../lab/attachments/links.ts";
import { completeOrder } from "../lab/publishing/complete-order.ts";
import { publishSample } from "../lab/publishing/publish.ts";
import { holdOrder } from "../lab/publishing/release/release-order.ts";
import { editSample } from "../lab/samples/edit-sample.ts";
import { moveOrder } from "../lab/samples/orders/change-order.ts";
import { createOrder } from "../lab/samples/orders/create-order.ts";
import { getSampleRow, samplesOfOrder } from "../lab/samples/sample-rows.ts";
import { commitSubmission, prepareSubmission } from "../lab/submissions/submit.ts";
import type { Work } from "../platform/writer/change.ts";
import { BUILT_IN_CATALOG } from "../rules/catalog/catalog.ts";
import { dayIn } from "../rules/dates.ts";
import type { OrderAction } from "../rules/samples/order-statuses.ts";
import { type CLIENTS, LAB, type PACKAGES, SIGNATORY } from "./demo-lab.ts";
import type { DemoOrder } from "./demo-orders.ts";
import type { Assays } from "./full-panel.ts";
import type { Assay } from "./made-up-rows.ts";

export interface DemoIds {
  clients: Record<keyof typeof CLIENTS, number>;
  packages: Record<keyof typeof PACKAGES, number>;
}

/** One thing that happened in the demo's past. */
export interface Step {
  at: Date;
  work: Work<unknown>;
}

/** Days from the placing of an order to each thing that happens to it. */
const DAYS = { collected: -1, placed: 0, verified: 1, tested: 3, completed: 4, due: 7, amended: 9 };
type Milestone = keyof typeof DAYS;

const GENERAL = {
  signatory_name: SIGNATORY,
  signatory_title: "Lab Director",
  footnote: "These results are made up.",
};

const catalog = { current: async () => BUILT_IN_CATALOG };

export function daysAgo(days: number): Date {
  return new Date(Date.now() - days * 86_400_000);
}

/** The steps that take an order as far as its stage, each by the use case that the API would call. */
export function stepsOf(story: DemoOrder, orderNumber: number, ids: DemoIds, links: Links): Step[] {
  const moment = (milestone: Milestone) => daysAgo(story.daysAgo - DAYS[milestone]);
  const day = (milestone: Milestone) => dayIn(LAB.time_zone, moment(milestone));
  let made = { orderId: "", sampleIds: [] as string[] };

  const place: Step = {
    at: moment("placed"),
    async work(change) {
      const samples = story.samples.map((sample, index) => ({
        ...sample.fields,
        regulator_sample_id: `DEMO-TAG-${1000 + 10 * orderNumber + index}`,
        test_package_ids: [ids.packages[sample.package]],
        date_samples_collected: day("collected"),
        due_date: day("due"),
      }));
      const order = await createOrder(change, { client_id: ids.clients[story.client], samples });
      if (story.hold) await holdOrder(change, order.id, story.hold.reason, story.hold.message);
      made = { orderId: order.id, sampleIds: (await samplesOfOrder(change.db, order)).map(({ id }) => id) };
    },
  };

  const move = (milestone: Milestone, action: OrderAction, message: string | null = null): Step => ({
    at: moment(milestone),
    work: (change) =>
      action === "complete"
        ? completeOrder(change, links, made.orderId, message, { override_reason: story.override_reason })
        : moveOrder(change, made.orderId, action, message),
  });

  const submit = (milestone: Milestone, index: number, assays: Assays, general = {}): Step => ({
    at: moment(milestone),
    async work(change) {
      const text = payloadOf(assays, day("tested"), { ...GENERAL, ...general });
      const submission = { text };
      const prepared = await prepareSubmission(
        change.db,
        catalog,
        change,
        made.sampleIds[index] ?? "",
        submission,
      );
      const { sample } = await commitSubmission(change, prepared);
      if (milestone === "amended" || story.samples[index]?.goesAhead)
        await publishSample(change, links, sample.id);
    },
  });

  const drafts = story.samples.flatMap(({ results }, index) =>
    results ? submit("tested", index, results) : [],
  );
  const amendments = story.samples.flatMap(({ amendment }, index) =>
    amendment
      ? submit("amended", index, amendment.results, { amended: true, amended_notes: amendment.why })
      : [],
  );
  const laterEdits = story.samples.flatMap(({ laterEdit: values }, index): Step[] => {
    if (!values) return [];
    const work: Step["work"] = async (change) =>
      editSample(change, await getSampleRow(change.db, change, made.sampleIds[index] ?? ""), {
        values,
        errors: {},
      });
    return [move("amended", "revise"), { at: moment("amended"), work }, move("amended", "complete")];
  });
  const tested = [place, move("verified", "verify"), ...drafts];
  return {
    placed: [place],
    canceled: [place, move("verified", "cancel", "The client withdrew the sample.")],
    in_progress: tested,
    completed: [...tested, move("completed", "complete"), ...amendments, ...laterEdits],
  }[story.stage];
}

function payloadOf(assays: Assays, date_tested: string, general: Assay["info_fields"]): string {
  const dated = Object.entries(assays).map(([name, { info_fields, compounds }]) => [
    name,
    { info_fields: { ...info_fields, date_tested }, compounds },
  ]);
  return JSON.stringify({ categories: { ...Object.fromEntries(dated), general: { info_fields: general } } });
}
