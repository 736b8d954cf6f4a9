import { type CsvValue, csvCell, csvRow } from "../../platform/csv.ts";
import type { Audience } from "../../rules/access/permissions.ts";
import { timeIn } from "../../rules/dates.ts";
import { distinctRows } from "../../rules/results/assays.ts";
import type { CategoryResult, LabData, Status } from "../../rules/results/lab-data.ts";
import { asShown, isByWeight, leadsDry, type ShownRow, shownVerdict } from "../../rules/results/shown.ts";
import { COMPLETED, FAILED, PASSED } from "../../rules/results/statuses.ts";
import type { Snapshot } from "../samples/snapshot.ts";

/** A sample's current publication. The client can see only its snapshot and data. */
interface Published {
  readonly snapshot: Snapshot;
  readonly data: LabData;
  readonly limsId: string | null;
  readonly draftStatus: Status | null;
  readonly zone: string;
  readonly clientId: number;
  readonly isHeld: boolean;
  /** Only the lab is given such results. */
  readonly isSuspended: boolean;
}

interface ResultRow {
  readonly category: string;
  readonly assay: CategoryResult;
  readonly verdict: Status;
  readonly result: ShownRow;
  readonly isTotal: boolean;
}

type Columns<Source> = Readonly<Record<string, (source: Source) => CsvValue>>;

const VERDICTS: Readonly<Record<Status, string>> = {
  [PASSED]: "passed",
  [FAILED]: "failed",
  [COMPLETED]: "completed",
};

const CLIENT_SAMPLE_COLUMNS: Columns<Published> = {
  sample_id: ({ snapshot }) => snapshot.sample.id,
  order_id: ({ snapshot }) => snapshot.sample.order_id,
  client: ({ snapshot }) => snapshot.client.name,
  sample_name: ({ snapshot }) => snapshot.sample.name,
  sample_type: ({ snapshot }) => snapshot.sample.type_name,
  batch_id: ({ snapshot }) => snapshot.sample.batch_id,
  regulator_sample_id: ({ snapshot }) => snapshot.sample.regulator_sample_id,
  version: ({ data }) => data.version,
  date_published: ({ data, zone }) => data.date_published && timeIn(zone, data.date_published),
  sample_status: ({ data, isSuspended }) => (isSuspended ? "suspended" : VERDICTS[data.status]),
};

const SAMPLE_COLUMNS: Readonly<Record<Audience, Columns<Published>>> = {
  client: CLIENT_SAMPLE_COLUMNS,
  lab: { ...CLIENT_SAMPLE_COLUMNS, lims_id: ({ limsId }) => limsId },
};

const RESULT_COLUMNS: Columns<ResultRow> = {
  category: ({ category }) => category,
  category_status: ({ verdict }) => VERDICTS[verdict],
  date_tested: ({ assay }) => assay.info_fields.date_tested,
  kind: ({ isTotal }) => (isTotal ? "total" : "compound"),
  compound: ({ result }) => result.name,
  display_name: ({ result }) => result.display_name,
  result: ({ result }) => result.report.text,
  units: ({ result }) => result.report.units,
  lod: ({ result }) => result.report.lod,
  loq: ({ result }) => result.report.loq,
  limit: ({ result }) => result.report.limit ?? result.limit_text,
  limit_range_low: ({ result }) => result.report.limitrangelow,
  limit_range_high: ({ result }) => result.report.limitrangehigh,
  uncertainty: ({ result }) => result.report.uncertainty,
  status: ({ result }) => VERDICTS[result.status],
  secondary_result: ({ result }) => result.secondary_report?.text,
  secondary_units: ({ result }) => result.secondary_report?.units,
  mg_per_serving: ({ result }) => result.per_serving?.text,
  mg_per_container: ({ result }) => result.per_container?.text,
  basis: ({ assay, result }) =>
    (leadsDry(assay) || result.name.endsWith("_dry")) && isByWeight(result.report) ? "dry" : "as_received",
  as_received_result: ({ result }) => result.as_received?.text,
};

/** What moving to another lab's Assay needs besides. They come last, so that no older column moves. */
const CLIENT_LAST_COLUMNS: Columns<Published> = {
  client_license: ({ snapshot }) => snapshot.client.license_number,
  date_received: ({ snapshot }) => snapshot.sample.date_received,
  purpose: ({ snapshot }) => snapshot.sample.purpose ?? "compliance",
  former_id: ({ snapshot }) => snapshot.sample.former_id,
};

const LAST_COLUMNS: Readonly<Record<Audience, Columns<Published>>> = {
  client: CLIENT_LAST_COLUMNS,
  lab: {
    ...CLIENT_LAST_COLUMNS,
    client_id: ({ clientId }) => clientId,
    held: ({ isHeld }) => String(isHeld),
    // It may be why the sample is in the list.
    newer_draft: ({ draftStatus }) => draftStatus && VERDICTS[draftStatus],
  },
};

export function headerLine(audience: Audience): string {
  return csvRow([SAMPLE_COLUMNS[audience], RESULT_COLUMNS, LAST_COLUMNS[audience]].flatMap(Object.keys));
}

/** One line a compound or total, with its figures as the certificate prints them. */
export function resultLines(published: Published, audience: Audience): string {
  const cellsOf = (columns: Columns<Published>) =>
    Object.values(columns)
      .map((column) => csvCell(column(published)))
      .join();
  const [first, last] = [cellsOf(SAMPLE_COLUMNS[audience]), cellsOf(LAST_COLUMNS[audience])];
  const columns = Object.values(RESULT_COLUMNS);
  return resultRows(published.data)
    .map((row) => `${first},${columns.map((column) => csvCell(column(row))).join()},${last}\r\n`)
    .join("");
}

function resultRows({ categories }: LabData): ResultRow[] {
  return Object.entries(categories).flatMap(([category, assay]) => {
    const totals = new Set(assay.totals.map(({ name }) => name));
    const verdict = shownVerdict(assay);
    return distinctRows<ShownRow>(asShown(assay)).map((result) => ({
      category,
      assay,
      verdict,
      result,
      isTotal: totals.has(result.name),
    }));
  });
}
