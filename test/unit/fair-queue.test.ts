import { expect, test } from "vitest";
import { createFairQueue } from "../../src/platform/jobs/fair-queue.ts";

test("one lab's backlog does not come before another lab's first piece of work", async () => {
  const inTurn = createFairQueue(1);
  const order: number[] = [];
  await Promise.all([1, 1, 1, 2, 3].map((labId) => inTurn(async () => order.push(labId), labId)));
  expect(order).toEqual([1, 2, 3, 1, 1]);
});
