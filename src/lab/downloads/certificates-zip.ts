import { Readable } from "node:stream";
import { audienceOf, type Scope } from "../../platform/actor.ts";
import { ApiError, invalidRequest } from "../../platform/api-error.ts";
import { fromJson } from "../../platform/database/json.ts";
import { inScope } from "../../platform/database/scoped.ts";
import { type ZipEntry, zipped } from "../../platform/files/zip.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { forBoth } from "../../platform/http/sides.ts";
import type { Services } from "../../platform/services.ts";
import { openIssued } from "../certificates/issued-file.ts";
import { listFilename } from "../samples/lists/export-samples.ts";
import {
  clientSampleFilters,
  type FilteredSamples,
  filterSamples,
  labSampleFilters,
} from "../samples/lists/sample-filters.ts";
import { certificateFilename, onVersionFor } from "../samples/publications.ts";

export const MOST_CERTIFICATES = 1000;
/** Sizes are not known beforehand. This leaves room for one more file within what a plain zip holds. */
const MOST_GIB = 2;

/** The certificates that stand, of the versions that the reader has. */
function current(scope: Scope, samples: FilteredSamples) {
  const audience = audienceOf(scope);
  return samples
    .innerJoin("publications", onVersionFor(audience))
    .where("publications.coa_filename", "is not", null)
    .$if(audience === "lab", (query) => query.where("samples.suspended", "=", 0))
    .select(["samples.lab_id", "samples.id", "publications.version"]);
}

type Issue = Parameters<typeof openIssued>[1];

export const certificatesZipRoutes: Route[] = forBoth(({ audience, root, own, tagFor }) => [
  downloadRoute({
    name: `export${own}Certificates`,
    method: "GET",
    path: `${root}/certificates.zip`,
    tag: tagFor("Samples"),
    summary: "Download the current certificates of a list of samples",
    description: `At most ${MOST_CERTIFICATES} certificates and about ${MOST_GIB} GiB. With none, the answer is 404. MISSING.txt names any that could not be put in.`,
    permission: "read",
    query: audience === "lab" ? labSampleFilters : clientSampleFilters,
    download: "application/zip",
    async handle({ db, caller, query, services }) {
      const issues = await current(caller, await filterSamples(db, caller, query))
        .orderBy("samples.seq", "desc")
        .limit(MOST_CERTIFICATES + 1)
        .execute();
      if (issues.length === 0)
        throw new ApiError(404, "not_found", "No sample in this list has a current certificate.");
      if (issues.length > MOST_CERTIFICATES)
        throw invalidRequest(
          `A zip holds at most ${MOST_CERTIFICATES.toLocaleString("en-US")} certificates, and this list has more. Narrow it, as by date.`,
        );
      return {
        filename: `${await listFilename(db, caller, "certificates", query)}.zip`,
        body: Readable.from(zipped(certificateEntries(services, caller, issues)), { objectMode: false }),
      };
    },
  }),
]);

export async function* certificateEntries(
  services: Services,
  scope: Scope,
  issues: Issue[],
  mostBytes = MOST_GIB * 2 ** 30,
): AsyncGenerator<ZipEntry> {
  let bytes = 0;
  async function* counted(body: Buffer | Readable): AsyncGenerator<Uint8Array> {
    for await (const chunk of Buffer.isBuffer(body) ? [body] : body) {
      bytes += chunk.length;
      yield chunk;
    }
  }

  const missing: string[] = [];
  for (const issue of issues) {
    const found =
      bytes < mostBytes
        ? await open(services, scope, issue)
        : `The zip had reached ${MOST_GIB} GiB. Download a shorter list.`;
    if (typeof found === "string") missing.push(`${issue.id}: ${found}\r\n`);
    else yield { ...found, content: counted(found.body) };
  }
  if (missing.length > 0) yield { path: "MISSING.txt", content: missing };
}

/** The file and its place in the zip, or why it is left out. */
async function open(
  services: Services,
  scope: Scope,
  issue: Issue,
): Promise<{ path: string; modified: string; body: Buffer | Readable } | string> {
  let body: Buffer | Readable;
  try {
    await services.certificates.published(issue, issue.version);
    body = await openIssued(services, issue);
  } catch (error) {
    if (error instanceof ApiError) return error.message;
    throw error;
  }
  // A download can take minutes, so this is asked last, for each file.
  const sample = await current(scope, inScope(services.database.read, scope).selectFrom("samples"))
    .select(["samples.fields", "samples.released_version", "publications.created_at"])
    .where("samples.id", "=", issue.id)
    .executeTakeFirst();
  if (sample?.version !== issue.version) return "It stopped being current during the download.";
  // The lab must not pass one on unawares.
  const folder = sample.released_version === issue.version ? "" : "Held, not for the client yet/";
  const name = [plainName(fromJson(sample.fields).name), certificateFilename(issue.id, issue.version)];
  return { path: folder + name.filter(Boolean).join(" "), modified: sample.created_at, body };
}

/** Only letters and digits, and few enough for any file system. */
function plainName(name = ""): string {
  const words = name.normalize().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.join(" ")].slice(0, 50).join("").trim();
}
