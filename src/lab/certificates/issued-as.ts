import { sql } from "kysely";
import type { Db } from "../../platform/database/database.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";

/** An uploaded PDF may serve several versions, or every sample of an order. */
const MOST_VERSIONS = 500;

/**
 * The public tokens of the versions that went out with this file, newest first. Only the lab that issued it first
 * counts, or another on the same server could upload a withdrawn certificate and have it found as current.
 */
export async function tokensIssuedAs(db: Db, sha256: string): Promise<string[]> {
  if (!/^[0-9a-f]{64}$/i.test(sha256)) return [];
  const versions = acrossLabs(db).selectFrom("publications").where("coa_sha256", "=", sha256.toLowerCase());
  const rows = await versions
    .select("public_token")
    // `+ 0` keeps SQLite's planner on the file's index.
    .where(sql`lab_id + 0`, "=", versions.select("lab_id").orderBy("created_at").limit(1))
    .orderBy("created_at", "desc")
    .orderBy("version", "desc")
    .limit(MOST_VERSIONS)
    .execute();
  return rows.map(({ public_token }) => public_token);
}
