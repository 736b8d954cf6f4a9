import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { addDays } from "../../../rules/dashboard/period.ts";
import { dayIn, startOfDay } from "../../../rules/dates.ts";
import { lastTested, type PreparedFiling, prepareFiling } from "../../../rules/states/metrc/prepare.ts";
import { labProfile } from "../../accounts/profile.ts";
import { hasTag } from "../../samples/details/tags.ts";
import { getPublication } from "../../samples/publications.ts";
import { readSnapshot } from "../../samples/snapshot.ts";
import type { SampleRow } from "../../samples/tables.ts";
import { isOverturned, stateFacts } from "../state-facts.ts";
import { whyNotAutoFiled } from "./auto-file.ts";
import { type FilingFacts, readFiling } from "./filing-rows.ts";
import { findMappings } from "./mappings.ts";
import { getSettings, licenseOf, optionsOf } from "./settings.ts";
import type { Outgoing } from "./tables.ts";

const HOUR_MS = 60 * 60_000;

/** What would be filed for a sample now, and what blocks it. */
export interface Plan extends PreparedFiling {
  sample: SampleRow;
  filing: FilingFacts;
  /** The published version's verdicts are in question. */
  isOverturned: boolean;
  /** Why a published version that is not filed is left to a person, blockers aside. */
  whyManual: string | null;
  result_date: string | null;
  date_published: string | null;
  date_due: string | null;
  /** Null while there is a blocker. */
  outgoing: Outgoing | null;
}

export async function planFiling(
  { db, lab }: { db: Db; lab: LabRow },
  sample: SampleRow,
  catalog: Catalog,
): Promise<Plan> {
  const filing = await readFiling(db, lab.id, sample.id);
  const version = sample.published_version;
  // Metrc knows a tag only in capitals, and one that was typed otherwise can never be corrected.
  const tag = sample.regulator_sample_id?.toUpperCase();
  const columns = ["snapshot", "revision", "created_at", "date_published"] as const;
  const publication = version === null ? null : await getPublication(db, sample, version, columns);
  const filed = publication ? { ...publication, snapshot: readSnapshot(publication.snapshot) } : {};
  const facts = await stateFacts({ db, lab }, sample, filed, catalog);
  const settings = await getSettings(db, lab.id);
  const options = optionsOf(settings);
  const packages = fromJson(sample.test_packages);
  const mappings = await findMappings(
    db,
    lab.id,
    packages.map(({ id }) => id),
  );
  const prepared = prepareFiling({
    ...facts,
    license: licenseOf(settings, lab),
    packages: packages.map(({ id, name }) => {
      const mapping = mappings.find(({ test_package_id }) => test_package_id === id);
      return { name, tests: mapping && fromJson(mapping.tests) };
    }),
    quantities: new Map(fromJson(filing.quantities)),
    conventions: options,
    sentVersions:
      filing.sent_version === null || filing.sent_version === version ? [] : [filing.sent_version],
    sameTag: facts.results ? await sentUnderTag(db, sample) : [],
  });
  const plan = { ...prepared, sample, filing, isOverturned: isOverturned(facts.reissueCauses) };
  if (version === null || !publication)
    return {
      ...plan,
      whyManual: null,
      result_date: null,
      date_published: null,
      date_due: null,
      outgoing: null,
    };

  const tested = facts.results && lastTested(facts.results);
  const zone = labProfile(lab).time_zone;
  const start =
    options.deadline_from === "tested" && tested
      ? startOfDay(zone, addDays(tested, 1))
      : publication.created_at;
  const result_date = tested ?? dayIn(zone, publication.date_published);
  return {
    ...plan,
    whyManual: filing.state === "not_filed" ? await whyNotAutoFiled(db, sample, filing, settings) : null,
    result_date: facts.results && result_date,
    date_published: publication.created_at,
    date_due: new Date(Date.parse(start) + options.deadline_hours * HOUR_MS).toISOString(),
    outgoing: tag && plan.blockers.length === 0 ? { version, tag, result_date, rows: plan.rows } : null,
  };
}

/** Metrc's reads lag, so they alone would not show what another sample has just filed under the same tag. */
async function sentUnderTag(db: Db, sample: SampleRow) {
  if (!sample.regulator_sample_id) return [];
  const others = await ofLab(db, sample.lab_id)
    .selectFrom("samples")
    .innerJoin("filings as f", (join) =>
      join.onRef("f.lab_id", "=", "samples.lab_id").onRef("f.sample_id", "=", "samples.id"),
    )
    .select(["f.sample_id", "f.outgoing"])
    .where(hasTag([sample.regulator_sample_id]))
    .where("samples.id", "<>", sample.id)
    // A CSV that was downloaded may have been uploaded.
    .where((eb) =>
      eb.or([
        eb("f.sent_version", "is not", null).and("f.elsewhere", "=", 0),
        eb("f.csv_version", "is not", null),
      ]),
    )
    .execute();
  return others.map(({ sample_id, outgoing }) => ({
    id: sample_id,
    names: outgoing && fromJson(outgoing).rows.map((row) => row.LabTestTypeName),
  }));
}
