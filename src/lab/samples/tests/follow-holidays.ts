import { sql } from "kysely";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change, LabEvent } from "../../../platform/writer/change.ts";
import { saveSample } from "../sample-rows.ts";
import { holidaysFor } from "./sample-tests.ts";

/** Moves the due dates of the samples that have a test still to come. A draft makes no difference to which. */
export async function followHolidays(change: Change, events: readonly LabEvent[]): Promise<void> {
  const event = events.findLast((each) => each.type === "lab.holidays_changed");
  if (!event) return;
  const lab = ofLab(change.db, change.labId);
  const open = lab
    .selectFrom("sample_tests")
    .select("sample_tests.seq")
    .where("backlog", "=", sql.lit(1))
    .where("first_published_at", "is", null);
  for (const sample of await lab.selectFrom("samples").selectAll().where("seq", "in", open).execute()) {
    const holidays = holidaysFor(sample, event.holidays);
    if (holidays !== sample.holidays) await saveSample(change, sample, { holidays }, "both");
  }
}
