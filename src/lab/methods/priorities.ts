import { z } from "zod";
import { toFlag } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { boolean, integerIn } from "../../platform/forms/scalars.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { percentUpTo } from "../accounts/amounts.ts";

export const priorities = defineRecord({
  table: "priorities",
  noun: "priority",
  plural: "priorities",
  tag: "Test packages",
  permission: "settings.manage",
  routes: ["list", "create", "get", "edit"],
  notes: { edit: "Samples keep the turnaround and surcharge that they were ordered with." },
  fields: {
    name: filled(shortText),
    turnaround_days: integerIn(0, 365).describe("Working days from receipt. A quicker package keeps its own"),
    surcharge_percent: percentUpTo(1000).describe("Added to the client's price of each package"),
    archived: boolean.describe("An archived priority cannot be chosen"),
  },
  defaults: { surcharge_percent: "0", archived: false },
  fromRow: (row) => ({ ...row, archived: row.archived === 1 }),
  toRow: (fields) => ({ ...fields, archived: toFlag(fields.archived) }),
});

export const priorityRoutes: Route[] = [
  ...priorities.routes,
  route({
    name: "listOwnPriorities",
    method: "GET",
    path: "/v0/clients/priorities",
    tag: "For clients",
    summary: "List the priorities that you can choose",
    permission: "read",
    query: pageFields,
    answer: { priorities: z.array(priorities.schema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const offered = ofLab(db, caller.labId).selectFrom("priorities").selectAll().where("archived", "=", 0);
      const { items, paging } = await readPage(offered, "id", ({ id }) => id, query);
      return { priorities: items.map(priorities.view), ...paging };
    },
  }),
];
