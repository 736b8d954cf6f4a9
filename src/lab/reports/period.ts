import type { Scope } from "../../platform/actor.ts";
import { invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { date } from "../../platform/forms/scalars.ts";
import { addDays, type Period } from "../../rules/dashboard/period.ts";
import { dayIn } from "../../rules/dates.ts";
import { getLab } from "../accounts/labs.ts";
import { labProfile } from "../accounts/profile.ts";
import { type Range, timesOf } from "./scan.ts";

export interface ReportPeriod {
  db: Db;
  labId: number;
  zone: string;
  today: string;
  period: Period;
  /** The period as moments, from midnight to midnight in the lab. */
  times: Range;
}

const day = date.refine((text) => text.startsWith("20"), "Choose a day from 2000 to 2099.");

export const periodFields = {
  from: day.describe("The first day, in the lab's time zone. By default the period has 30 days").optional(),
  to: day.describe("The last day; today by default").optional(),
};

export async function readPeriod(db: Db, scope: Scope, asked: Partial<Period>): Promise<ReportPeriod> {
  const zone = labProfile(await getLab(db, scope)).time_zone;
  const today = dayIn(zone, new Date());
  const { to = today, from = addDays(to, -29) } = asked;
  if (from > to) throw invalidFields({ from: ["The period cannot begin after its last day."] });
  return { db, labId: scope.labId, zone, today, period: { from, to }, times: timesOf({ from, to }, zone) };
}
