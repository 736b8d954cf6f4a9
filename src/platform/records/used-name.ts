import { z } from "zod";
import { namesakeWarnings } from "../../rules/records/namesakes.ts";
import { type Warning, warningSchema } from "../../rules/results/lab-data.ts";
import { ofLab } from "../database/scoped.ts";
import type { TableWith } from "../database/tables.ts";
import type { Change } from "../writer/change.ts";

export const savingWarnings = z.array(warningSchema).describe("Such as of a name that another has");

/** For a record that `defineRecord` does not declare: a warning if it has just been given another's name. */
export async function warnOfUsedName(
  { db, labId }: Change,
  table: TableWith<"id"> & TableWith<"lab_id"> & TableWith<"name">,
  noun: string,
  { id, name }: { id: number; name: string | null | undefined },
): Promise<Warning[]> {
  if (!name) return [];
  // These tables are all read alike, which their types cannot say.
  const rows = ofLab(db, labId).selectFrom(table as "test_packages");
  const others = await rows.select("name").where("name", "is not", null).where("id", "<>", id).execute();
  return namesakeWarnings(
    noun,
    name,
    others.map((other) => other.name),
  );
}
