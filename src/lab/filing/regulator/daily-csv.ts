import { setImmediate as nextTurn } from "node:timers/promises";
import { BYTE_ORDER_MARK, type CsvValue, csvRow } from "../../../platform/csv.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { addDays } from "../../../rules/dashboard/period.ts";
import { startOfDay } from "../../../rules/dates.ts";
import { COMPLETED, FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { labProfile } from "../../accounts/profile.ts";
import { isClientWork } from "../../samples/details/purpose.ts";
import { type VersionState, versionState } from "../../samples/publications.ts";
import { type RegulatorReport, SAMPLE_IDS } from "./report-schema.ts";
import { publishedReport } from "./sample-report.ts";

const VERDICTS = { [PASSED]: "pass", [FAILED]: "fail", [COMPLETED]: "completed" };

const COLUMNS = [
  ...["sample_id", "version", "standing", "date_published", "blockers", "sample_verdict"],
  ...["regulator", "lab_license", "client_license", ...SAMPLE_IDS],
  ...["category", "category_verdict", "date_tested", "kind", "name", "value", "text", "units"],
  ...["lod", "loq", "limit", "limitrangelow", "limitrangehigh", "mg_per_serving", "mg_per_container"],
  ...["verdict", "bool", "regulatornotes"],
];

type Row = Record<string, CsvValue>;

interface Issued {
  sample_id: string;
  version: number;
  standing: VersionState;
}

/**
 * Uses the real time of publication, so that a backdated sample cannot land in a day that is already filed.
 */
export async function issuedOn(db: Db, lab: LabRow, day: string): Promise<Issued[]> {
  const zone = labProfile(lab).time_zone;
  const nextDay = addDays(day, 1);
  const rows = await ofLab(db, lab.id)
    .selectFrom("publications")
    .innerJoin("samples as s", (join) =>
      join.onRef("s.lab_id", "=", "publications.lab_id").onRef("s.id", "=", "publications.sample_id"),
    )
    .select([
      "publications.sample_id",
      "publications.version",
      "publications.withdrawn_at",
      "s.published_version",
      "s.suspended",
    ])
    .where(isClientWork("s"))
    .where("publications.created_at", ">=", startOfDay(zone, day))
    .where("publications.created_at", "<", startOfDay(zone, nextDay))
    .orderBy("publications.created_at")
    .orderBy("s.seq")
    .orderBy("publications.version")
    .execute();
  return rows.map((row) => ({
    sample_id: row.sample_id,
    version: row.version,
    standing: versionState(row, row),
  }));
}

export async function* reportsCsv(db: Db, lab: LabRow, issued: readonly Issued[]): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvRow(COLUMNS);
  for (const { sample_id, version, standing } of issued) {
    const report = await publishedReport(db, lab, sample_id, version);
    const common: Row = { ...heading(report), standing };
    // Any other version is listed, but its figures must not be filed.
    const rows = standing === "current" ? rowsOf(report) : [{ sample_verdict: null }];
    yield rows.map((row) => lineOf({ ...common, ...row })).join("");
    // Yield to other requests, since SQLite's queries are synchronous and a day may have many samples.
    await nextTurn();
  }
}

function lineOf(row: Row): string {
  return csvRow(COLUMNS.map((column) => row[column]));
}

function heading({ sample, status, blockers, ...report }: RegulatorReport): Row {
  return {
    ...Object.fromEntries(SAMPLE_IDS.map((id) => [id, sample[id]])),
    sample_id: sample.id,
    version: report.version,
    date_published: report.date_published,
    blockers: [...new Set(blockers.map(({ code }) => code))].join(" "),
    sample_verdict: status && VERDICTS[status],
    regulator: report.regulator,
    lab_license: report.lab.license_number,
    client_license: report.client.license_number,
  };
}

/** A report with nothing in it still gets a row, which shows its blockers. */
function rowsOf({ categories, results, tests }: RegulatorReport): Row[] {
  const rows = categories.flatMap(({ category, status, date_tested }) =>
    [
      ...results
        .filter((result) => result.category === category)
        .map(({ per_serving, per_container, ...result }) => ({
          ...result,
          mg_per_serving: per_serving?.text,
          mg_per_container: per_container?.text,
        })),
      ...tests
        .filter((test) => test.category === category)
        .map(({ test, status, value, bool, regulatornotes }) => ({
          kind: "tracker",
          name: test,
          value,
          verdict: status && VERDICTS[status],
          bool: bool === null ? null : Number(bool),
          regulatornotes,
        })),
    ].map((row) => ({ ...row, category, category_verdict: VERDICTS[status], date_tested })),
  );
  return rows.length > 0 ? rows : [{}];
}
