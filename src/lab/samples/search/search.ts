import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { beginningPattern, wordsOf } from "../../../platform/forms/search-text.ts";
import { amongSeqs } from "../orders/common-filters.ts";
import { isEnding, type SearchWord, samplesWith } from "./search-index.ts";

/** With this many matches, reading samples from the newest soon fills a page, and the index adds nothing. */
const MANY_SAMPLES = 1000;
/** A word that names this many clients narrows too little to ask the index about. */
const MANY_CLIENTS = 50;

const where = expressionBuilder<Tables, "samples">();

/** True for the samples that have every word of `q`. */
export async function searchCondition(db: Db, scope: Scope, q: string): Promise<Expression<SqlBool>> {
  const isLab = audienceOf(scope) === "lab";
  const searched = sql.ref(isLab ? "samples.search_text" : "samples.client_search_text");
  // In 2612ABC0001.0002, the 0002 is the sample's place in its order and not the end of another id.
  const places = wordsOf(...(q.match(/\.\d+/g) ?? []));

  const conditions: Expression<SqlBool>[] = [];
  const narrowing: SearchWord[] = [];
  for (const text of wordsOf(q)) {
    const asEnding = isEnding(text) && !places.includes(text);
    const named = ofLab(db, scope.labId)
      .selectFrom("clients")
      .select("clients.id")
      .where("clients.search_text", "like", beginningPattern(text));
    const clientIds = isLab ? (await named.limit(MANY_CLIENTS).execute()).map(({ id }) => id) : [];
    if (clientIds.length < MANY_CLIENTS) narrowing.push({ text, asEnding, clientIds });
    conditions.push(
      where.or([
        where(searched, "like", beginningPattern(text)),
        ...(asEnding ? [where(sql`${searched} || ' '`, "like", `%${text} %`)] : []),
        ...(clientIds.length > 0 ? [where("samples.client_id", "in", named)] : []),
      ]),
    );
  }
  // Punctuation alone is no word, and matches nothing.
  if (conditions.length === 0) return sql`1 = 0`;

  const found = narrowing.length > 0 && (await samplesWith(db, scope.labId, narrowing, MANY_SAMPLES));
  if (found && found.length < MANY_SAMPLES) conditions.push(amongSeqs("samples", found));
  return where.and(conditions);
}
