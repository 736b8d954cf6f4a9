import { sql } from "kysely";
import { expect, test } from "vitest";
import { tokensIssuedAs } from "../../src/lab/certificates/issued-as.ts";
import { noticesOf } from "../../src/lab/mail/earlier-notices.ts";
import { batchesPublished } from "../../src/lab/quality/batches-behind.ts";
import { periodSpan } from "../../src/lab/samples/lists/period-span.ts";
import { summariesOfOrder } from "../../src/lab/samples/lists/sample-queries.ts";
import { planOf } from "../support/query-plan.ts";

test.each([
  ["a client's order", (db) => summariesOfOrder(db, { labId: 1, clientId: 1 }, "2601AB0001"), "order_id=?"],
  ["an order's notices", (db) => noticesOf({ db, labId: 1 } as never, "2601AB0001"), "order_id=?"],
  ["a certificate's file", (db) => tokensIssuedAs(db, "a".repeat(64)), "coa_sha256=?"],
])("looking up %s does not walk the lab's other rows", async (_name, query, condition) => {
  const [first] = await planOf(query);
  expect(first).toContain(condition);
});

test.each([
  ["samples", "received_day", "'' || received_day"],
  ["samples", "published_at", "'' || published_at"],
  ["samples", "released_at", "'' || released_at"],
  ["samples", "retained_since", "'' || retained_since"],
  ["audit_entries", "at", "at"],
] as const)(
  "the span of a period in %s by %s is found in the index of blocks",
  async (table, date, written) => {
    const steps = await planOf(
      (db) => periodSpan(db, 1, table, date, sql`${sql.raw(written)} < '2026'`),
      /^SEARCH/,
    );
    expect(steps).toEqual(Array(5).fill(expect.stringContaining(`${table}_${date}_blocks`)));
  },
);

test("the batches of a version are looked up by its sample", async () => {
  const sample = { lab_id: 1, id: "2601AB0001.0001", published_version: 1 };
  expect(await planOf((db) => batchesPublished(db, sample as never))).toContainEqual(
    expect.stringContaining("sample_id=? AND version=?"),
  );
});
