import { Webhook } from "standardwebhooks";
import { vi } from "vitest";
import type { Api } from "./api.ts";
import { startReceiver } from "./receiver.ts";

export const LOOPBACK = ["127.0.0.1/32"];

export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** A webhook of a lab or client, with a receiver behind it. */
export async function subscribe(owner: Api, events?: string, answer?: Parameters<typeof startReceiver>[0]) {
  const root = "code" in owner ? "/v0/labs" : "/v0/clients";
  const receiver = await startReceiver(answer);
  const { webhook } = await owner.ok.post(`${root}/webhooks`, {
    url: `${receiver.url}/hook?token=hush`,
    events,
  });
  const deliveries = async () =>
    (await owner.ok.get(`${root}/deliveries`, { webhook_id: webhook.id })).deliveries.reverse();

  return {
    ...receiver,
    webhook,
    path: `${root}/webhook/${webhook.id}`,
    /** Oldest first. */
    deliveries,
    delivery: async (id: number) => (await owner.ok.get(`${root}/delivery/${id}`)).delivery,
    /** Waits until nothing is pending, and gives what arrived as the standard's own library verifies it. */
    async settled(): Promise<any[]> {
      await eventually(async () => {
        if ((await deliveries()).some(({ state }) => state === "pending")) throw new Error("Still pending.");
      });
      return receiver.received.map(({ body, headers }) => new Webhook(webhook.secret).verify(body, headers));
    },
  };
}
