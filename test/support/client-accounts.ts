import { parse } from "csv-parse/sync";
import { publishSample } from "../../src/lab/publishing/publish.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { createWriter } from "../../src/platform/writer/writer.ts";
import { WRITER_HOOKS } from "../../src/store.ts";
import { ofSample } from "./front-desk.ts";
import { lead, type TestLab } from "./lab.ts";
import type { TestService } from "./service.ts";

export const [FLOWER_TYPE, VAPE_TYPE, DRINK_TYPE] = [1, 27, 35];
export const reason = "A made-up reason";

export const ofOrder = (id: string, action = "") =>
  `/v0/labs/order/${id.split(".")[0]}${action && `/${action}`}`;
export const faultsOf = async (reply: Promise<any>) => (await reply).body.error_details;
export const newRush = async (lab: TestLab): Promise<number> =>
  (await lab.ok.post("/v0/labs/priorities", { name: "Rush", turnaround_days: 1, surcharge_percent: "50" }))
    .priority.id;
export const editClient = (lab: TestLab, fields: any, id = lab.client.id) =>
  lab.ok.patch(`/v0/labs/client/${id}`, fields);
export const billed = async (lab: TestLab, query: object): Promise<any[]> =>
  parse(await lab.ok.get("/v0/labs/billing.csv", { month: "2024-03", ...query }), {
    columns: true,
    bom: true,
  });
export const place = (lab: TestLab, samples: object[], order: object = {}) =>
  lab.client.post("/v0/clients/order", {
    order: {
      samples: samples.map((sample) => ({ name: "Theirs", type_id: FLOWER_TYPE, ...sample })),
      ...order,
    },
  });

export function backdating(service: TestService) {
  return async function finish(lab: TestLab, id: string, day = "2024-03-10") {
    const { database, vault, links } = service.services;
    await lab.ok.post(ofSample(id, "test_results"), {
      test_results: { categories: lead(1), skip_coa: true },
    });
    await createWriter(database, vault, WRITER_HOOKS, () => new Date(day)).write(
      operatorOf(lab.id),
      async (change) => publishSample(change, links, id, {}),
    );
  };
}
