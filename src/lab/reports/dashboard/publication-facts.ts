import { hash } from "node:crypto";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, type Json } from "../../../platform/database/json.ts";
import { unpack } from "../../../platform/database/packed.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { stepStart } from "../../../rules/dashboard/period.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import { dayIn } from "../../../rules/dates.ts";
import { distinctRows, verdictOf } from "../../../rules/results/assays.ts";
import type { LabData, Status } from "../../../rules/results/lab-data.ts";
import { FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { isForCompliance } from "../../../rules/samples/fields.ts";
import { clientProfile } from "../../accounts/profile.ts";
import type { ReportPeriod } from "../period.ts";
import { BY_PUBLICATION, scan } from "../scan.ts";
import { assayRow } from "./source.ts";

const PARTS: Partial<Record<Status, string>> = { [PASSED]: "passed", [FAILED]: "failed" };

/** Without the versions of historic samples, which are dated the day that they were moved in. */
function issuedByAssay(db: Db, labId: number) {
  return ofLab(db, labId)
    .selectFrom("publications")
    .innerJoin("samples", (join) =>
      join
        .onRef("samples.lab_id", "=", "publications.lab_id")
        .onRef("samples.id", "=", "publications.sample_id"),
    )
    .where("samples.former_id", "is", null);
}

/** Every version issued in the period: a first one counts as a published sample, and a later one may be an amendment. */
export async function* versions({ db, labId, zone, period, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  const issued = issuedByAssay(db, labId).select([
    ...BY_PUBLICATION,
    "amends",
    "reason",
    "overridden_checks",
    "override_reason",
  ]);
  for await (const page of scan(issued, BY_PUBLICATION, times)) {
    yield page.flatMap(
      ({ sample_id, version, created_at, amends, reason, overridden_checks, override_reason }) => {
        const [day, sampleIds] = [dayIn(zone, created_at), [sample_id]];
        const note = `Version ${version}, published ${day}`;
        const step = stepStart(period, day);
        const fact: Fact =
          version === 1
            ? { figure: "volume", key: step, label: step, part: "published", sampleIds, note }
            : { figure: "amendments", ...reasonRow(reason), part: "amended", sampleIds, note };
        const overrides = fromJson(overridden_checks).map((code): Fact => {
          const label = code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
          return {
            figure: "overrides",
            key: code,
            label,
            part: "overridden",
            sampleIds,
            note: `${note}: ${override_reason}`,
          };
        });
        return version === 1 || amends ? [fact, ...overrides] : overrides;
      },
    );
  }
}

/**
 * The samples first published in the period, counted by their current version, so a corrected failure is not
 * one.
 */
export async function* verdicts({ db, labId, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  const standing = issuedByAssay(db, labId)
    .where("publications.version", "=", 1)
    .innerJoin("publications as standing", (join) =>
      join
        .onRef("standing.lab_id", "=", "samples.lab_id")
        .onRef("standing.sample_id", "=", "samples.id")
        .onRef("standing.version", "=", "samples.published_version"),
    )
    .innerJoin("clients", "clients.id", "samples.client_id")
    .select([...BY_PUBLICATION, "samples.client_id", "samples.fields", "clients.profile", "standing.summary"])
    // The whole results are long, and only a failure's are needed.
    .select((eb) =>
      eb.case().when("standing.status", "=", FAILED).then(eb.ref("standing.client_data")).end().as("failure"),
    );

  for await (const page of scan(standing, BY_PUBLICATION, times)) {
    yield page.flatMap(({ sample_id, client_id, fields, profile, summary, failure }) => {
      if (summary === null || !isForCompliance(fromJson(fields).purpose)) return [];
      const { status, categories } = fromJson(summary);
      const sampleIds = [sample_id];
      const judged = (row: Pick<Fact, "figure" | "key" | "label">, verdict: Status): Fact[] => {
        const part = PARTS[verdict];
        return part ? [{ ...row, part, sampleIds, note: "" }] : [];
      };
      const client = { key: String(client_id), label: clientProfile({ profile }).name };
      return [
        ...judged({ figure: "failures_by_client", ...client }, status),
        ...Object.entries(categories).flatMap(([name, assay]) =>
          name === "general"
            ? []
            : judged({ figure: "failures_by_assay", ...assayRow(name) }, verdictOf(assay)),
        ),
        ...(failure === null ? [] : failedCompounds(unpack(failure), sampleIds)),
      ];
    });
  }
}

function failedCompounds(results: Json<LabData>, sampleIds: string[]): Fact[] {
  return Object.entries(fromJson(results).categories).flatMap(([category, assay]) =>
    distinctRows(assay)
      .filter(({ status }) => status === FAILED)
      .map(({ name, display_name, report }) => ({
        figure: "failures_by_compound",
        key: `${category}/${name}`,
        label: display_name,
        part: "failed",
        sampleIds,
        note: report.value === null ? report.text : `${report.text} ${report.units}`,
      })),
  );
}

/** Reasons that differ only in case, spacing or a full stop are one. The key is short enough for an address. */
function reasonRow(reason: string | null): Pick<Fact, "key" | "label"> {
  const label = reason?.replace(/\s+/g, " ").trim() || "No reason given";
  return { key: hash("sha256", label.toLowerCase().replace(/\.$/, "")).slice(0, 12), label };
}
