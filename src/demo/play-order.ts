import { getLab } from "../accounts/labs.ts";
import { BUILT_IN_CATALOG } from "../catalog/catalog.ts";
import { dayIn } from "../fields/dates.ts";
import type { Links } from "../files/links.ts";
import { moveOrder } from "../orders/change-order.ts";
import { createOrder } from "../orders/create-order.ts";
import type { OrderAction } from "../orders/statuses.ts";
import { samplesOfOrder } from "../samples/sample-rows.ts";
import { commitSubmission, prepareSubmission } from "../samples/submit.ts";
import type { Change } from "../writing/change.ts";
import { type CLIENTS, LAB, type PACKAGES } from "./demo-lab.ts";
import type { DemoOrder } from "./demo-orders.ts";
import type { Assays } from "./full-panel.ts";
import type { Assay } from "./made-up-rows.ts";

export interface DemoIds {
  clients: Record<keyof typeof CLIENTS, number>;
  packages: Record<keyof typeof PACKAGES, number>;
}

const DAY_MS = 86_400_000;

/** Days from the placing of an order to each thing that happens to it. */
const DAYS = { collected: -1, placed: 0, verified: 1, tested: 3, completed: 4, due: 7, amended: 9 };
type Step = keyof typeof DAYS;

const GENERAL = {
  signatory_name: "Demo Signatory",
  signatory_title: "Lab Director",
  footnote: "These results are made up.",
};

const catalog = { current: async () => BUILT_IN_CATALOG };

/** Takes an order as far as its stage, through the use cases that the API calls, each on its day in the past. */
export async function playOrder(change: Change, links: Links, ids: DemoIds, story: DemoOrder): Promise<void> {
  const moment = (step: Step) => new Date(Date.parse(change.now) + (DAYS[step] - story.daysAgo) * DAY_MS);
  const day = (step: Step) => dayIn(LAB.time_zone, moment(step));
  const lab = await getLab(change.db, change);
  const on = (step: Step): Change => ({ ...change, lab, now: moment(step).toISOString() });

  const order = await createOrder(on("placed"), {
    client_id: ids.clients[story.client],
    samples: story.samples.map((sample) => ({
      ...sample.fields,
      test_package_ids: [ids.packages[sample.package]],
      date_samples_collected: day("collected"),
      due_date: day("due"),
    })),
  });
  const sampleIds = (await samplesOfOrder(change.db, order)).map((row) => row.id);

  async function move(step: Step, action: OrderAction, message: string | null = null): Promise<void> {
    await moveOrder(on(step), links, order.id, action, message);
  }

  async function submit(
    step: Step,
    at: number,
    assays: Assays,
    general: Assay["info_fields"],
  ): Promise<void> {
    const dated = Object.entries(assays).map(([name, { info_fields, compounds }]) => [
      name,
      { info_fields: { ...info_fields, date_tested: day("tested") }, compounds },
    ]);
    const categories = { ...Object.fromEntries(dated), general: { info_fields: general } };
    const submission = { text: JSON.stringify({ categories }), publish: step === "amended" };
    const prepared = await prepareSubmission(change.db, catalog, change, sampleIds[at] ?? "", submission);
    await commitSubmission(on(step), links, prepared);
  }

  if (story.stage === "placed") return;
  if (story.stage === "canceled") return move("verified", "cancel", "The client withdrew the sample.");

  await move("verified", "verify");
  for (const [at, { results }] of story.samples.entries()) {
    if (results) await submit("tested", at, results, GENERAL);
  }
  if (story.stage === "in_progress") return;

  await move("completed", "complete");
  for (const [at, { amendment }] of story.samples.entries()) {
    if (amendment)
      await submit("amended", at, amendment.results, {
        ...GENERAL,
        amended: true,
        amended_notes: amendment.why,
      });
  }
}
