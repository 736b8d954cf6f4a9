import { setImmediate as nextTurn } from "node:timers/promises";
import { sql } from "kysely";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { CANCELED } from "../../../rules/samples/order-statuses.ts";
import { filingView } from "./filings.ts";
import { planFiling } from "./plan.ts";
import type { Filing } from "./schemas.ts";

type Listed = Omit<Filing, "result_date" | "rows" | "quantities" | "date_filed" | "note">;

/** What is published and not filed with the state, and whatever needs a person. Oldest first, since that is due first. */
export async function listUnfiled(
  db: Db,
  lab: LabRow,
  catalog: Catalog,
  page: PageQuery,
): Promise<Page<Listed>> {
  const open = ofLab(db, lab.id)
    .selectFrom("filings")
    .innerJoin("samples as s", (join) =>
      join.onRef("s.lab_id", "=", "filings.lab_id").onRef("s.id", "=", "filings.sample_id"),
    )
    .selectAll("s")
    .select("filings.id as position")
    // Literals, since the planner does not use a partial index with a bound parameter.
    .where((eb) =>
      eb("filings.state", "<>", sql.lit("filed"))
        .or("filings.elsewhere", "=", sql.lit(1))
        .or("filings.sandbox", "=", sql.lit(1)),
    )
    .where((eb) =>
      eb.or([
        eb("filings.state", "in", ["queued", "needs_person"]).and("filings.elsewhere", "=", 0),
        eb("s.published_version", "is not", null).and("s.order_status_id", "<>", CANCELED),
      ]),
    );
  const { items: samples, paging } = await readPage(open, "filings.id", (row) => row.position, page, "asc");

  const items: Listed[] = [];
  for (const sample of samples) {
    const { result_date, rows, quantities, date_filed, note, ...listed } = filingView(
      await planFiling({ db, lab }, sample, catalog),
    );
    items.push(listed);
    await nextTurn();
  }
  return { items, paging };
}
