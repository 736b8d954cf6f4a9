import type { Kysely } from "kysely";
import { sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const provedPasses: Migration = {
  name: "016-proved-passes",
  async up(db) {
    await runStatements(
      db,
      `alter table samples drop column recalled;
      alter table samples add column suspended integer not null default 0;
      alter table samples add column reissue_causes text not null default '[]';
      alter table samples add column lifts text not null default '[]';
      alter table samples add column released_version integer;
      update samples set released_version = published_version;
      alter table samples add column retest_of text;
      create index samples_by_retest on samples (lab_id, retest_of) where retest_of is not null;

      alter table samples add column awaits_upgrade integer not null default 0;
      update samples set awaits_upgrade = 1
        where draft_revision is not null or published_version is not null or queue = 'awaiting_review';
      create index samples_awaiting_upgrade on samples (lab_id, seq) where awaits_upgrade = 1;

      alter table publications add column departures text not null default '[]';
      alter table publications add column let_stand_reason text`,
    );
    const retests = await sql<{ lab_id: number; id: string; fields: string }>`
      select lab_id, id, fields from samples where fields like '%"retest_of"%'`.execute(db);
    for (const { lab_id, id, fields } of retests.rows) {
      const first = JSON.parse(fields).retest_of ?? null;
      await sql`update samples set retest_of = ${first} where lab_id = ${lab_id} and id = ${id}`.execute(db);
    }
    await markExemptions(db);
  },
};

interface Entry {
  category: string;
  name: string;
  citation?: string;
  valid_from?: string;
}

/** The solvents that a pack left out where its rule exempts them, by the citation of their table. */
const EXEMPTIONS: Record<string, string[]> = {
  "4 CCR 15718(c)": ["ethanol", "isopropanol"],
  "LAC 49:I.519(C)(7)": ["ethanol"],
};

/** Marks those in the sets that were loaded from a pack, in every version, since it is what each of them meant. */
async function markExemptions(db: Kysely<unknown>): Promise<void> {
  const sets = await sql<{ id: number; version: number; limits: string }>`
    select id, version, limits from limit_sets`.execute(db);
  for (const { id, ...current } of sets.rows) {
    const { rows: earlier } = await sql<{ version: number; limits: string }>`
      select version, limits from limit_set_versions where limit_set_id = ${id} order by version`.execute(db);
    const loaded: Entry[] = JSON.parse((earlier[0] ?? current).limits);
    const { citation = "", valid_from } =
      loaded.find((entry) => entry.citation && entry.citation in EXEMPTIONS) ?? {};
    for (const { version, limits } of citation ? [...earlier, current] : []) {
      const entries: Entry[] = JSON.parse(limits);
      const exempt = (EXEMPTIONS[citation] ?? [])
        .filter((name) => ![...loaded, ...entries].some((entry) => entry.name === name))
        .map((name) => ({ category: "solvents", name, units: "ppm", no_limit: true, valid_from, citation }));
      const text = JSON.stringify([...entries, ...exempt]);
      await sql`update limit_sets set limits = ${text} where id = ${id} and version = ${version}`.execute(db);
      await sql`update limit_set_versions set limits = ${text} where limit_set_id = ${id} and version = ${version}`.execute(
        db,
      );
    }
  }
}
