import { isDeepStrictEqual } from "node:util";
import type { Db } from "../../platform/database/database.ts";
import { type Packed, unpack } from "../../platform/database/packed.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { FileStore } from "../../platform/files/file-store.ts";
import { readIntact } from "../../platform/files/read-intact.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { revisionDigest } from "../samples/revision-text.ts";
import { publicationDigest } from "../samples/revisions.ts";
import { type History, historyOf, parsedOrNull } from "./history.ts";

const PAGE_SIZE = 500;

/** Yields a sentence for each revision, publication or certificate that is not what the trail says of it. */
export async function* sampleProblems(db: Db, files: FileStore, lab: LabRow): AsyncGenerator<string> {
  for await (const id of sampleIds(db, lab.id)) {
    const history = await historyOf(db, lab.id, id);
    yield* standingProblems(db, history);
    yield* revisionProblems(db, history);
    yield* publicationProblems(db, files, history);
  }
}

/** The samples named in the audit trail, then those found only in the samples table. */
async function* sampleIds(db: Db, labId: number): AsyncGenerator<string> {
  const entries = ofLab(db, labId).selectFrom("audit_entries").where("subject_type", "=", "sample");
  const known = entries.select("subject_id as id").distinct().orderBy("subject_id").limit(PAGE_SIZE);
  for (let page = await known.execute(); page.length > 0; ) {
    yield* page.map(({ id }) => id);
    page = await known.where("subject_id", ">", page.at(-1)?.id ?? "").execute();
  }
  const untracked = await ofLab(db, labId)
    .selectFrom("samples")
    .select("id")
    .where((sample) =>
      sample.not(sample.exists(entries.select("seq").where("subject_id", "=", sample.ref("id")))),
    )
    .execute();
  yield* untracked.map(({ id }) => id);
}

/**
 * Checks that the sample still points at the right revision and publication, since the pointers could be
 * altered too.
 */
async function* standingProblems(db: Db, history: History): AsyncGenerator<string> {
  const { labId, id } = history;
  const sample = await ofLab(db, labId)
    .selectFrom("samples")
    .select(["draft_revision", "published_version", "published_status", "files"])
    .where("id", "=", id)
    .executeTakeFirst();
  if (!sample) return yield `Sample ${id} was removed.`;
  if (!history.created) yield `Sample ${id} is not in the trail.`;

  const { files, ...standing } = sample;
  for (const [column, value] of Object.entries(standing)) {
    const expected = history.standing[column as keyof typeof standing];
    if (value !== expected)
      yield `Sample ${id} was altered: its ${column} is ${value}, where the trail says ${expected}.`;
  }
  const listed = parsedOrNull(files);
  if (!Array.isArray(listed) || listed.some((file) => history.uploads.get(file?.id) !== file?.sha256)) {
    yield `Sample ${id} lists a file that was not uploaded to it.`;
  }
}

async function* revisionProblems(db: Db, { labId, id, revisions }: History): AsyncGenerator<string> {
  const ofSample = ofLab(db, labId).selectFrom("revisions").where("sample_id", "=", id);
  const stored = await ofSample.select("revision").execute();
  for (const number of new Set([...revisions.keys(), ...stored.map(({ revision }) => revision)])) {
    const name = `Revision ${number} of sample ${id}`;
    const vouched = revisions.get(number);
    const row = await ofSample.selectAll().where("revision", "=", number).executeTakeFirst();
    if (!row) yield `${name} was removed.`;
    else if (!vouched) yield `${name} is not in the trail.`;
    else {
      const { created_at, actor_type, actor_id, actor_name, status } = row;
      const text = {
        ...row,
        submitted: unpackedOrEmpty(row.submitted),
        figures: row.figures && unpackedOrEmpty(row.figures),
        results: unpackedOrEmpty(row.results),
      };
      const found = { digest: revisionDigest(text), created_at, actor_type, actor_id, actor_name };
      const statusFits = status === parsedOrNull(text.results)?.status;
      if (!isDeepStrictEqual(found, vouched) || !statusFits) yield `${name} was altered.`;
    }
  }
}

async function* publicationProblems(
  db: Db,
  files: FileStore,
  { labId, id, versions }: History,
): AsyncGenerator<string> {
  const ofSample = ofLab(db, labId).selectFrom("publications").where("sample_id", "=", id);
  const stored = await ofSample.select("version").execute();
  for (const number of new Set([...versions.keys(), ...stored.map(({ version }) => version)])) {
    const name = `version ${number} of sample ${id}`;
    const vouched = versions.get(number);
    const row = await ofSample.selectAll().where("version", "=", number).executeTakeFirst();
    if (!row) yield `Published ${name} was removed.`;
    else if (!vouched) yield `Published ${name} is not in the trail.`;
    else {
      const client_data = row.client_data && unpackedOrEmpty(row.client_data);
      if (publicationDigest({ ...row, client_data }) !== vouched.digest)
        yield `The snapshot of ${name} was altered.`;
      if (row.withdrawn_at !== vouched.withdrawn_at || row.withdrawal_reason !== vouched.withdrawal_reason) {
        yield `The record of whether ${name} was withdrawn was altered.`;
      }
      if (row.coa_sha256 !== vouched.coa_sha256) {
        yield `The certificate of ${name} was ${row.coa_sha256 ? "swapped for another" : "removed"}.`;
      } else if (row.coa_sha256) {
        yield* storedFileProblems(files, row.coa_sha256, `The certificate of ${name}`);
      }
    }
  }
}

export async function* storedFileProblems(
  files: FileStore,
  sha256: unknown,
  name: string,
): AsyncGenerator<string> {
  const found = /^[0-9a-f]{64}$/.test(String(sha256)) ? await readIntact(files, String(sha256)) : "missing";
  if (found === "missing") yield `${name} was removed from the file store.`;
  if (found === "altered") yield `${name} was altered in the file store.`;
}

/** Verification must continue past corrupted text. */
function unpackedOrEmpty<Text extends string>(stored: Packed<Text>): Text {
  try {
    return unpack(stored);
  } catch {
    return "" as Text;
  }
}
