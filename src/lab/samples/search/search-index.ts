import { sql } from "kysely";
import { type Db, type Dialect, dialectOf } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { SampleRow } from "../tables.ts";

// Each database indexes `sample_search.terms` with its own text search: FTS5 in SQLite, GIN in PostgreSQL. The terms
// have a table of their own, since PostgreSQL would otherwise index them again at every change of the sample.

/** Longer words are indexed by this much of them, then checked in full. It fits a state's tag. */
const LONGEST_TERM = 24;

type Searchable = Pick<SampleRow, "lab_id" | "seq" | "search_text" | "client_id">;

/** One word of a search, and what it matches besides the beginning of a sample's word. */
export interface SearchWord {
  text: string;
  asEnding: boolean;
  clientIds: number[];
}

/** Whether a word could be the last digits of an id. */
export const isEnding = (word: string): boolean => /..\d$/u.test(word);

const beginningTerm = (word: string): string => [...word].slice(0, LONGEST_TERM).join("");
/** Backwards, since an index finds only beginnings. */
const endingTerm = (word: string): string => `_${[...word].reverse().slice(0, LONGEST_TERM).join("")}`;
const clientTerm = (clientId: number): string => `__${clientId}_`;

function termsOf({ search_text, client_id }: Searchable): string {
  const words = search_text.trim().split(" ");
  const endings = words.filter(isEnding).map(endingTerm);
  return [...words.map(beginningTerm), ...endings, clientTerm(client_id)].join(" ");
}

export async function indexSamples(db: Db, samples: readonly Searchable[]): Promise<void> {
  const rows = samples.map((sample) => ({ lab_id: sample.lab_id, seq: sample.seq, terms: termsOf(sample) }));
  await db.insertInto("sample_search").values(rows).execute();
}

export async function reindexSample(db: Db, before: Searchable, after: Searchable): Promise<void> {
  if (before.search_text === after.search_text && before.client_id === after.client_id) return;
  await ofLab(db, after.lab_id)
    .updateTable("sample_search")
    .set({ terms: termsOf(after) })
    .where("seq", "=", after.seq)
    .execute();
}

/** Terms hold only letters, digits and `_`, so they need no escaping. */
const MATCHING: Record<Dialect, (groups: string[][]) => ReturnType<typeof sql>> = {
  sqlite(groups) {
    const query = groups.map((terms) => `("${terms.join('"* OR "')}"*)`).join(" AND ");
    return sql`sample_search_index(${query}) cross join sample_search on id = sample_search_index.rowid where true`;
  },
  postgres(groups) {
    const query = groups.map((terms) => `('${terms.join("':* | '")}':*)`).join(" & ");
    // The subquery hides the words from the planner, which would scan the table for those that it thinks common.
    return sql`sample_search where array_to_tsvector(string_to_array(terms, ' ')) @@ (select ${query}::tsquery)`;
  },
};

/** The `seq` of up to `limit` samples that may have all of these words. */
export async function samplesWith(
  db: Db,
  labId: number,
  words: SearchWord[],
  limit: number,
): Promise<number[]> {
  const groups = words.map(({ text, asEnding, clientIds }) => [
    beginningTerm(text),
    ...(asEnding ? [endingTerm(text)] : []),
    ...clientIds.map(clientTerm),
  ]);
  const { rows } = await sql<{ seq: number }>`
    select seq from ${MATCHING[dialectOf(db)](groups)} and lab_id = ${labId} limit ${limit}`.execute(db);
  return rows.map(({ seq }) => seq);
}
