import type { Unit } from "../../../rules/catalog/units.ts";
import { assaysIn, rowsIn } from "../../../rules/results/assays.ts";
import { factorsWithin } from "../../../rules/results/convert.ts";
import type { CategoryResult, Results } from "../../../rules/results/lab-data.ts";
import type { FrozenLab, FrozenOrganization, FrozenSample, Snapshot } from "../../samples/snapshot.ts";
import type { Certificate, Fact, Party } from "./certificate.ts";
import { factsOf, infoText, present, textOf } from "./wording.ts";

/** The sample's fields in the order printed. A size is followed by its unit, where the sample has one. */
const SAMPLE_FACTS: readonly (readonly [field: string, label: string])[] = [
  ["id", "Sample ID"],
  ["former_id", "Former ID"],
  ["order_id", "Order ID"],
  ["regulator_sample_id", "State sample ID"],
  ["manifest_id", "Manifest ID"],
  ["batch_id", "Batch ID"],
  ["regulator_batch_id", "State batch ID"],
  ["pre_transfer_batch_id", "Pre-transfer batch"],
  ["batch_size", "Batch size"],
  ["lot_id", "Lot ID"],
  ["regulator_lot_id", "State lot ID"],
  ["pre_transfer_lot_id", "Pre-transfer lot"],
  ["lot_size", "Lot size"],
  ["harvest_id", "Harvest ID"],
  ["production_run_id", "Production run"],
  ["production_run_size", "Run size"],
  ["unit_description", "Unit"],
  ["units_per_serving", "Units per serving"],
  ["container_description", "Container"],
  ["servings_per_container", "Servings"],
  ["sample_size", "Sample size"],
  ["sampler", "Sampled by"],
  ["sampling_method", "Sampling"],
  ["production_date", "Produced"],
  ["date_samples_collected", "Collected"],
  ["date_received", "Received"],
];

export function labOf(lab: FrozenLab): Party {
  return {
    name: lab.name,
    lines: present([
      addressOf(lab).join(", "),
      present([lab.phone, lab.email, lab.url]).join(" · "),
      present([license(lab.license_number), lab.accreditation]).join(" · "),
    ]),
  };
}

export function partiesOf({ client, sample }: Snapshot): Certificate["parties"] {
  const producer = {
    name: textOf(sample.producer_name) ?? "",
    lines: present([textOf(sample.producer_address), license(textOf(sample.producer_license))]),
  };
  const clientLines = present([...addressOf(client), license(client.license_number), client.phone]);
  return present([
    { role: "Client", name: client.name, lines: clientLines },
    (producer.name !== "" || producer.lines.length > 0) && { role: "Producer", ...producer },
  ]);
}

export function sampleOf(sample: FrozenSample): Certificate["sample"] {
  const strain = textOf(sample.strain_name);
  return {
    name: sample.name,
    heading: textOf(sample.report_heading),
    description: present([
      sample.category_name,
      sample.type_name,
      sample.production_method_name,
      sample.classification_name,
      strain && `Strain: ${strain}`,
    ]).join(" · "),
  };
}

export function sampleFacts(
  { sample, custom_fields = [] }: Snapshot,
  results: Results,
  issued: string | null,
): Fact[] {
  const assays = assaysIn(results).map(([, assay]) => assay);
  const fields = SAMPLE_FACTS.map(([field, label]) => {
    const value = countsUsed(field, results, assays) ?? textOf(sample[field]);
    return [label, value && present([value, textOf(sample[`${field}_unit`])]).join(" ")] as const;
  });
  const custom = custom_fields.map(
    ({ label, value }) => [label, typeof value === "string" ? value : value ? "Yes" : "No"] as const,
  );
  return factsOf([...fields, ...custom, ["Tested", testingDates(assays)], ["Issued", issued]]);
}

export function runningHeadOf({ id, regulator_sample_id: tag, batch_id: batch }: FrozenSample): string {
  return present([`Sample ${id}`, tag && `State ID ${tag}`, batch && `Batch ${batch}`]).join(" · ");
}

/**
 * The serving or container counts that the figures were computed with, which may differ from the sample's
 * current ones.
 */
function countsUsed(field: string, { sample_counts }: Results, assays: CategoryResult[]): string | null {
  if (field !== "units_per_serving" && field !== "servings_per_container") return null;
  const portion = field === "units_per_serving" ? "per_serving" : "per_container";
  const isInPortions = (assay: CategoryResult) =>
    rowsIn(assay).some((row) => row[portion]) ||
    [
      assay.info_fields.input_units,
      assay.info_fields.report_units,
      assay.info_fields.secondary_report_units,
    ].some((units) => units && factorsWithin(units as Unit).includes(field));
  const used = assays.filter(isInPortions).map((assay) => infoText(assay, field) ?? sample_counts?.[field]);
  return [...new Set(present(used))].join(" and ") || null;
}

function testingDates(assays: CategoryResult[]): string | null {
  const dates = [...new Set(present(assays.map((assay) => infoText(assay, "date_tested"))))].sort();
  return dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : (dates[0] ?? null);
}

function addressOf(organization: FrozenOrganization): string[] {
  const { address_line_1, address_line_2, city, state, zipcode } = organization;
  const town = present([city, present([state, zipcode]).join(" ")]).join(", ");
  return present([address_line_1, address_line_2, town]);
}

function license(number: string | null): string | null {
  return number && `License ${number}`;
}
