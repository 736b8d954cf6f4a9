import { isDeepStrictEqual } from "node:util";
import type { Db } from "../../platform/database/database.ts";
import type { Json } from "../../platform/database/json.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { dayIn } from "../../rules/dates.ts";
import type { EvaluationContext, JudgingSettings, PackageRules } from "../../rules/results/context.ts";
import type { ReportFormat } from "../../rules/results/report-format-schema.ts";
import { labProfile, labSettings } from "../accounts/profile.ts";
import { findLimitSets } from "../methods/limit-sets/find-limit-sets.ts";
import { formatsOf } from "../methods/report-formats/formats-of.ts";
import type { TestPackageRow } from "../methods/tables.ts";
import { testPackages } from "../methods/test-packages/test-packages.ts";
import type { JudgedBy, SampleRow } from "../samples/tables.ts";
import { JUDGING_EDITION, verdictInputs } from "../samples/verdict-inputs.ts";

/** All that judging reads of the lab's row. */
export type LabRules = Pick<LabRow, "id" | "profile" | "settings" | "rules_version">;

/** The sample as it is, under the lab's present settings, limit sets and report formats. */
export async function todaysContext(
  db: Db,
  catalog: Catalog,
  lab: LabRules,
  sample: SampleRow,
): Promise<EvaluationContext> {
  return { ...todaysInputs(lab, sample), catalog, ...(await packageRulesOf(db, sample)) };
}

export function todaysInputs(
  lab: LabRules,
  sample: SampleRow,
): Omit<EvaluationContext, "catalog" | keyof PackageRules> {
  const { time_zone, regulator } = labProfile(lab);
  const { packages: _packages, batches: _batches, ...inputs } = verdictInputs(sample);
  return { today: dayIn(time_zone, new Date()), settings: judgingSettings(lab), regulator, ...inputs };
}

export async function packageRulesOf(db: Db, sample: SampleRow): Promise<PackageRules> {
  const packages = await packagesOf(db, sample);
  const setIds = packages.flatMap((row) => fromJson(row.limit_set_ids));
  return {
    limitSets: await findLimitSets(db, sample.lab_id, setIds),
    formats: await formatsOf(db, sample.lab_id, packages),
  };
}

export async function formatsOfSample(db: Db, sample: SampleRow): Promise<ReportFormat[]> {
  return formatsOf(db, sample.lab_id, await packagesOf(db, sample));
}

function packagesOf(db: Db, { lab_id, test_packages }: SampleRow): Promise<TestPackageRow[]> {
  return testPackages.all(
    db,
    lab_id,
    fromJson(test_packages).map(({ id }) => id),
  );
}

/** The record of a judgment in today's context. With `keepsRanges`, today's limit sets might yet judge otherwise. */
export function judgedToday(lab: LabRules, sample: SampleRow, keepsRanges = false): Json<JudgedBy> {
  const rules_version = keepsRanges ? undefined : lab.rules_version;
  return toJson<JudgedBy>({
    inputs: verdictInputs(sample),
    settings: judgingSettings(lab),
    rules_version,
    edition: JUDGING_EDITION,
  });
}

/** Whether the sample or Assay has changed, in a way that could move a verdict, since its results were last judged. */
export function isStale(sample: SampleRow): boolean {
  if (sample.judged_by === null) return false;
  const { inputs, edition } = fromJson(sample.judged_by);
  return edition !== JUDGING_EDITION || !isDeepStrictEqual(inputs, verdictInputs(sample));
}

export function rulesHaveChanged(lab: LabRules, { judged_by }: SampleRow): boolean {
  return judged_by !== null && fromJson(judged_by).rules_version !== lab.rules_version;
}

function judgingSettings(lab: LabRules): JudgingSettings {
  const settings = labSettings(lab);
  const { assume_default_units, total_thc_includes_d8, dry_weight_potency } = settings;
  const { replicate_max_rpd, replicate_max_rsd, replicate_solvents_max_rpd } = settings;
  const bounds = { replicate_max_rpd, replicate_max_rsd, replicate_solvents_max_rpd };
  return { assume_default_units, total_thc_includes_d8, dry_weight_potency, ...bounds };
}
