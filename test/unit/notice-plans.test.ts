import { expect, test } from "vitest";
import { samplesFor } from "../../src/lab/mail/write-notice.ts";
import { planOf } from "../support/query-plan.ts";

test("a notice reads only its own order's samples", async () => {
  const [samples] = await planOf((db) => samplesFor(db, { lab_id: 1, client_id: 1 }, "2601AB0001"));
  expect(samples).toMatch(/order_id=\?/);
});
