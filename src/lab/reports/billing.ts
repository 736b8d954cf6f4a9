import { Readable } from "node:stream";
import { z } from "zod";
import { BYTE_ORDER_MARK, csvRow } from "../../platform/csv.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { monthOf } from "../../rules/dashboard/period.ts";
import { dayIn } from "../../rules/dates.ts";
import { sumOfPrices } from "../../rules/samples/prices.ts";
import { getLab } from "../accounts/labs.ts";
import { clientProfile, labProfile } from "../accounts/profile.ts";
import { isClientWork } from "../samples/purpose.ts";
import { scan, timesOf } from "./scan.ts";

const HEADER =
  "client_id,client_name,client_license_number,client_email,order_id,sample_id,sample_name,date_finished,package,price,withdrawn";

/** A line for each package of each sample, with a client's lines together. */
async function finishedWork(db: Db, labId: number, zone: string, month: string): Promise<string[]> {
  const samples = ofLab(db, labId)
    .selectFrom("samples")
    .innerJoin("clients", "clients.id", "samples.client_id")
    .select(["samples.id", "seq", "order_id", "client_id", "profile", "fields", "finished_at"])
    .select(["test_packages", "prices", "published_version"])
    .where(isClientWork("samples"))
    .$narrowType<{ finished_at: string }>();

  const byClient = new Map<number, { name: string; csv: string }>();
  for await (const page of scan(samples, ["finished_at", "seq"], timesOf(monthOf(month), zone))) {
    for (const sample of page) {
      const { name, license_number, email } = clientProfile(sample);
      const client = byClient.get(sample.client_id) ?? { name, csv: "" };
      byClient.set(sample.client_id, client);
      const about = [
        sample.order_id,
        sample.id,
        fromJson(sample.fields).name,
        dayIn(zone, sample.finished_at),
      ];
      const [packages, prices] = [fromJson(sample.test_packages), fromJson(sample.prices)];
      for (const ordered of packages.length > 0 ? packages : [null]) {
        const price = ordered && prices[ordered.id];
        const charge = [ordered?.name, price && sumOfPrices([price]), sample.published_version === null];
        client.csv += csvRow([sample.client_id, name, license_number, email, ...about, ...charge]);
      }
    }
  }
  return [...byClient.values()].sort((a, b) => a.name.localeCompare(b.name)).map(({ csv }) => csv);
}

export const billingRoute: Route = downloadRoute({
  name: "exportBilling",
  method: "GET",
  path: "/v0/labs/billing.csv",
  tag: "Dashboard",
  summary: "Download a month's finished work by client, as CSV",
  description: "A sample is in one month only, at the prices that held when it was ordered.",
  permission: "read",
  query: {
    month: z
      .string()
      .regex(/^20\d\d-(0[1-9]|1[0-2])$/, "Write a month as YYYY-MM.")
      .describe("In the lab's time zone; this month by default")
      .optional(),
  },
  download: "text/csv; charset=utf-8",
  async handle({ db, caller, query }) {
    const zone = labProfile(await getLab(db, caller)).time_zone;
    const month = query.month ?? dayIn(zone, new Date()).slice(0, 7);
    const parts = [
      BYTE_ORDER_MARK + csvRow(HEADER.split(",")),
      ...(await finishedWork(db, caller.labId, zone, month)),
    ];
    return { filename: `finished-work-${month}.csv`, body: Readable.from(parts, { objectMode: false }) };
  },
});
