import { fromJson } from "../../../platform/database/json.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { CategoryName } from "../../../rules/catalog/category-names.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { equipmentName } from "../../../rules/qc/equipment-name.ts";
import { KINDS } from "../../../rules/qc/kinds.ts";
import { timeIn } from "../../certificates/document/wording.ts";
import type { Table } from "../../certificates/pdf/render-job.ts";
import type { BatchView } from "../../quality/schemas.ts";
import type { BatchRow, Decision } from "../../quality/tables.ts";
import { batchView } from "../../quality/views.ts";
import { readResults } from "../../samples/revisions.ts";
import type { Gathered } from "../gather.ts";
import { eventsIn } from "./events.ts";
import { figureTables, worksheetTables } from "./preparation.ts";
import { facts, inWords, joined, table } from "./tables.ts";

/** Each batch that the sample was run in, with its controls, and then what the newest results say of themselves. */
export async function analysisTables(gathered: Gathered, catalog: Catalog): Promise<Table[]> {
  const { db, lab, zone, batches } = gathered;
  const tables = eventsIn(gathered, "batches", null);
  for (const batch of batches) {
    const view = await batchView(db, lab, batch);
    tables.push(
      ...batchFacts(batch, view, gathered),
      ...(await worksheetTables(gathered, batch, catalog)),
      ...controls(view, zone, catalog),
    );
  }
  return [...tables, ...(await figureTables(gathered, catalog)), ...(await statedWithResults(gathered))];
}

function batchFacts(batch: BatchRow, view: BatchView, { zone, sample }: Gathered): Table[] {
  const decided = (decision: Decision | null) =>
    decision && `${timeIn(zone, decision.date)}, by ${decision.by}: ${decision.reason}`;
  const rerunIn = view.samples.find(({ id }) => id === sample.id)?.rerun_in;
  return facts(`Batch ${view.name}${batch.name === null ? "" : ` (#${batch.id})`}`, [
    ["Method", `${view.method_name}, version ${view.method_version}`],
    ["Prepared", view.date_prepared],
    ["Tested", view.date_tested],
    ...fromJson(batch.equipment).map(({ kind, valid_until, ...item }): [string, string] => [
      inWords(kind),
      joined(kind === "lot" ? ", expires " : ", calibration due ", equipmentName(item), valid_until),
    ]),
    ["Out of date", joined("\n", ...view.out_of_date)],
    ["Analyst", view.analyst],
    ["Notes", view.notes],
    ["Status", inWords(view.status)],
    ["Findings", joined("\n", ...view.findings.map(({ message }) => message))],
    ["Waits for", joined("\n", ...view.missing)],
    ["Accepted", decided(view.acceptance)],
    ["Invalidated", decided(view.invalidation)],
    ["Rerun in", rerunIn && `Batch #${rerunIn}`],
  ]);
}

function controls({ name, qc }: BatchView, zone: string, catalog: Catalog): Table[] {
  const rows = qc.map((control) => [
    joined("\n", KINDS[control.kind].title, control.label ?? control.sample_id),
    `${timeIn(zone, control.date_created)}\n${control.recorded_by}`,
    inWords(control.status),
    joined(
      "\n",
      joined(
        "; ",
        ...control.results.map(({ name, found, allowed, status }) =>
          joined(
            " ",
            catalog.find(name)?.displayName ?? name,
            found,
            allowed && `(${allowed})`,
            status === "failed" && "FAILED",
          ),
        ),
      ),
      control.reason && `Reason: ${control.reason}`,
    ),
  ]);
  return table(
    `Controls of batch ${name}`,
    { Control: 19, Recorded: 19, Status: 9, "Found (allowed)": 53 },
    rows,
  );
}

/** For results from no batch, these fields are all that is known of how they were made. */
async function statedWithResults({ db, sample }: Gathered): Promise<Table[]> {
  if (sample.revision_count === 0) return [];
  const { categories } = await readResults(db, sample, sample.revision_count);
  const stated = Object.entries(categories).map(([name, { info_fields }]): [string, string] => [
    CATEGORIES[name as CategoryName].title,
    joined(
      " · ",
      ...Object.entries(info_fields).map(([field, value]) => value !== null && `${inWords(field)}: ${value}`),
    ),
  ]);
  return facts("Stated with the newest results", stated);
}
