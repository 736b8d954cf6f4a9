import { z } from "zod";
import { pageAnswer } from "../../../platform/forms/paging.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { getLab } from "../../accounts/labs.ts";
import { today } from "../details/dates.ts";
import { backlogSchema, countBacklog, listedTestSchema, listTests, testFilters } from "./list-tests.ts";

const common = { method: "GET", tag: "Samples", permission: "read" } as const;

export const testRoutes: Route[] = [
  route({
    ...common,
    name: "listTests",
    path: "/v0/labs/tests",
    summary: "List the ordered tests of samples",
    description: "Newest first, unless `backlog` is set. Rejected samples and canceled orders are left out.",
    query: testFilters,
    answer: { tests: z.array(listedTestSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await listTests(db, caller.labId, query);
      return { tests: items, ...paging };
    },
  }),
  route({
    ...common,
    name: "countBacklog",
    path: "/v0/labs/backlog",
    summary: "Count the unpublished tests of each test type",
    answer: { backlog: z.array(backlogSchema) },
    async handle({ db, caller }) {
      const day = today({ lab: await getLab(db, caller) });
      return { backlog: await countBacklog(db, caller.labId, day) };
    },
  }),
];
