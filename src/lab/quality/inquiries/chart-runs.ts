import { sql } from "kysely";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Unit } from "../../../rules/catalog/units.ts";
import type { ControlKind } from "../../../rules/qc/kinds.ts";
import { type Fraction, fromRatio } from "../../../rules/results/fraction.ts";
import type { MethodRow } from "../../methods/analytical/tables.ts";
import type { Decision } from "../tables.ts";

export interface Run {
  id: number;
  /** The batch's id. */
  run: number;
  name: string | null;
  date: string | null;
  units: Unit;
  value: Fraction;
  expected: string | undefined;
  exclusion: Decision | null;
}

export interface Series {
  method: MethodRow;
  kind: ControlKind;
  compound: string;
}

const PAGE_SIZE = 250;

/** The series' first or latest runs that suit, until `count` of them are charted. */
export async function runsOf(
  db: Db,
  { method, kind, compound }: Series,
  direction: "asc" | "desc",
  count: number,
  suits: (run: Run) => boolean = () => true,
): Promise<Run[]> {
  const query = ofLab(db, method.lab_id)
    .selectFrom("controls")
    .innerJoin("batches", "batches.id", "controls.batch_id")
    .select(["controls.id", "batch_id as run", "name", "date_tested as date", "units"])
    .select(["outcomes", "results", "exclusion"])
    .where("controls.method_id", "=", method.id)
    .where("kind", "=", kind)
    // `storeOutcomes` writes these two keys first.
    .where(sql.ref("outcomes"), "like", `%{"name":"${compound}","exact":"%`)
    .orderBy("date_tested", direction)
    .orderBy("controls.id", direction);

  const runs: Run[] = [];
  let wanted = count;
  for (let start = 0, size = count; ; start += size, size = PAGE_SIZE) {
    const rows = await query.offset(start).limit(size).execute();
    for (const { outcomes, results, exclusion, ...row } of rows) {
      const exact = fromJson(outcomes).find(({ name }) => name === compound)?.exact;
      if (!exact) continue;
      const expected = fromJson(results).find(({ name }) => name === compound)?.expected;
      const run = { ...row, value: fromRatio(exact), expected, exclusion: exclusion && fromJson(exclusion) };
      if (!suits(run)) continue;
      runs.push(run);
      if (!exclusion && --wanted === 0) return runs;
    }
    if (rows.length < size) return runs;
  }
}
