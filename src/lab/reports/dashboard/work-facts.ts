import { sql } from "kysely";
import { ofLab } from "../../../platform/database/scoped.ts";
import { AGES } from "../../../rules/dashboard/figures.ts";
import { daysBetween, stepStart } from "../../../rules/dashboard/period.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import { dayIn } from "../../../rules/dates.ts";
import { clientProfile } from "../../accounts/profile.ts";
import { priceOf } from "../../samples/charges.ts";
import { finishedSamples } from "../finished-work.ts";
import type { ReportPeriod } from "../period.ts";
import { daysOf, scan } from "../scan.ts";
import { assayRow } from "./source.ts";

const TEST_COLUMNS = [
  "seq",
  "test_type_id",
  "sample_id",
  "received_on",
  "due_date",
  "first_published_at",
] as const;

export async function* receipts({ db, labId, period }: ReportPeriod): AsyncGenerator<Fact[]> {
  const samples = ofLab(db, labId).selectFrom("samples").select(["id", "seq", "received_on"]);
  const received = samples.$narrowType<{ received_on: string }>();
  for await (const page of scan(received, ["received_on", "seq"], daysOf(period))) {
    yield page.map(({ id, received_on }) => {
      const key = stepStart(period, received_on);
      return {
        figure: "volume",
        key,
        label: key,
        part: "received",
        sampleIds: [id],
        note: `Received ${received_on}`,
      };
    });
  }
}

/** Each ordered test that was first published in the period. */
export async function* publishedTests({ db, labId, zone, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  const tests = ofLab(db, labId)
    .selectFrom("sample_tests")
    .select(TEST_COLUMNS)
    .$narrowType<{ first_published_at: string }>();
  for await (const page of scan(tests, ["first_published_at", "seq", "test_type_id"], times)) {
    yield page.flatMap(({ test_type_id, sample_id, received_on, due_date, first_published_at }) => {
      const published = dayIn(zone, first_published_at);
      const about = { ...assayRow(test_type_id), sampleIds: [sample_id] };
      const facts: Fact[] = [];
      if (received_on !== null && received_on <= published) {
        const days = daysBetween(received_on, published);
        const note = `Received ${received_on}, published ${published}`;
        facts.push({ ...about, figure: "turnaround", part: "published", days, note });
      }
      if (due_date !== null) {
        const part = published <= due_date ? "on_time" : "late";
        facts.push({ ...about, figure: "on_time", part, note: `Due ${due_date}, published ${published}` });
      }
      return facts;
    });
  }
}

/** Today's unpublished tests of received samples, whatever the period. */
export async function* backlog({ db, labId, today }: ReportPeriod): AsyncGenerator<Fact[]> {
  const tests = ofLab(db, labId)
    .selectFrom("sample_tests")
    .select(TEST_COLUMNS)
    // A literal, since the planner does not use a partial index with a bound parameter.
    .where("backlog", "=", sql.lit(1))
    .$narrowType<{ received_on: string }>();
  for await (const page of scan(tests, ["received_on", "seq", "test_type_id"], ["0000", "9999"])) {
    yield page.map(({ test_type_id, sample_id, received_on, due_date }) => {
      const age = daysBetween(received_on, today);
      const { part } = AGES.find(({ upTo }) => age <= upTo) ?? AGES[0];
      const note = `Received ${received_on}${due_date ? `, due ${due_date}` : ""}`;
      return { figure: "backlog", ...assayRow(test_type_id), part, sampleIds: [sample_id], note };
    });
  }
}

/** The samples that the invoices of the period's days hold. */
export async function* billedWork({ db, labId, zone, times }: ReportPeriod): AsyncGenerator<Fact[]> {
  for await (const page of finishedSamples(db, labId, times)) {
    const billed = page.filter(({ isBilled }) => isBilled);
    yield billed.map((sample) => {
      const price = priceOf(sample);
      return {
        figure: "revenue_by_client",
        key: String(sample.client_id),
        label: clientProfile(sample).name,
        part: "finished",
        sampleIds: [sample.id],
        revenue: price ?? "0.00",
        note: `Finished ${dayIn(zone, sample.finished_at)}, ${price ? `billed at ${price}` : "with no price"}`,
      };
    });
  }
}
