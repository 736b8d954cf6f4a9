import type { CsvValue } from "../../platform/csv.ts";
import type { Unit } from "../../rules/catalog/units.ts";
import { dayIn } from "../../rules/dates.ts";
import { distinctRows, severityOf, untestedParts } from "../../rules/results/assays.ts";
import { convert } from "../../rules/results/convert.ts";
import { decimal } from "../../rules/results/fraction.ts";
import type { CategoryResult, CompoundResult, Report, Results } from "../../rules/results/lab-data.ts";
import { toEcho } from "../../rules/results/rounding.ts";
import { STATUS_WORDS } from "../../rules/results/statuses.ts";
import { isDry } from "../../rules/results/totals/totals.ts";
import { printsAsNumber } from "../../rules/results/words.ts";
import { isForCompliance } from "../../rules/samples/fields.ts";
import type { FrozenSample, Snapshot } from "../samples/snapshot.ts";

// biome-ignore format: a list
export const HEMP_COLUMNS = [
  "sample_id", "version", "producer_license", "producer_name", "producer_address", "lot_id", "sampler", "date_collected",
  "lab_name", "lab_dea_registration", "date_tested", "date_reported", "retest", "retest_of",
  "total", "result_percent", "uncertainty_percent_points", "limit_percent", "verdict", "lacks",
] as const;

type Column = (typeof HEMP_COLUMNS)[number];
type HempRow = Partial<Record<Column, CsvValue>>;

/** 7 CFR 990.25 and 990.70(d) */
// biome-ignore format: a list
const REQUIRED: readonly Column[] = [
  "producer_license", "producer_name", "producer_address", "lot_id", "lab_dea_registration", "date_tested", "result_percent",
];

const TOTALS_OF_THC = ["total_thc_dry", "total_thc", "total_thcs_dry", "total_thcs"];

/** Null for a version that is no test of hemp for compliance. */
export function hempRow(
  snapshot: Snapshot,
  { categories: { cannabinoids } }: Results,
  { dea, isSuspended }: { dea: string | null; isSuspended: boolean },
): HempRow | null {
  const { sample, lab, version, date_published } = snapshot;
  const judged = cannabinoids && decidingTotal(cannabinoids);
  if (!judged || !isForCompliance(sample.purpose)) return null;

  const { total, dry } = judged;
  const retest = retestKind(sample);
  const row: HempRow = {
    sample_id: sample.id,
    version,
    ...producerOf(snapshot),
    lot_id: sample.regulator_lot_id ?? sample.lot_id,
    sampler: sample.sampler,
    date_collected: sample.date_samples_collected,
    lab_name: lab.name,
    lab_dea_registration: dea,
    date_tested: cannabinoids.info_fields.date_tested,
    date_reported: date_published && dayIn(lab.time_zone, date_published),
    retest,
    retest_of: sample.retest_of,
    total: total.display_name,
    ...(!isSuspended && resultOf(total, dry)),
  };
  const lacks = [
    ...REQUIRED.filter((column) => !row[column]),
    !isSuspended && printsAsNumber(dry) && !dry.uncertainty && "uncertainty_percent_points",
    retest === "yes" && "the date of harvest, to tell a pre-harvest retest from a post-harvest one",
    ...untestedParts(total, cannabinoids).map((part) => `a result for ${part}`),
    total.undecided && "a verdict",
    snapshot.departures.length > 0 && "a certificate without departures",
    snapshot.preliminary && "a final certificate",
    isSuspended && "a certificate that stands: this one is suspended",
  ];
  return { ...row, lacks: lacks.filter(Boolean).join(", ") };
}

/** Of the totals of THC that were held to a limit in dry weight, the one that came off worst. */
function decidingTotal(assay: CategoryResult): { total: CompoundResult; dry: Report } | undefined {
  const rows = distinctRows(assay);
  const limited = TOTALS_OF_THC.flatMap((wanted) => {
    const total = rows.find(({ name }) => name === wanted);
    const dry = total && inDryWeight(total, assay);
    return total && dry?.limit !== undefined ? { total, dry } : [];
  });
  return limited.sort((a, b) => severityOf(b.total) - severityOf(a.total))[0];
}

function inDryWeight(
  { name, report, dry_report }: CompoundResult,
  assay: CategoryResult,
): Report | undefined {
  if (dry_report) return dry_report;
  if (name.endsWith("_dry") || isDry(assay.info_fields)) return report;
  // A dry format without a moisture has its limit, and no figure.
  return assay.dry_basis && { units: report.units, limit: report.limit, value: null, text: "" };
}

/** The certificate's figures, in percent of dry weight. */
function resultOf({ status, undecided }: CompoundResult, dry: Report): HempRow {
  function inPercent(text: string | undefined): string | undefined {
    if (text === undefined || dry.units === "%") return text;
    const figure = convert(decimal(text), dry.units as Unit, "%");
    return figure ? toEcho(figure) : undefined;
  }
  return {
    result_percent: printsAsNumber(dry) ? inPercent(dry.text) : dry.text,
    uncertainty_percent_points: inPercent(dry.uncertainty),
    limit_percent: inPercent(dry.limit),
    verdict: undecided ? "Undecided" : STATUS_WORDS[status],
  };
}

/** The client, unless the sample names a producer. The two are never mixed. */
function producerOf({ sample, client }: Snapshot): HempRow {
  const { producer_license, producer_name, producer_address } = sample;
  if (producer_license || producer_name || producer_address)
    return { producer_license, producer_name, producer_address };
  const { name, license_number, address_line_1, address_line_2, city, state, zipcode } = client;
  const address =
    address_line_1 && [address_line_1, address_line_2, city, state, zipcode].filter(Boolean).join(", ");
  return { producer_license: license_number, producer_name: name, producer_address: address };
}

function retestKind({
  purpose,
  retest_of,
  production_date: harvested,
  date_samples_collected: collected,
}: FrozenSample): string {
  if (purpose === "remediation") return "post-harvest";
  if (purpose !== "retest" && !retest_of) return "no";
  if (!harvested || !collected) return "yes";
  return harvested <= collected ? "post-harvest" : "pre-harvest";
}
