import { sql } from "kysely";
import { type Dialect, dialectOf } from "../database.ts";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

const ADD = "insert into sample_search_index (rowid, terms) values (new.id, new.terms);";
const REMOVE = `insert into sample_search_index (sample_search_index, rowid, terms)
  values ('delete', old.id, old.terms);`;

const INDEX: Record<Dialect, string[]> = {
  sqlite: [
    // A restore into an unused store drops the tables and leaves this, empty.
    `create virtual table if not exists sample_search_index using fts5(terms, content = sample_search,
      content_rowid = id, detail = none, columnsize = 0, prefix = '1 2 3 4', tokenize = "ascii tokenchars '_'")`,
    `create trigger sample_search_added after insert on sample_search begin ${ADD} end`,
    `create trigger sample_search_changed after update on sample_search begin ${REMOVE} ${ADD} end`,
    `create trigger sample_search_removed after delete on sample_search begin ${REMOVE} end`,
  ],
  postgres: [
    `create index sample_search_index on sample_search
      using gin (array_to_tsvector(string_to_array(terms, ' '))) with (fastupdate = off)`,
  ],
};

export const textSearch: Migration = {
  name: "021-text-search",
  async up(db, id) {
    await runStatements(
      db,
      `drop table search_index;
      create table sample_search (
        id ${id},
        lab_id integer not null,
        seq integer not null,
        terms text not null,
        unique (lab_id, seq)
      )`,
    );
    for (const statement of INDEX[dialectOf(db)]) await sql.raw(statement).execute(db);

    for (let after: Sample | undefined = { lab_id: 0, seq: 0, client_id: 0, search_text: "" }; after; ) {
      const { rows }: { rows: Sample[] } = await sql<Sample>`
        select lab_id, seq, client_id, search_text from samples
        where (lab_id, seq) > (${after.lab_id}, ${after.seq}) order by lab_id, seq limit 1000`.execute(db);
      const values = rows.map((row) => sql`(${row.lab_id}, ${row.seq}, ${termsOf(row)})`);
      after = rows.at(-1);
      if (after)
        await sql`insert into sample_search (lab_id, seq, terms) values ${sql.join(values)}`.execute(db);
    }
  },
};

interface Sample {
  lab_id: number;
  seq: number;
  client_id: number;
  search_text: string;
}

// This repeats lab/samples/search, since a migration must not change when that does.
function termsOf({ search_text, client_id }: Sample): string {
  const words = search_text.trim().split(" ");
  const beginnings = words.map((word) => [...word].slice(0, 24).join(""));
  const endings = words
    .filter((word) => /..\d$/u.test(word))
    .map((word) => `_${[...word].reverse().slice(0, 24).join("")}`);
  return [...beginnings, ...endings, `__${client_id}_`].join(" ");
}
