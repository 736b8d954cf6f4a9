import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidFields, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../platform/forms/paging.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { tidy } from "../../rules/spreadsheets/files/sheet.ts";

export const MAX_ALIASES = 2000;

export const aliasSchema = z
  .object({
    id: z.int(),
    printed: z.string().describe("The name as the lab's files have it"),
    compound: z.string().describe("The canonical name of the compound that it means"),
  })
  .meta({ id: "Alias" });

type Alias = z.infer<typeof aliasSchema>;

const COLUMNS = ["id", "printed", "compound"] as const;

export const spellingOf = (printed: string): string => tidy(printed).toLowerCase();

const aliasesOf = (db: Db, { labId }: Scope) => ofLab(db, labId).selectFrom("aliases").select(COLUMNS);

export function listAliases(db: Db, scope: Scope, page: PageQuery): Promise<Page<Alias>> {
  return readPage(aliasesOf(db, scope), "id", (alias) => alias.id, page);
}

/** The lab's saved aliases, overridden by those given for this file. */
export async function aliasesFor(
  db: Db,
  scope: Scope,
  given: Record<string, string> = {},
): Promise<Map<string, string>> {
  const saved = await aliasesOf(db, scope).execute();
  const pairs = [
    ...saved.map(({ printed, compound }) => [printed, compound] as const),
    ...Object.entries(given),
  ];
  return new Map(pairs.map(([printed, compound]) => [spellingOf(printed), compound]));
}

/** Saving a name again changes what it means. */
export async function saveAlias(change: Change, catalog: Catalog, alias: Omit<Alias, "id">): Promise<Alias> {
  const { db, labId } = change;
  const compound = catalog.find(alias.compound)?.name;
  if (!compound) throw invalidFields({ compound: ["Use a name from /v0/compounds."] });
  const spelling = spellingOf(alias.printed);
  if (!spelling) throw invalidFields({ printed: ["This cannot be empty."] });
  const before = await aliasesOf(db, change).where("spelling", "=", spelling).executeTakeFirst();
  if (
    !before &&
    (await aliasesOf(db, change)
      .limit(1)
      .offset(MAX_ALIASES - 1)
      .executeTakeFirst())
  ) {
    throw invalidRequest(`A lab keeps at most ${MAX_ALIASES} aliases. Remove one first.`);
  }
  const values = { printed: tidy(alias.printed), compound };
  const saved = await db
    .insertInto("aliases")
    .values({ lab_id: labId, spelling, ...values })
    .onConflict((conflict) => conflict.columns(["lab_id", "spelling"]).doUpdateSet(values))
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();
  change.audit({
    action: "alias.saved",
    id: saved.id,
    subject: { name: saved.printed },
    changes: changesBetween(before ?? {}, values),
  });
  return saved;
}

export async function removeAlias(change: Change, id: number): Promise<Alias> {
  const removed = await ofLab(change.db, change.labId)
    .deleteFrom("aliases")
    .where("id", "=", id)
    .returning(COLUMNS)
    .executeTakeFirst();
  if (!removed) throw notFound("alias");
  change.audit({
    action: "alias.removed",
    id,
    subject: { name: removed.printed },
    changes: changesBetween(removed, { printed: null, compound: null }),
  });
  return removed;
}
