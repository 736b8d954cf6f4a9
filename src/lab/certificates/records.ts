import { systemOf } from "../../platform/actor.ts";
import type { Database, Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import { acrossLabs, ofLab } from "../../platform/database/scoped.ts";
import type { Writer } from "../../platform/writer/writer.ts";
import { registerFile } from "../attachments/attachments.ts";
import { getPublication } from "../samples/publications.ts";
import type { SampleRow } from "../samples/tables.ts";

/** One version of one sample. */
export interface Issue extends Pick<SampleRow, "lab_id" | "id"> {
  version: number;
}

const FIRST_RETRY_MS = 30_000;
const LAST_RETRY_MS = 6 * 3_600_000;

/**
 * Claims the oldest unrendered certificate by postponing its next attempt. If this server fails or dies,
 * another claims it at that time. "taken" means that another server claimed it first.
 */
export async function claimUnrendered(database: Database): Promise<Issue | "taken" | null> {
  const due = await acrossLabs(database.read)
    .selectFrom("publications")
    .select(["lab_id", "sample_id as id", "version", "coa_attempts"])
    .where("coa_due_at", "<=", new Date().toISOString())
    .orderBy("coa_due_at")
    .limit(1)
    .executeTakeFirst();
  if (!due) return null;

  const { coa_attempts: attempts, ...issue } = due;
  const next = new Date(Date.now() + Math.min(FIRST_RETRY_MS * 2 ** attempts, LAST_RETRY_MS));
  const { numUpdatedRows } = await database.transaction((db) =>
    updateUnrendered(db, issue)
      .set({ coa_attempts: attempts + 1, coa_due_at: next.toISOString() })
      .where("coa_attempts", "=", attempts)
      .executeTakeFirstOrThrow(),
  );
  return numUpdatedRows > 0 ? issue : "taken";
}

/**
 * The PDF is rendered once and never changes. If two servers race, returns the SHA-256 of the first one
 * recorded.
 */
export function recordRendering(
  writer: Writer,
  issue: Issue,
  sha256: string,
  problems: string[],
): Promise<string> {
  return writer.write(systemOf(issue.lab_id), async ({ db, audit }) => {
    const { id, version } = issue;
    const { coa_sha256: earlier } = await getPublication(db, issue, version, ["coa_sha256"]);
    if (earlier !== null) return earlier;
    await updateUnrendered(db, issue)
      .set({ coa_sha256: sha256, coa_due_at: null, coa_problems: toJson(problems) })
      .execute();
    await registerFile(db, issue.lab_id, sha256);
    const details = { version, coa_sha256: sha256, ...(problems.length > 0 && { problems }) };
    audit({ action: "sample.certificate_drawn", id, details });
    return sha256;
  });
}

/** Tells the lab, once for each cause however often it recurs. */
export function recordFailure(writer: Writer, issue: Issue, problem: string): Promise<void> {
  return writer.write(systemOf(issue.lab_id), async ({ db, audit }) => {
    const coa_problems = toJson([problem]);
    const { numUpdatedRows } = await updateUnrendered(db, issue)
      .set({ coa_problems })
      .where("coa_problems", "!=", coa_problems)
      .executeTakeFirstOrThrow();
    const details = { version: issue.version, problems: [problem] };
    if (numUpdatedRows > 0) audit({ action: "sample.certificate_failed", id: issue.id, details });
  });
}

function updateUnrendered(db: Db, { lab_id, id, version }: Issue) {
  return ofLab(db, lab_id)
    .updateTable("publications")
    .where("sample_id", "=", id)
    .where("version", "=", version)
    .where("coa_sha256", "is", null);
}
