import { expect, test } from "vitest";
import { tokensIssuedAs } from "../../src/lab/certificates/issued-as.ts";
import { noticesOf } from "../../src/lab/mail/earlier-notices.ts";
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
