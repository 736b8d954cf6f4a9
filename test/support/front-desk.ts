import { ofLab } from "../../src/platform/database/scoped.ts";
import type { TestLab } from "./lab.ts";
import type { TestService } from "./service.ts";

export const FLOWER = { name: "Flower", type_id: 1 };
export const ofSample = (id: string, action = "") => `/v0/labs/sample/${id}${action && `/${action}`}`;
export const move = (lab: TestLab, id: string, action: string) =>
  lab.ok.post(`/v0/labs/order/${id}/status/${action}`);
export const idsOf = (samples: { id: string }[]) => samples.map(({ id }) => id);
export const queue = async (lab: TestLab, queue: string) =>
  idsOf((await lab.ok.get("/v0/labs/samples", { queue })).samples);

export async function newPackage(lab: TestLab, fields: object = {}): Promise<number> {
  const form = { name: "Package", test_type_ids: 7, ...fields };
  return (await lab.ok.post("/v0/labs/testpackages", form)).test_package.id;
}

export function clientWebhooks(service: TestService) {
  /** The types of the messages that were queued for a client's webhooks, oldest first. */
  async function heardBy(lab: TestLab, clientId: number): Promise<string[]> {
    const deliveries = ofLab(service.services.database.read, lab.id).selectFrom("deliveries").select("type");
    return (await deliveries.where("client_id", "=", clientId).orderBy("id").execute()).map(
      ({ type }) => type,
    );
  }

  /** The service itself stands in as the receiver, and refuses each message. */
  const listen = (client: TestLab["client"]) =>
    client.ok.post("/v0/clients/webhooks", { url: `${service.url}/healthz` });

  return { heardBy, listen };
}
