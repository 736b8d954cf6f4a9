import { fromJson } from "../../../platform/database/json.ts";
import { CUSTODY_LABELS } from "../../../rules/samples/custody.ts";
import { CLIENT_FIELDS, PURPOSES, type SampleField } from "../../../rules/samples/fields.ts";
import { statusName } from "../../../rules/samples/order-statuses.ts";
import { taxonomyNames } from "../../../rules/samples/taxonomy-names.ts";
import { licenseeOf } from "../../accounts/licenses.ts";
import { timeIn } from "../../certificates/document/wording.ts";
import type { Table } from "../../certificates/pdf/render-job.ts";
import { readCustody } from "../../samples/custody/record.ts";
import { dateReceived } from "../../samples/details/dates.ts";
import { orderedTestTypes } from "../../samples/views/sample-view.ts";
import type { Gathered } from "../gather.ts";
import { eventsIn } from "./events.ts";
import { facts, joined, table } from "./tables.ts";

export async function orderTables(gathered: Gathered): Promise<Table[]> {
  const { db, zone, order, sample } = gathered;
  const client = await licenseeOf(db, order);
  const fields = fromJson(sample.fields);
  const names = taxonomyNames(fields);
  const shown: Record<string, unknown> = {
    ...fields,
    type_id: names.type_name,
    production_method_id: names.production_method_name,
    classification_id: names.classification_name,
    purpose: PURPOSES[fields.purpose ?? "compliance"],
    date_received: dateReceived(sample),
    due_date: sample.due_date,
  };
  const details = Object.entries<SampleField>(CLIENT_FIELDS).map(([name, { label }]): [string, string] => {
    const value = shown[name] ?? "";
    return [label, typeof value === "object" ? JSON.stringify(value) : String(value)];
  });
  return [
    ...facts(null, [
      ["Order", `${order.id}, ${statusName(order.status_id)}`],
      ["Placed", sample.former_id === null && timeIn(zone, order.created_at)],
      ["Client", joined(", license ", client.name, client.license_number)],
      ["Comments", order.comments],
      ["Regulator's sample id", sample.regulator_sample_id],
      ["Former id", sample.former_id],
      ["LIMS id", sample.lims_id],
      ["Logged again for", sample.in_place_of],
      ["Field replicate of", fields.replicate_of],
      ...details,
      ["Test packages", joined(", ", ...fromJson(sample.test_packages).map(({ name }) => name))],
      ["Tests", joined(", ", ...orderedTestTypes(sample).map(({ name }) => name))],
      ["Rejected", sample.rejection && fromJson(sample.rejection).reason],
    ]),
    ...eventsIn(gathered, "order", "Changes"),
  ];
}

export async function custodyTables({ db, lab, zone, sample }: Gathered): Promise<Table[]> {
  const rows = (await readCustody(db, lab.id, sample.id)).map((entry) => {
    const { date, date_occurred: occurred, weight, temperature, weight_left } = entry;
    return [
      joined(
        "\n",
        occurred.includes("T") ? timeIn(zone, occurred) : occurred,
        occurred !== date && `Recorded ${timeIn(zone, date)}`,
      ),
      entry.actor.name,
      joined(
        " · ",
        CUSTODY_LABELS[entry.event],
        weight && `${weight} g`,
        temperature && `${temperature} °C`,
        entry.condition,
        entry.note,
      ),
      entry.location,
      weight_left && `${weight_left} g`,
    ];
  });
  return table(null, { When: 19, Who: 16, What: 38, Where: 17, Left: 10 }, rows);
}
