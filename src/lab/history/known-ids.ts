import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { hasFormerId } from "../samples/details/tags.ts";

/** Tells which of these ids the lab has, as a sample's own or its former one. A withdrawal frees a former id. */
export async function knownIds(
  db: Db,
  labId: number,
  ids: readonly string[],
): Promise<(id: string) => boolean> {
  const samples = ofLab(db, labId).selectFrom("samples");
  const inCapitals = ids.map((id) => id.toUpperCase());
  const own = await samples.select("id").where("id", "in", inCapitals).execute();
  const former = await samples
    .select("former_id as id")
    .where(hasFormerId(ids))
    .where("published_version", "is not", null)
    .execute();
  const known = new Set([...own, ...former].map(({ id }) => id?.toUpperCase()));
  return (id) => known.has(id.toUpperCase());
}
