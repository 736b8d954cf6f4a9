import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import { z } from "zod";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import { invalidFields } from "../../../platform/api-error.ts";
import { type Db, dialectOf } from "../../../platform/database/database.ts";
import { inScope } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { date, idFrom } from "../../../platform/forms/scalars.ts";
import { SAMPLE_TYPES } from "../../../rules/catalog/taxonomy.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import { addDays } from "../../../rules/dashboard/period.ts";
import { dayIn, startOfDay } from "../../../rules/dates.ts";
import { COMPLETED, FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { getLab } from "../../accounts/labs.ts";
import { labProfile } from "../../accounts/profile.ts";
import { amongSeqs } from "../orders/common-filters.ts";
import { periodSpan } from "./period-span.ts";

/** Fewer matches than this are named one by one. Of more, reading from the newest soon fills a page. */
const MANY_SAMPLES = 500;

const VERDICTS = { passed: PASSED, failed: FAILED, completed: COMPLETED };

const day = date.refine((text) => /^(19|20)/.test(text), "Choose a day from 1900 to 2099.");

export const facetFilters = {
  type_id: idFrom(SAMPLE_TYPES, "/v0/sampletypes").optional(),
  test_type_id: idFrom(TEST_TYPES, "/v0/testtypes")
    .describe("An ordered test of a sample that is neither rejected nor canceled")
    .optional(),
  verdict: z
    .enum(["passed", "failed", "completed"], "Use one of passed, failed, completed.")
    .describe("The published `status`. A draft or a suspended certificate has none")
    .optional(),
  received_from: day.describe("The first day").optional(),
  received_to: day.describe("The last day").optional(),
  published_from: day.describe("The first day, in the lab's time zone").optional(),
  published_to: day.describe("The last day").optional(),
};

type Facets = z.output<z.ZodObject<typeof facetFilters>>;
type Condition = Expression<SqlBool>;

const where = expressionBuilder<Tables, "samples">();

/** With `isHidden` another condition's index leads. Only SQLite needs telling, since it keeps no statistics. */
export function equals(db: Db, column: keyof Tables["samples"], value: number, isHidden: boolean): Condition {
  const hiding = isHidden && dialectOf(db) === "sqlite" ? "+ 0" : "";
  return sql`${sql.ref(`samples.${column}`)} ${sql.raw(hiding)} = ${value}`;
}

/**
 * The filters by type, test, verdict and date. A client's read only the version that it has. With `isNarrow`, another
 * filter's index should lead.
 */
export async function facetConditions(
  db: Db,
  scope: Scope,
  facets: Facets,
  isNarrow: boolean,
): Promise<Condition[]> {
  const { type_id, test_type_id, verdict } = facets;
  const isLab = audienceOf(scope) === "lab";
  const isReleased = where("samples.released_version", "is not", null);

  const conditions: Condition[] = [];
  if (type_id !== undefined) conditions.push(equals(db, "type_id", type_id, isNarrow));
  if (verdict) {
    const stands = isLab ? where("samples.suspended", "=", 0) : isReleased;
    const column = isLab ? "published_status" : "released_status";
    conditions.push(equals(db, column, VERDICTS[verdict], isNarrow), stands);
  }
  if (test_type_id !== undefined) conditions.push(await hasTest(db, scope, test_type_id));

  for (const what of ["received", "published"] as const) {
    const [from, to] = [facets[`${what}_from`], facets[`${what}_to`]];
    if (!from && !to) continue;
    if (from && to && from > to)
      throw invalidFields({ [`${what}_from`]: ["The period cannot begin after its last day."] });
    const zone = labProfile(await getLab(db, scope)).time_zone;
    const days: Range = [from ?? "1900-01-01", addDays(to ?? "2099-12-31", 1)];
    const isPast = days[1] <= dayIn(zone, new Date());
    if (what === "received") {
      conditions.push(await within(db, scope, "received_day", days, isPast));
      continue;
    }
    const times: Range = [startOfDay(zone, days[0]), startOfDay(zone, days[1])];
    conditions.push(await within(db, scope, isLab ? "published_at" : "released_at", times, isPast));
    if (!isLab) conditions.push(isReleased);
  }
  return conditions;
}

async function hasTest(db: Db, scope: Scope, testTypeId: number): Promise<Condition> {
  const tests = inScope(db, scope)
    .selectFrom("sample_tests")
    .select("sample_tests.seq")
    .where("test_type_id", "=", testTypeId);
  const seqs = (await tests.orderBy("seq", "desc").limit(MANY_SAMPLES).execute()).map(({ seq }) => seq);
  if (seqs.length < MANY_SAMPLES) return amongSeqs("samples", seqs);
  const isOrdered = where.exists(tests.where("sample_tests.seq", "=", sql.ref<number>("samples.seq")));
  return where("samples.seq", "<=", Math.max(...seqs)).and(isOrdered);
}

type Range = [from: string, until: string];

/** A date's index does not give samples in the list's order, so it is hidden with `|| ''` and read beforehand. */
export async function within(
  db: Db,
  scope: Scope,
  column: "received_day" | "published_at" | "released_at" | "retained_since",
  [from, until]: Range,
  isPast: boolean,
): Promise<Condition> {
  const dated = inScope(db, scope).selectFrom("samples").where(column, ">=", from).where(column, "<", until);
  const found = await dated.select("seq").orderBy(column).limit(MANY_SAMPLES).execute();
  const seqs = found.map(({ seq }) => seq);
  const isDuring = (time: Expression<unknown>) => where(time, ">=", from).and(time, "<", until);
  const isDated = isDuring(sql`${sql.ref(`samples.${column}`)} || ''`);
  if (seqs.length < MANY_SAMPLES) return isDated.and(amongSeqs("samples", seqs));
  if (!isPast) return isDated;
  // Only the index of blocks has the date in this form, so that neither query can take the other's index.
  const span = await periodSpan(db, scope.labId, "samples", column, isDuring(sql`'' || ${sql.ref(column)}`));
  return isDated.and(where.between("samples.seq", ...span));
}
