import { sql } from "kysely";
import { expect, test } from "vitest";
import { periodSpan } from "../../src/lab/samples/lists/period-span.ts";
import { useService } from "../support/service.ts";

const service = useService();

test("a period's span is exact across blocks, among historic rows and for dates out of order", async () => {
  const days: [seq: number, day: string | null][] = [
    [-1_600_000_000, "2018"],
    [-1_599_950_000, "2019"],
    [-1_500_000_000, "2021"],
    [1, "2024"],
    [2047, "2025"],
    [2048, "2024"],
    [2049, null],
    [5000, "2026"],
    [9000, "2019"],
    [9001, "2026"],
    [90_000, null],
  ];
  const years = ["2000", "2019", "2020", "2022", "2025", "2026", "2027"];
  await service.services.database.transaction(async (db) => {
    // It hides the real table from this transaction.
    await sql`create temporary table samples (lab_id integer, seq integer, day text)`.execute(db);
    const rows = days.map(([seq, day]) => sql`(1, ${seq}, ${day}), (2, ${seq + 1}, '2020')`);
    await sql`insert into samples values ${sql.join(rows)}`.execute(db);
    for (const [from, until] of years.flatMap((from) => years.map((until) => [from, until]))) {
      const seqs = days.flatMap(([seq, day]) => (day && day >= from && day < until ? seq : []));
      const span = await periodSpan(db, 1, "samples", "day", sql`day >= ${from} and day < ${until}`);
      expect(span, `${from} to ${until}`).toEqual([seqs[0] ?? 0, seqs.at(-1) ?? 0]);
    }
    await sql`drop table samples`.execute(db);
  });
});
