import { z } from "zod";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { type RawJson, rawObject } from "../../../platform/http/raw-json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { SAMPLE_INDUSTRIES } from "../../../rules/catalog/taxonomy.ts";
import { statusName } from "../../../rules/samples/order-statuses.ts";
import { attachmentSchema, attachmentView } from "../../attachments/attachments.ts";
import type { Links } from "../../attachments/links.ts";
import type { OrderRow } from "../tables.ts";
import { clientSummarySchema, labSummarySchema } from "../views/sample-schemas.ts";
import { modifiedColumn } from "./common-filters.ts";
import { getOrder } from "./order-queries.ts";
import { orderSamples } from "./order-samples.ts";

const clientShape = {
  id: z.string(),
  client_id: z.int(),
  status_id: z.int(),
  status_name: z.string(),
  status_message: z.string().nullable().describe("The message of the last change of status"),
  industry_id: z.int(),
  industry_name: z.string().nullable(),
  sample_count: z.int(),
  comments: z.string().nullable(),
  po_number: z.string().nullable(),
  license_id: z.int().nullable().describe("Null for the license in the client's profile"),
  priority_id: z.int().nullable(),
  documents: z.array(attachmentSchema),
  date_created: z.string(),
  date_verified: z.string().nullable(),
  date_completed: z.string().nullable(),
  last_modified: z.string(),
};
const labShape = {
  ...clientShape,
  lims_id: z.string().nullable(),
  paid: z.boolean(),
  hold: z.object({ reason: z.string(), message: z.string().nullable() }).nullable(),
};

export const ORDER_SCHEMAS = {
  lab: {
    listed: z.object(labShape).meta({ id: "OrderSummary" }),
    whole: z.object({ ...labShape, samples: z.array(labSummarySchema) }).meta({ id: "Order" }),
  },
  client: {
    listed: z.object(clientShape).meta({ id: "OwnOrderSummary" }),
    whole: z.object({ ...clientShape, samples: z.array(clientSummarySchema) }).meta({ id: "OwnOrder" }),
  },
};

type ListedOrder = z.output<typeof ORDER_SCHEMAS.client.listed> &
  Partial<z.output<typeof ORDER_SCHEMAS.lab.listed>>;

export function listedOrderView(order: OrderRow, scope: Scope, links: Links): ListedOrder {
  return {
    id: order.id,
    client_id: order.client_id,
    status_id: order.status_id,
    status_name: statusName(order.status_id),
    status_message: order.status_message,
    industry_id: order.industry_id,
    industry_name: SAMPLE_INDUSTRIES.find(({ id }) => id === order.industry_id)?.name ?? null,
    sample_count: order.sample_count,
    comments: order.comments,
    po_number: order.po_number,
    license_id: order.license_id,
    priority_id: order.priority_id,
    documents: fromJson(order.files)
      .filter(({ kind }) => kind === "document")
      .map((file) =>
        attachmentView(file, links, {
          labId: order.lab_id,
          kind: "order_file",
          clientId: order.client_id,
          orderId: order.id,
          fileId: file.id,
        }),
      ),
    date_created: order.created_at,
    date_verified: order.verified_at,
    date_completed: order.completed_at,
    last_modified: order[modifiedColumn(scope)],
    ...(audienceOf(scope) === "lab" && {
      lims_id: order.lims_id,
      paid: order.paid === 1,
      hold: order.hold && fromJson(order.hold),
    }),
  };
}

/** The order with its samples, as the scope's audience sees it. */
export async function orderView(
  db: Db,
  order: OrderRow,
  scope: Scope,
  links: Links,
): Promise<RawJson<never>> {
  const samples = await orderSamples(db, order, scope, links);
  return rawObject({ ...listedOrderView(order, scope, links), samples }) as RawJson<never>;
}

/** The answer to a change: the order once its samples are settled. */
export async function settledOrder(change: Change, order: OrderRow, links: Links): Promise<RawJson<never>> {
  const settled = (await change.settle()) ? await getOrder(change.db, change, order.id) : order;
  return orderView(change.db, settled, change, links);
}
