import { Readable } from "node:stream";
import { z } from "zod";
import type { Caller } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { type PageQuery, pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { recordId } from "../../platform/forms/text.ts";
import { type Answer, downloadRoute, type Route, route } from "../../platform/http/route.ts";
import { getLab } from "../accounts/labs.ts";
import { asCsv } from "./csv.ts";
import { selectEntries, selectForPage, type TrailFilters, trailFilters } from "./filters.ts";
import { entrySchema, entryView, headOf, oldestFirstUpTo } from "./trail.ts";
import { shownTo } from "./withhold.ts";

const common = { method: "GET", tag: "History", permission: "read" } as const;

const answer = {
  entries: z.array(entrySchema),
  head: z.string().describe("The number and hash of the lab's newest entry"),
  ...pageAnswer,
};

async function readEntries(
  db: Db,
  caller: Caller,
  query: TrailFilters & PageQuery,
): Promise<Answer<typeof answer>> {
  const { start, limit, cursor, ...filters } = query;
  const { entries } = await selectForPage(db, caller, filters);
  const { items, paging } = await readPage(entries, "seq", ({ seq }) => seq, { start, limit, cursor });
  const shown = items.map((entry) => entryView(shownTo(caller.actor, entry)));
  return { entries: shown, head: headOf(await getLab(db, caller)), ...paging };
}

export const auditRoutes: Route[] = [
  route({
    ...common,
    name: "listAuditEntries",
    path: "/v0/labs/audit",
    summary: "Read the lab's audit trail",
    query: { ...trailFilters, ...pageFields },
    answer,
    handle: ({ db, caller, query }) => readEntries(db, caller, query),
  }),
  route({
    ...common,
    name: "listSampleAuditEntries",
    path: "/v0/labs/sample/{sample_id}/audit",
    summary: "Read the audit trail of a sample and its order",
    params: { sample_id: recordId },
    query: pageFields,
    answer,
    handle: ({ db, caller, params, query }) => readEntries(db, caller, { ...query, ...params }),
  }),
  downloadRoute({
    ...common,
    name: "exportAuditEntries",
    path: "/v0/labs/audit/export",
    summary: "Export the audit trail as CSV",
    description:
      "Oldest first. Keep the `head` column somewhere else: it shows later that nothing was rolled back.",
    query: trailFilters,
    download: "text/csv; charset=utf-8",
    async handle({ db, caller, query }) {
      const lab = await getLab(db, caller);
      const { entries } = await selectEntries(db, caller, query);
      const rows = asCsv(caller.actor, oldestFirstUpTo(entries, lab.audit_count), headOf(lab));
      return { filename: `audit-${lab.code}-${lab.audit_count}.csv`, body: Readable.from(rows) };
    },
  }),
];
