import { z } from "zod";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { cursorPosition, type Page, type PageQuery } from "../../../platform/forms/paging.ts";
import type { FigureName } from "../../../rules/dashboard/figures.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import { clientProfile } from "../../accounts/profile.ts";
import type { ReportPeriod } from "../period.ts";
import { SOURCES } from "./dashboard.ts";

export const countedSampleSchema = z
  .object({
    sample_id: z.string(),
    name: z.string(),
    client_name: z.string(),
    label: z.string().describe("Of the row that it counts in"),
    part: z.string(),
    days: z.int().nullable(),
    note: z.string(),
  })
  .meta({ id: "CountedSample", description: "A sample, once for each time that a figure counts it" });

interface Choice extends PageQuery {
  figure: FigureName;
  key?: string | undefined;
  part?: string | undefined;
}

export async function samplesBehind(
  dashboard: ReportPeriod,
  choice: Choice,
): Promise<Page<z.output<typeof countedSampleSchema>>> {
  const { start = 0, limit = 100, cursor } = choice;
  const first = cursorPosition(cursor) ?? start;
  const found: { id: string; fact: Fact }[] = [];
  let seen = 0;
  for await (const entry of entriesOf(dashboard, choice)) {
    if (seen++ >= first + limit) break;
    if (seen > first) found.push(entry);
  }

  const samples = await describe(
    dashboard,
    found.map(({ id }) => id),
  );
  const items = found.map(({ id, fact: { label, part, days = null, note } }) => {
    const { name = "", client_name = "" } = samples.get(id) ?? {};
    return { sample_id: id, name, client_name, label, part, days, note };
  });
  const more_results = seen > first + limit;
  return {
    items,
    paging: { more_results, next_cursor: more_results ? `c${(first + limit).toString(16)}` : null },
  };
}

async function* entriesOf(
  dashboard: ReportPeriod,
  { figure, key, part }: Choice,
): AsyncGenerator<{ id: string; fact: Fact }> {
  const isChosen = (fact: Fact): boolean =>
    fact.figure === figure && fact.key === (key ?? fact.key) && fact.part === (part ?? fact.part);
  for (const source of SOURCES[figure]) {
    for await (const facts of source(dashboard)) {
      yield* facts.filter(isChosen).flatMap((fact) => fact.sampleIds.map((id) => ({ id, fact })));
    }
  }
}

async function describe(
  { db, labId }: ReportPeriod,
  ids: string[],
): Promise<Map<string, { name?: string; client_name: string }>> {
  if (ids.length === 0) return new Map();
  const rows = await ofLab(db, labId)
    .selectFrom("samples")
    .innerJoin("clients", "clients.id", "samples.client_id")
    .select(["samples.id", "fields", "profile"])
    .where("samples.id", "in", ids)
    .execute();
  return new Map(
    rows.map((row) => [row.id, { name: fromJson(row.fields).name, client_name: clientProfile(row).name }]),
  );
}
