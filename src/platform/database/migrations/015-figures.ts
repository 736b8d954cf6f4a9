import { brotliDecompressSync } from "node:zlib";
import type { Kysely } from "kysely";
import { sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

const PAGE_SIZE = 200;

export const figures: Migration = {
  name: "015-figures",
  async up(db) {
    await runStatements(
      db,
      `alter table revisions add column figures text;
      alter table revisions add column judged_by text;
      alter table samples add column in_place_of text;
      alter table samples drop column draft_authors;

      create table publication_batches (
        lab_id integer not null,
        batch_id integer not null references batches (id),
        sample_id text not null,
        version integer not null,
        primary key (lab_id, batch_id, sample_id, version),
        foreign key (lab_id, sample_id) references samples (lab_id, id)
      );
      create index publication_batches_by_sample on publication_batches (lab_id, sample_id, version);
      insert into publication_batches (lab_id, batch_id, sample_id, version)
        select lab_id, batch_id, sample_id, published_version from batch_samples where published_version is not null;
      alter table batch_samples drop column published_version`,
    );
    await recordJudgments(db);
  },
};

export async function recordJudgments(db: Kysely<unknown>): Promise<void> {
  let last: Key | undefined = { lab_id: 0, id: "" };
  while (last) {
    const { rows }: { rows: Sample[] } = await sql<Sample>`
        select s.lab_id, s.id, s.revision_count, s.judged_by, s.replicates, p.version, p.revision, l.settings
        from samples s join labs l on l.id = s.lab_id
        left join publications p on p.lab_id = s.lab_id and p.sample_id = s.id and p.version = s.published_version
        where (s.lab_id, s.id) > (${last.lab_id}, ${last.id}) and s.revision_count > 0
        order by s.lab_id, s.id limit ${PAGE_SIZE}`.execute(db);
    for (const sample of rows) {
      await recordSettings(db, sample);
      if (sample.replicates && sample.revision) await recordReplicateBatches(db, sample, sample.revision);
    }
    last = rows.at(-1);
  }
}

interface Key {
  lab_id: number;
  id: string;
}

interface Sample extends Key {
  revision_count: number;
  judged_by: string;
  replicates: string | null;
  version: number | null;
  revision: number | null;
  settings: string;
}

interface OldResults {
  replicates?: { category: string; sample_ids: string[] }[];
  categories: Record<
    string,
    { compounds: { batch_id?: number }[]; totals: { name: string; formula: string }[] }
  >;
}

/** As release 0.17.0 stored long results. */
function unpack(stored: string): string {
  return stored.startsWith("z")
    ? brotliDecompressSync(Buffer.from(stored.slice(1), "base64")).toString()
    : stored;
}

async function resultsOf(db: Kysely<unknown>, { lab_id, id }: Key, revision?: number): Promise<OldResults> {
  const { rows } = await sql<{ results: string }>`
    select results from revisions where lab_id = ${lab_id} and sample_id = ${id}
      and revision <= ${revision ?? 2 ** 31 - 1} order by revision desc limit 1`.execute(db);
  return rows[0] ? JSON.parse(unpack(rows[0].results)) : { categories: {} };
}

/**
 * Gives the latest and the published revision the settings that they were judged by. Those were kept for the latest
 * alone, and not at all by release 0.16.0, but the formula of total THC shows the one that matters most.
 */
async function recordSettings(db: Kysely<unknown>, sample: Sample): Promise<void> {
  const latest = JSON.parse(sample.judged_by);
  const { assume_default_units = false, total_thc_includes_d8 = false } = JSON.parse(sample.settings);
  for (const revision of new Set([sample.revision_count, sample.revision ?? sample.revision_count])) {
    const isLatest = revision === sample.revision_count;
    let judged = latest;
    if (!isLatest || !latest.settings) {
      const { categories } = await resultsOf(db, sample, revision);
      const total = categories.cannabinoids?.totals.find(({ name }) => name === "total_thc");
      const settings = { assume_default_units, total_thc_includes_d8, ...latest.settings };
      if (total) settings.total_thc_includes_d8 = total.formula.includes("Δ8");
      judged = { inputs: isLatest ? latest.inputs : {}, settings };
    }
    const [text, where] = [JSON.stringify(judged), sql`lab_id = ${sample.lab_id}`];
    await sql`update revisions set judged_by = ${text}
      where ${where} and sample_id = ${sample.id} and revision = ${revision}`.execute(db);
    if (isLatest && judged !== latest)
      await sql`update samples set judged_by = ${text} where ${where} and id = ${sample.id}`.execute(db);
  }
}

/** A version also rests on the batches of the field replicates that it was compared with. */
async function recordReplicateBatches(db: Kysely<unknown>, sample: Sample, revision: number): Promise<void> {
  const { lab_id, version } = sample;
  for (const { category, sample_ids } of (await resultsOf(db, sample, revision)).replicates ?? []) {
    for (const id of sample_ids) {
      const rows = (await resultsOf(db, { lab_id, id })).categories[category]?.compounds ?? [];
      for (const batchId of new Set(rows.flatMap(({ batch_id }) => batch_id ?? []))) {
        await sql`insert into publication_batches (lab_id, batch_id, sample_id, version)
          values (${lab_id}, ${batchId}, ${sample.id}, ${version}) on conflict do nothing`.execute(db);
      }
    }
  }
}
